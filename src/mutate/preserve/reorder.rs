//! Reorders declarations, members and files, and leaves return types to inference. The compiler then
//! meets uses before their declarations, and must resolve those on demand.

use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use super::words::{has_word, words};
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::skeleton::{Construct, Hole, Place, Target};
use crate::syntax::{Edit, Edited, Language, Span, lex};
use crate::types::{Callable, CallableKind, ClassId, Modifier, Visibility};
use rand::Rng;
use rand::seq::SliceRandom;
use std::collections::BTreeSet;

/// Reversing puts every use before its declaration, and shuffling finds what needs a mixture.
const REVERSED_SHARE: f64 = 0.5;
/// Of the files and classes that can be reordered, and of the types that can be left out.
const CHANGED_SHARE: f64 = 0.75;
const FILES_SHARE: f64 = 0.4;

pub struct Reorder;

impl Mutator for Reorder {
    fn name(&self) -> &'static str {
        "reorder"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random).filter(|it| !it.survey.reflects)?;
        rewrite.allow(self.name())?;
        let survey = &rewrite.survey;
        let mut patches = implicit_types(survey, random);
        let mut groups = groups(survey);
        groups.retain(|group| {
            random.random_bool(if group.place == "program" { FILES_SHARE } else { CHANGED_SHARE })
        });
        // An outer group moves the text that the inner ones have left, and takes their steps in.
        groups.sort_by_key(|group| group.span().len());
        for group in groups {
            let (span, order) = (group.span(), group.new_order(random));
            let inner = Vec::from_iter(patches.iter().filter(|it| span.contains(it.edit.span)));
            let text_of =
                |span| edited(survey.program.text(), span, inner.iter().map(|it| &it.edit));
            let moves = (group.items.iter().zip(&order)).map(|(slot, &item)| {
                Some(Edit::replace(slot.span, text_of(group.items[item].span)?))
            });
            let moves: Vec<Edit> = moves.collect::<Option<_>>()?;
            let unmoved = inner
                .iter()
                .map(|it| &it.edit)
                .filter(|it| !moves.iter().any(|slot| slot.span.contains(it.span)));
            let text = edited(survey.program.text(), span, moves.iter().chain(unmoved))?;
            if !order.is_sorted() {
                patches.retain(|patch| !span.contains(patch.edit.span));
                patches.push(Patch::replace(span, text).step(self.name(), group.place));
            }
        }
        patches.into_iter().for_each(|patch| rewrite.builder.add(patch));
        rewrite.finish(self.name())
    }
}

/// The text of `span` after those of `edits` that lie in it.
fn edited<'e>(text: &str, span: Span, edits: impl Iterator<Item = &'e Edit>) -> Option<String> {
    let outside = [Span::new(0, span.start), Span::new(span.end, text.len())].map(Edit::delete);
    let inside = Vec::from_iter(edits.filter(|edit| span.contains(edit.span)).cloned());
    Some(Edited::new(text, inside.iter().chain(&outside))?.text)
}

#[derive(Clone, Copy)]
struct Item {
    span: Span,
    /// It is initialised in text order, and so keeps its order among its likes.
    is_property: bool,
}

/// Two or more parts of a program that can trade places, in text order.
struct Group {
    place: &'static str,
    items: Vec<Item>,
}

impl Group {
    fn span(&self) -> Span {
        Span::new(self.items[0].span.start, self.items[self.items.len() - 1].span.end)
    }

    /// For each place, the item that goes there.
    fn new_order(&self, random: &mut Random) -> Vec<usize> {
        let mut order = Vec::from_iter((0..self.items.len()).rev());
        if !random.random_bool(REVERSED_SHARE) {
            order.shuffle(random);
        }
        let is_property = |item: &usize| self.items[*item].is_property;
        let properties = (0..self.items.len()).filter(is_property);
        order
            .iter_mut()
            .filter(|item| is_property(item))
            .zip(properties)
            .for_each(|(it, new)| *it = new);
        order
    }
}

fn groups(survey: &Survey) -> Vec<Group> {
    let Survey { program, skeleton, .. } = survey;
    let top_level = program.kotlin_files().map(|file| declarations(survey, None, file.span));
    let classes = skeleton.declarations.classes.iter().filter(|class| !class.id.is_local());
    let members = classes.filter_map(|class| {
        let tokens = lex(program.text(), class.span?);
        let open = tokens.iter().rfind(|token| token.depth == 0 && token.is("{"))?;
        Some(declarations(survey, Some(&class.id), Span::new(open.end(), class.span?.end)))
    });
    let files = (0..program.modules().len()).map(|module| {
        let own = program
            .files()
            .iter()
            .filter(|it| it.module == module && it.language == Language::Kotlin);
        let named = own.filter(|file| program.slice(file.span).starts_with("// FILE:"));
        Group {
            place: "program",
            items: named.map(|it| Item { span: it.span, is_property: false }).collect(),
        }
    });
    top_level.chain(members).chain(files).filter(|group| group.items.len() > 1).collect()
}

