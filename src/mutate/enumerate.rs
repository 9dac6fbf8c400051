//! The strategy `spe`, Skeletal Program Enumeration: every use of a variable is a hole, which any
//! variable in scope may fill.
//!
//! A mutator has no memory, so it draws from the fillings and does not count through them. Those
//! that differ only by renaming come out as one text, and no campaign compiles a text twice.

use super::revision::Revision;
use super::{Input, Mutant, Mutator, Random, Typed};
use crate::mutate::tuning::{FEW_HOLES, FILLING_TRIES, TYPED_PERCENT, WHOLE_PERCENT};
use crate::skeleton::{Construct, Place, Target, VariableKind};
use crate::syntax::{Edit, Span};
use crate::types::{CallableKind, Type, Visibility, identifier};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;

pub struct Enumerate;

/// A local variable, a parameter or a property.
struct Variable<'a> {
    target: Target,
    name: &'a str,
    ty: &'a Type,
    is_mutable: bool,
    /// Its declaration without its name, if that gives it a constant.
    constant_declaration: Option<String>,
}

/// Variables are named by their indices.
struct Use {
    span: Span,
    original: usize,
    candidates: Vec<usize>,
}

impl Mutator for Enumerate {
    fn name(&self) -> &'static str {
        "enumerate"
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let variables = variables(input.parent);
        let holes = 0..input.parent.skeleton.holes.len();
        let uses: Vec<Use> = holes.filter_map(|at| use_at(input.parent, &variables, at)).collect();
        let twins = twins(&variables, &uses);
        let original = canonical(uses.iter().map(|used| used.original).collect(), &twins);
        let filling = (0..FILLING_TRIES)
            .map(|_| canonical(draw(&variables, &uses, random), &twins))
            .find(|filling| *filling != original)?;
        let mut revision = Revision::of(self.name(), input.parent.program);
        for (used, variable) in uses.iter().zip(filling).rev() {
            let edit = Edit::replace(used.span, identifier(variables[variable].name));
            revision.apply(edit, "variable", "use");
        }
        revision.finish()
    }
}

/// The skeleton's own variables first, under their indices there.
fn variables<'a>(Typed { program, skeleton }: Typed<'a>) -> Vec<Variable<'a>> {
    let constant_declaration = |name: &str, span: Span| {
        let mut inside = skeleton.holes.iter().filter(|hole| span.contains(hole.span));
        let value = inside.find(|hole| hole.place == Place::Initialiser)?;
        let words = program.slice(span).split_inclusive([' ', ':', '=']);
        let nameless = words.filter(|word| word.trim_end_matches([' ', ':', '=']) != name);
        value.is_constant.then(|| nameless.collect())
    };
    let locals = skeleton.variables.iter().enumerate().map(|(index, local)| Variable {
        target: Target::Variable(index),
        name: &local.name,
        ty: &local.ty,
        is_mutable: local.kind == VariableKind::Var,
        constant_declaration: constant_declaration(&local.name, local.span),
    });
    let callables = skeleton.declarations.callables.iter().enumerate();
    let properties = callables.filter_map(|(index, property)| {
        let span = property.span.filter(|_| property.is_value() && property.receiver.is_none())?;
        Some(Variable {
            target: Target::Callable(index),
            name: &property.name,
            ty: &property.result,
            is_mutable: property.kind == CallableKind::Var,
            constant_declaration: constant_declaration(&property.name, span),
        })
    });
    locals.chain(properties).collect()
}

