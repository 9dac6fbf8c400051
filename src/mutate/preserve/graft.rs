//! Grafts a second self-checking program into a hole, with its declarations as local ones. Both must
//! still pass, so each seed is a form for every other.

use super::forms::form::{Form, Need};
use super::localise::{Declaration, local_declarations};
use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use super::words::{has_word, labels};
use crate::mutate::anonymize::{library_names, top_level_names, words};
use crate::mutate::merge::{Guest, merge};
use crate::mutate::revision::Patch;
use crate::mutate::tuning::{FORMS_ROUND_A_GRAFT, HOLES_BESIDE_A_GRAFT, LARGEST_GUEST};
use crate::mutate::{Input, Mutant, Mutator, Random, Typed};
use crate::skeleton::{Hole, Target};
use crate::syntax::Span;
use crate::types::{Callable, CallableKind, Class, ClassKind, Modifier, Type, Visibility};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;

pub struct Graft;

impl Mutator for Graft {
    fn name(&self) -> &'static str {
        "graft"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let (host, partner) = (input.parent, input.partner?);
        let merged = suit_each_other(host, partner)
            .then(|| merge(host, partner, &input.resources.library))??;
        let both = Typed { program: &merged.program, skeleton: &merged.skeleton };
        let mut rewrite = Rewrite::begin(&Input { parent: both, ..*input }, random)?;
        let (survey, guest) = (&rewrite.survey, merged.guest);
        rewrite.allow(self.name()).filter(|()| {
            !survey.reflects && keeps_its_names(host, partner, both.program.slice(guest.span))
        })?;
        let moved = local_declarations(survey, guest.span);
        let flag = format!("isDue_{}", rewrite.builder.fresh_number());
        let graft = as_form(self.name(), &rewrite.survey, guest, &moved, &flag)?;

        let holes = places(&rewrite.survey, guest.span);
        let sites = holes.into_iter().filter_map(|hole| Some((hole, rewrite.site(hole)?)));
        let sites = Vec::from_iter(sites.filter(|(_, site)| site.admits(&graft)));
        // Code deep in classes and lambdas has the most for the compiler to keep apart.
        let depth = |(hole, _): &(&Hole, _)| rewrite.survey.scopes(hole).count().pow(2);
        let (hole, site) = sites.choose_weighted(random, depth).ok()?;
        let may_hold_it = |form: &Form| {
            let mut inside = site.clone();
            inside.enter(form);
            inside.admits(&graft)
        };
        let mut forms = rewrite.choose_nest(
            site,
            random.random_range(FORMS_ROUND_A_GRAFT),
            may_hold_it,
            random,
        );
        forms.push(&graft);
        rewrite.wrap(hole, site, &forms);
        // Without the graft the guest is gone, so what is left could not vouch for it.
        rewrite.builder.entangle(&site.kind(&graft));
        moved.iter().for_each(|it| rewrite.builder.add(Patch::replace(it.span, "")));
        rewrite.builder.declare(hole.span.start, &format!("var {flag} = true\n"));
        rewrite.wrap_holes(HOLES_BESIDE_A_GRAFT, random);
        rewrite.finish(self.name())
    }
}

fn suit_each_other(host: Typed, guest: Typed) -> bool {
    let checks_itself = |it: Typed| {
        it.program.expectation().returns_ok
            && it.skeleton.entry_point().is_some_and(|it| it.returns_string)
    };
    let all = &host.skeleton.declarations;
    let parameters = host.skeleton.scopes.iter().flat_map(|it| &it.type_parameters);
    let mut host_names = (all.callables.iter().map(|it| &*it.name))
        .chain(all.classes.iter().map(|it| it.id.simple_name()))
        .chain(host.skeleton.variables.iter().map(|it| &*it.name))
        .chain(parameters.map(|it| &*it.id.name));
    let selected = |name: &str| guest.program.text().matches(&format!(".{name}")).count();
    let borrowed = library_names(guest.skeleton);
    let guest_words = words(guest);
    // Inside a namesake, `this@name` would be ambiguous.
    let guest_labels = labels(guest.program.text());
    let is_captured = |name: &str| {
        guest_labels.contains(name)
            || borrowed.contains(name)
                && guest_words.contains(name)
                && guest.program.text().matches(name).count() > selected(name)
    };
    guest.program.text().len() <= LARGEST_GUEST
        && checks_itself(host)
        && checks_itself(guest)
        && (guest.program.expectation().is_portable || !host.program.expectation().is_portable)
        && !host_names.any(is_captured)
        && !runs_code_early(host)
        // A template has its own use for `#`, and a local class has no qualified name.
        && !["#", "qualifiedName", "typeOf"].iter().any(|it| guest.program.text().contains(it))
}

