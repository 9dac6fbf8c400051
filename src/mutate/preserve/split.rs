//! Cuts a program of one file into several files, or into a library and a module that uses it.

use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use super::words::words;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::syntax::Span;
use crate::types::{CallableKind, Modifier, Visibility};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;

/// Modules cannot share a batch, so they cost several times as much as files.
const MODULE_SHARE: f64 = 0.4;
const MAX_CUTS: usize = 3;

pub struct Split;

impl Mutator for Split {
    fn name(&self) -> &'static str {
        "split"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        let survey = &rewrite.survey;
        let text = survey.program.text();
        let is_divided = ["// FILE", "// MODULE", "@file:"].iter().any(|mark| text.contains(mark));
        if is_divided || survey.program.files().len() != 1 || survey.reflects {
            return None;
        }
        let is_header = |line: &&str| line.starts_with("package ") || line.starts_with("import ");
        let header: String = text.split_inclusive('\n').filter(is_header).collect();
        let declarations = BTreeSet::from_iter(outermost(survey).map(|(_, span, _)| span));
        let mut cuts: Vec<usize> = declarations.iter().skip(1).map(|span| span.start).collect();
        cuts.retain(|&cut| text[..cut].ends_with('\n') && can_part_files(survey, cut));

        if random.random_bool(MODULE_SHARE) {
            const KIND: &str = "split-modules";
            rewrite.allow(KIND)?;
            cuts.retain(|&cut| can_part_modules(survey, cut));
            let cut = *cuts.choose_weighted(random, |&cut| cut).ok()?;
            let main = format!("// MODULE: main(lib)(lib)\n// FILE: main.kt\n{header}");
            rewrite
                .builder
                .start_with("// TCE_SHARED_DIRECTIVES\n// MODULE: lib\n// FILE: lib.kt\n");
            rewrite.builder.add(Patch::insert(cut, main).step(KIND, "program"));
            rewrite.builder.declare_at(cut);
        } else {
            const KIND: &str = "split-files";
            rewrite.allow(KIND)?;
            let first = *cuts
                .choose_multiple(random, MAX_CUTS)
                .inspect(|&&cut| {
                    let start =
                        format!("// FILE: part_{}.kt\n{header}", rewrite.builder.fresh_number());
                    rewrite.builder.add(Patch::insert(cut, start).step(KIND, "program"));
                })
                .min()?;
            rewrite.builder.declare_at(first);
        }
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

/// The name, span and visibility of each top-level class and callable.
fn outermost<'a>(survey: &Survey<'a>) -> impl Iterator<Item = (&'a str, Span, Visibility)> {
    let declarations = &survey.skeleton.declarations;
    let classes = declarations.classes.iter().filter(|class| class.outer.is_none());
    let callables = declarations.callables.iter().filter(|callable| callable.owner.is_none());
    (classes.map(|class| (class.id.simple_name(), class.span, class.visibility)))
        .chain(callables.map(|callable| (&*callable.name, callable.span, callable.visibility)))
        .filter(|(.., visibility)| *visibility != Visibility::Local)
        .filter_map(|(name, span, visibility)| Some((name, span?, visibility)))
}

fn can_part_files(survey: &Survey, cut: usize) -> bool {
    let text = survey.program.text();
    let sides = [&text[..cut], &text[cut..]];
    let side = |span: Span| usize::from(span.start >= cut);
    let entry = outermost(survey).find(|(name, ..)| *name == "box").map(|(_, span, _)| side(span));
    // Each file's properties are initialised together, when the file is first used.
    let moves_initialiser = survey.skeleton.declarations.callables.iter().any(|callable| {
        let Some(span) = callable.span.filter(|&span| Some(side(span)) != entry) else {
            return false;
        };
        let mut holes = survey.skeleton.holes.iter().filter(|hole| span.contains(hole.span));
        callable.owner.is_none()
            && matches!(callable.kind, CallableKind::Val | CallableKind::Var)
            && !holes.all(|hole| hole.is_constant)
    });
    let hides = |(name, span, visibility): (&str, Span, Visibility)| {
        visibility == Visibility::Private && is_named(survey, name, span, sides[1 - side(span)])
    };
    let has_old_sealed = survey.version < (1, 5) && text.contains("sealed ");
    let hides_any = outermost(survey).any(hides) || text.contains("private typealias");
    !(moves_initialiser || has_old_sealed || hides_any)
}

fn can_part_modules(survey: &Survey, cut: usize) -> bool {
    let (library, main) = survey.program.text().split_at(cut);
    let declarations = &survey.skeleton.declarations;
    let looks_ahead = outermost(survey).any(|(name, span, _)| {
        if span.start < cut { name == "box" } else { is_named(survey, name, span, library) }
    });
    let extends_sealed = declarations.classes.iter().any(|class| {
        let mut supertypes = class.supertypes.iter().filter_map(|ty| survey.classes.class_of(ty));
        class.span.is_some_and(|span| span.start >= cut)
            && supertypes.any(|supertype| {
                supertype.modifiers.contains(&Modifier::Sealed)
                    && supertype.span.is_some_and(|span| span.start < cut)
            })
    });
    // A property of another module is not stable enough for a smart cast.
    let casts_property = survey.skeleton.holes.iter().any(|hole| {
        hole.span.start >= cut
            && hole.construct == crate::skeleton::Construct::Property
            && hole.crossings.smart_cast_in
    });
    let imports_own = library.lines().any(|line| {
        line.starts_with("import ") && !line.starts_with("import kotlin") && !line.contains("java")
    });
    !(looks_ahead || extends_sealed || casts_property || imports_own || main.contains("typealias "))
}

/// Whether `code` may use the declaration at `span`. An operator can be used without its name.
fn is_named(survey: &Survey, name: &str, span: Span, code: &str) -> bool {
    survey.program.slice(span).split('(').next().is_some_and(|head| head.contains("operator "))
        || words(code).any(|word| word.text == name)
}