fn use_at(parent: Typed, variables: &[Variable], at: usize) -> Option<Use> {
    let Typed { program, skeleton } = parent;
    let hole = &skeleton.holes[at];
    if !matches!(hole.construct, Construct::Variable | Construct::Property) {
        return None;
    }
    let mut references = skeleton.references_in(hole.span);
    let reference = references.find(|found| found.span == hole.span && !found.is_implicit)?;
    let original = variables.iter().position(|variable| variable.target == reference.target)?;
    let (locals, receivers) = (skeleton.variables_in_scope(at), skeleton.receivers(at));
    let is_property_in_scope = |variable: &Variable| {
        let Target::Callable(index) = variable.target else { return false };
        let property = &skeleton.declarations.callables[index];
        let is_reachable = match &property.owner {
            Some(owner) => receivers.iter().any(|this| this.ty.class_id() == Some(owner)),
            None => property.span.is_some_and(|span| {
                program.file_at(span.start) == program.file_at(hole.span.start)
            }),
        };
        is_reachable
            && property.visibility != Visibility::Local
            && property.span.is_some_and(|span| !span.contains(hole.span))
            && locals.iter().all(|&local| variables[local].name != variable.name)
    };
    let properties = (0..variables.len()).filter(|&index| is_property_in_scope(&variables[index]));
    let mut candidates: BTreeSet<usize> = locals.iter().copied().chain(properties).collect();
    candidates
        .retain(|&index| hole.place != Place::AssignmentTarget || variables[index].is_mutable);
    candidates.insert(original);
    Some(Use { span: hole.span, original, candidates: Vec::from_iter(candidates) })
}

/// A variable for each use.
fn draw(variables: &[Variable], uses: &[Use], random: &mut Random) -> Vec<usize> {
    let is_typed = random.random_ratio(TYPED_PERCENT, 100);
    let choices = |used: &Use| -> Vec<usize> {
        let fits = |&index: &usize| !is_typed || variables[index].ty == variables[used.original].ty;
        used.candidates.iter().copied().filter(fits).collect()
    };
    let open: Vec<(usize, Vec<usize>)> =
        uses.iter().map(choices).enumerate().filter(|(_, choices)| choices.len() > 1).collect();
    let is_whole = random.random_ratio(WHOLE_PERCENT, 100);
    let count = if is_whole { open.len() } else { random.random_range(1..=FEW_HOLES) };
    let mut filling: Vec<usize> = uses.iter().map(|used| used.original).collect();
    for (at, choices) in open.choose_multiple(random, count) {
        filling[*at] = choices[random.random_range(0..choices.len())];
    }
    filling
}

/// The sets of variables that only their names tell apart: they are declared alike, and every
/// hole takes all of them or none.
fn twins(variables: &[Variable], uses: &[Use]) -> Vec<Vec<usize>> {
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for (index, variable) in variables.iter().enumerate() {
        let is_twin = |other: usize| {
            variable.constant_declaration == variables[other].constant_declaration
                && uses
                    .iter()
                    .all(|u| u.candidates.contains(&index) == u.candidates.contains(&other))
        };
        match sets.iter_mut().find(|set| is_twin(set[0])) {
            Some(set) => set.push(index),
            None if variable.constant_declaration.is_some() => sets.push(vec![index]),
            None => {}
        }
    }
    sets
}

/// Of the fillings that are renamings of this one, that which uses twins in their declared order.
fn canonical(mut filling: Vec<usize>, twins: &[Vec<usize>]) -> Vec<usize> {
    for set in twins {
        let mut met = Vec::new();
        for variable in filling.iter_mut().filter(|variable| set.contains(variable)) {
            let rank = met.iter().position(|earlier| earlier == variable).unwrap_or_else(|| {
                met.push(*variable);
                met.len() - 1
            });
            *variable = set[rank];
        }
    }
    filling
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renamings_share_one_filling() {
        let fillings = (0..81).map(|n| vec![n % 3, n / 3 % 3, n / 9 % 3, n / 27]);
        let distinct: BTreeSet<_> = fillings.map(|all| canonical(all, &[vec![0, 1, 2]])).collect();
        // The partitions of four holes into at most three sets.
        assert_eq!(distinct.len(), 1 + 7 + 6);
        assert_eq!(canonical(vec![2, 1, 0, 2], &[vec![0, 2]]), [0, 1, 2, 0]);
    }
}
