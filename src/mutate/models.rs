//! The generators that write programs from a model, as sources of programs.

use super::source::{Guidance, Material, Mutant, ProgramSource, Random};
use super::tuning::{DRAWS_OF_A_MODEL, KNOWN_SHAPE_PERCENT};
use crate::call::{self, Calls};
use crate::hierarchy::{self, Resolved, USUAL_SIZE, Words};
use crate::routine::{self, Routine};
use crate::skeleton::Entry;
use rand::Rng;

pub struct Hierarchies;

impl ProgramSource for Hierarchies {
    fn name(&self) -> &'static str {
        hierarchy::SOURCE
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let Material { resources, guidance, .. } = material;
        let sample = |random: &mut Random| {
            hierarchy::sample(&resources.library, resources.language_version, &USUAL_SIZE, random)
        };
        let is_known = |it: &Resolved| it.has_any_cause(self.name(), &guidance.exhausted);
        draw(sample, is_known, Resolved::to_entry, random)
    }
}

pub struct Routines;

impl ProgramSource for Routines {
    fn name(&self) -> &'static str {
        routine::SOURCE
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let Material { resources, guidance, .. } = material;
        let sample = |random: &mut Random| routine::sample(resources.language_version, random);
        let is_known = |it: &Routine| has_a_cause(it.shape(), self.name(), guidance);
        draw(sample, is_known, Routine::to_entry, random)
    }
}

pub struct CallChains;

impl ProgramSource for CallChains {
    fn name(&self) -> &'static str {
        call::SOURCE
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let Material { resources, guidance, .. } = material;
        let sample = |random: &mut Random| call::sample(resources.language_version, random);
        let is_known =
            |it: &Calls| it.shapes_of_calls().any(|it| has_a_cause(it, self.name(), guidance));
        draw(sample, is_known, Calls::to_entry, random)
    }
}

fn has_a_cause(mut shape: Words, source: &str, guidance: &Guidance) -> bool {
    shape.insert(source.into());
    guidance.exhausted.iter().any(|it| it.len() > 1 && it.is_subset(&shape))
}

/// Mostly passes over the models that have the shape of a stored bug.
fn draw<Model>(
    sample: impl Fn(&mut Random) -> Option<Model>,
    is_known: impl Fn(&Model) -> bool,
    to_entry: impl Fn(&Model) -> Option<Entry>,
    random: &mut Random,
) -> Option<Mutant> {
    let Entry { program, lineage, .. } = (0..DRAWS_OF_A_MODEL).find_map(|_| {
        let model = sample(random)?;
        (!is_known(&model) || random.random_ratio(KNOWN_SHAPE_PERCENT, 100))
            .then(|| to_entry(&model))?
    })?;
    Some(Mutant { program, steps: lineage.steps, model: lineage.model })
}
