//! Generated class hierarchies as a source of programs.

use super::source::{Material, Mutant, ProgramSource, Random};
use super::tuning::{DRAWS_OF_A_MODEL, KNOWN_SHAPE_PERCENT};
use crate::hierarchy::{SOURCE, USUAL_SIZE, sample};
use rand::Rng;

pub struct Hierarchies;

impl ProgramSource for Hierarchies {
    fn name(&self) -> &'static str {
        SOURCE
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let Material { resources, guidance, .. } = material;
        let draw = |_| {
            let model =
                sample(&resources.library, resources.language_version, &USUAL_SIZE, random)?;
            let is_known = model.has_any_cause(SOURCE, &guidance.exhausted);
            (!is_known || random.random_ratio(KNOWN_SHAPE_PERCENT, 100))
                .then(|| model.to_entry())?
        };
        (0..DRAWS_OF_A_MODEL).find_map(draw).map(Mutant::of_entry)
    }
}