/// Whether a top-level initialiser could reach a hole before the guest's own have run.
fn runs_code_early(Typed { skeleton, .. }: Typed) -> bool {
    let properties = skeleton.declarations.callables.iter().filter(|it| {
        it.owner.is_none()
            && it.visibility != Visibility::Local
            && matches!(it.kind, CallableKind::Val | CallableKind::Var)
    });
    let mut references =
        properties.filter_map(|it| it.span).flat_map(|span| skeleton.references_in(span));
    references
        .any(|it| !it.is_declaration && matches!(it.target, Target::Callable(_) | Target::Class(_)))
}

/// Whether no string of the guest has a name that merging has changed.
fn keeps_its_names(host: Typed, guest: Typed, merged: &str) -> bool {
    let (own, taken) = (top_level_names(guest.skeleton), words(host));
    !own.intersection(&taken).any(|name| has_word(merged, name))
}

/// The guest runs once, since it may change the state that it leaves at the top level.
fn as_form(
    name: &str,
    survey: &Survey,
    guest: Guest,
    moved: &[Declaration],
    flag: &str,
) -> Option<Form> {
    let entry = &survey.skeleton.declarations.callables[guest.entry?];
    moved.iter().find(|it| Some(it.span) == entry.span).filter(|_| moved.len() > 1)?;
    let declarations = String::from_iter(moved.iter().map(|it| format!("{}\n", it.code)));
    let check = format!("{}().let {{ if (it != \"OK\") throw AssertionError(it) }}", entry.name);
    let before =
        format!("when {{ else -> {{\n{declarations}if ({flag}) {{ {flag} = false; {check} }}; ");
    let needs = [Need::Declarations, Need::Variables].into();
    Some(Form { needs, ..Form::made_up(name, before, " } }".into()) })
}

/// The host's holes, in the guest's file, where nothing takes over a name of the guest.
fn places<'a>(survey: &Survey<'a>, guest: Span) -> Vec<&'a Hole> {
    let Survey { program, skeleton, .. } = *survey;
    let is_own = |ty: &Type| {
        ty.is_class("kotlin/Any") || ty.class_id().is_some_and(|id| skeleton.class(id).is_some())
    };
    let all = &skeleton.declarations.callables;
    let is_guests = |it: &&Callable| it.span.is_some_and(|it| guest.contains(it));
    let members = BTreeSet::from_iter(
        all.iter().filter(is_guests).filter(|it| it.owner.is_some()).map(|it| &it.name),
    );
    // The guest's `run { }` would take such an object for its receiver, and so initialise it early.
    let classes = &skeleton.declarations.classes;
    let sees_an_object = |nested: &&Class| {
        let is_seen = |it: &Class| {
            let is_companion =
                it.modifiers.contains(&Modifier::Companion) && it.outer == nested.outer;
            it.kind == ClassKind::Object
                && it.id != nested.id
                && (is_companion || nested.outer.as_ref() == Some(&it.id))
        };
        classes.iter().any(is_seen)
    };
    let near_objects =
        Vec::from_iter(classes.iter().filter(sees_an_object).filter_map(|it| it.span));
    let is_fit = |&(index, hole): &(usize, &Hole)| {
        let mut receivers = skeleton.receivers(index).into_iter();
        let is_top_level_property = |it: &Callable| {
            it.owner.is_none()
                && it.kind != CallableKind::Function
                && it.span.is_some_and(|it| it.contains(hole.span))
        };
        hole.span.end <= guest.start
            && !near_objects.iter().any(|it| it.contains(hole.span))
            && program.file_at(hole.span.start) == program.file_at(guest.start)
            && receivers.all(|it| survey.classes.ancestors(&it.ty).iter().all(is_own))
            && !all.iter().any(is_top_level_property)
            // A local name wins over a member of an implicit receiver.
            && skeleton.variables_in_scope(index).iter().all(|&at| !members.contains(&skeleton.variables[at].name))
            && !all.iter().filter(|it| !is_guests(it)).any(|it| it.owner.is_none() && members.contains(&it.name))
    };
    skeleton.holes.iter().enumerate().filter(is_fit).map(|(_, hole)| hole).collect()
}