/// The declarations of a file or of a class's body that have their lines to themselves.
fn declarations(survey: &Survey, owner: Option<&ClassId>, within: Span) -> Group {
    let all = &survey.skeleton.declarations;
    let code = survey.program.slice(within);
    // A companion block's members have the class for their owner too.
    let outermost = lex(survey.program.text(), within).into_iter().filter(|token| token.depth == 0);
    let starts = BTreeSet::from_iter(outermost.map(|token| token.start));
    let has_own_lines = |item: &Item| {
        let (before, after) = survey.around(item.span);
        starts.contains(&item.span.start)
            && before
                .trim_end_matches([' ', '\t'])
                .chars()
                .next_back()
                .is_none_or(|last| last == '\n')
            && after.trim_start_matches([' ', '\t']).starts_with('\n')
    };
    let classes = all.classes.iter().filter(|it| it.outer.as_ref() == owner && !it.id.is_local());
    // A class without a body would take the constructor after it for its own.
    let classes = classes.filter(|_| owner.is_none() || !has_word(code, "constructor"));
    let classes = classes.filter_map(|class| Some(Item { span: class.span?, is_property: false }));
    let callables = all
        .callables
        .iter()
        .filter(|it| it.owner.as_ref() == owner && it.visibility != Visibility::Local);
    let callables = callables.filter_map(|callable| {
        let is_property = matches!(callable.kind, CallableKind::Val | CallableKind::Var);
        (is_property || callable.kind == CallableKind::Function)
            .then_some(Item { span: callable.span?, is_property })
    });
    let mut items = Vec::from_iter(classes.chain(callables).filter(|it| within.contains(it.span)));
    let has_fixed_code =
        has_word(code, "init") || items.iter().any(|it| it.is_property && !has_own_lines(it));
    items.retain(|item| has_own_lines(item) && !(item.is_property && has_fixed_code));
    items.sort_by_key(|item| item.span);
    items.dedup_by(|later, earlier| later.span.overlaps(earlier.span));
    Group { place: if owner.is_some() { "class" } else { "file" }, items }
}

/// Drops return types that inference gives again, as long as none comes to depend on itself.
fn implicit_types(survey: &Survey, random: &mut Random) -> Vec<Patch> {
    let callables = survey.skeleton.declarations.callables.iter();
    let mut inferred = Vec::from_iter(callables.filter(|it| it.has(Modifier::InferredType)));
    let mut patches = Vec::new();
    for function in survey.functions() {
        let Some(result) = function.result else { continue };
        if is_inferable(survey, &function)
            && !needs_own_type(survey, function.callable, &inferred)
            && random.random_bool(CHANGED_SHARE)
            && let Some(colon) = survey.around(result).0.rfind(':')
        {
            inferred.push(function.callable);
            let erasure = Patch::replace(Span::new(colon, result.end), "");
            patches.push(erasure.step("implicit-type", function.place()));
        }
    }
    patches
}

fn is_inferable(survey: &Survey, function: &Function) -> bool {
    use Construct::{Call, Cast, Literal, Operator, Property, Template, This, TypeTest, Variable};
    let (body, ty) = (survey.program.slice(function.body), &function.callable.result);
    let holes = || survey.skeleton.holes.iter().filter(|hole| function.body.contains(hole.span));
    let has_own_type = |hole: &Hole| match hole.construct {
        Literal | Template | Variable | Property | This | Cast | TypeTest => true,
        // The declared type may be what chooses type arguments.
        Call | Operator => {
            ty.arguments().is_empty() && ty.as_function().is_none() && !ty.is_nullable()
        }
        _ => false,
    };
    body.starts_with('=')
        && !has_word(body, "return")
        && !ty.is_nothing()
        && !function.has_any(&[Modifier::Actual, Modifier::HasContract, Modifier::Tailrec])
        && holes().all(|hole| !hole.needs_expected_type && !hole.crossings.smart_cast_in)
        && holes()
            .next()
            .is_some_and(|it| it.place == Place::Result && it.ty == *ty && has_own_type(it))
}

/// Whether the body leads back to the function through declarations whose types are inferred. It goes
/// by names, since choosing an overload may take the types of all.
fn needs_own_type(survey: &Survey, function: &Callable, inferred: &[&Callable]) -> bool {
    let callables = &survey.skeleton.declarations.callables;
    let names_in = |callable: &Callable| {
        let span = callable.span.unwrap_or_default();
        let resolved = survey.references_in(span).filter_map(|found| match found.target {
            Target::Callable(index) => Some(&*callables.get(index)?.name),
            _ => None,
        });
        let mut written = Vec::from_iter(words(survey.program.slice(span)).map(|word| word.text));
        if let Some(declared) = written.iter().position(|word| **word == *callable.name) {
            written.remove(declared);
        }
        Vec::from_iter(resolved.chain(written))
    };
    let (mut seen, mut open) = (BTreeSet::new(), names_in(function));
    while let Some(name) = open.pop() {
        if seen.insert(name) {
            open.extend(inferred.iter().filter(|it| *it.name == *name).flat_map(|it| names_in(it)));
        }
    }
    seen.contains(&*function.name)
}
