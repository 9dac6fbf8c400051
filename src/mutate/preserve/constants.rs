//! Turns constants into run-time values and back, which sets the compiler's evaluator against the
//! code that it generates.

use super::forms::form::{Form, Need, Runs};
use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use super::words::words;
use crate::mutate::revision::Patch;
use crate::mutate::tuning::MAX_CONSTANTS;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::skeleton::{Construct, Hole, Place, Target};
use crate::syntax::Span;
use crate::types::{CallableKind, Modifier, Visibility};
use rand::Rng;
use rand::seq::IndexedRandom;

pub struct Constants;

impl Mutator for Constants {
    fn name(&self) -> &'static str {
        "constants"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        let holes = rewrite.survey.skeleton.holes.iter();
        let constants: Vec<_> = holes.filter(|hole| hole.is_constant).collect();
        let mut changed: Vec<Span> = Vec::new();
        for &hole in constants.choose_multiple(random, 4 * MAX_CONSTANTS) {
            let is_free = !changed.iter().any(|span| span.overlaps(hole.span));
            if is_free && changed.len() < MAX_CONSTANTS {
                let is_folded =
                    rewrite.survey.ancestors(hole).next().is_some_and(|p| p.is_constant);
                let change = if is_folded { compute_at_run_time } else { compute_at_compile_time };
                changed.extend(change(&mut rewrite, hole, random).map(|()| hole.span));
            }
        }
        let has_dropped = random.random_bool(0.5) && drop_const(&mut rewrite, random).is_some();
        if changed.is_empty() && !has_dropped {
            return None;
        }
        rewrite.wrap_holes(1..=4, random);
        rewrite.finish(self.name())
    }
}

/// Hides an operand from the evaluator, so that generated code works out the constant round it.
fn compute_at_run_time(rewrite: &mut Rewrite, hole: &Hole, random: &mut Random) -> Option<()> {
    let site = rewrite.site(hole).filter(|_| hole.place != Place::ShortTemplateEntry)?;
    let forms = rewrite.choose_nest(&site, 1, |form| form.runs != Runs::Constant, random);
    forms.first()?;
    rewrite.wrap(hole, &site, &forms);
    Some(())
}

/// Moves an expression of literals into a `const val`, with forms that the evaluator must see through.
fn compute_at_compile_time(rewrite: &mut Rewrite, hole: &Hole, random: &mut Random) -> Option<()> {
    const KIND: &str = "hoist-constant";
    rewrite.allow(KIND)?;
    let site = rewrite.site(hole).filter(|site| site.offers.contains(&Need::OwnType))?;
    let survey = &rewrite.survey;
    let is_constant_type = hole.ty.is_string() || hole.ty.is_primitive() && !hole.ty.is_floating();
    let names_nothing = survey.references_in(hole.span).all(|reference| reference.is_implicit);
    let is_literal = matches!(hole.construct, Construct::Literal | Construct::Operator);
    // The new constant goes at the end of the file, where an initialiser cannot read it yet.
    let is_read_early = survey.skeleton.declarations.callables.iter().any(|callable| {
        callable.owner.is_none()
            && callable.kind != CallableKind::Function
            && callable.span.is_some_and(|span| span.contains(hole.span))
    });
    if is_read_early || !(is_constant_type && !hole.ty.is_nullable() && names_nothing && is_literal)
    {
        return None;
    }
    let depth = random.random_range(1..=3);
    let is_constant = |form: &Form| form.runs == Runs::Constant;
    let mut value = survey.program.slice(hole.span).to_owned();
    for form in rewrite.choose_nest(&site, depth, is_constant, random) {
        let fillings = super::builder::Fillings { ty: &site.ty, ..Default::default() };
        let (before, after) = rewrite.builder.fill(form, hole.span.start, fillings);
        value = format!("{before}({value}){after}");
    }
    let name = format!("CONSTANT_{}", rewrite.builder.fresh_number());
    rewrite.builder.declare(hole.span.start, &format!("const val {name}: {} = {value}\n", site.ty));
    rewrite.builder.add(Patch::replace(hole.span, name).step(KIND, site.place));
    Some(())
}

/// Turns a top-level `const val` into a property whose getter works out the value.
fn drop_const(rewrite: &mut Rewrite, random: &mut Random) -> Option<()> {
    const KIND: &str = "drop-const";
    rewrite.allow(KIND)?;
    let survey = &rewrite.survey;
    let count = survey.skeleton.declarations.callables.len();
    let candidates: Vec<_> = (0..count).filter_map(|index| droppable(survey, index)).collect();
    let (span, text) = candidates.choose(random)?;
    let is_untouched = rewrite.builder.is_untouched(*span);
    is_untouched.then(|| rewrite.builder.add(Patch::replace(*span, text).step(KIND, "property")))
}

/// The declaration of a constant that no other constant needs, and the text that replaces it.
fn droppable(survey: &Survey, index: usize) -> Option<(Span, String)> {
    let callable = &survey.skeleton.declarations.callables[index];
    let span =
        callable.span.filter(|_| callable.has(Modifier::Const) && callable.owner.is_none())?;
    let has_floats = survey.skeleton.holes.iter().any(|hole| hole.ty.is_floating());
    let is_needed = survey.skeleton.references.iter().any(|reference| {
        let mut holes = survey.skeleton.holes.iter();
        reference.target == Target::Callable(index)
            && !reference.is_declaration
            && holes
                .find(|hole| hole.span == reference.span)
                .is_none_or(|hole| hole.must_be_constant)
    });
    let is_plain = callable.visibility == Visibility::Public && survey.program.files().len() == 1;
    let (head, value) = survey.program.slice(span).split_once('=')?;
    let keyword = words(head).find(|word| word.text == "const")?;
    (is_plain && !is_needed && !has_floats && !survey.reflects && !head.contains('@'))
        .then(|| (span, format!("{}{}get() ={value}", keyword.before, keyword.after.trim_start())))
}
