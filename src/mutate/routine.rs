//! Generated routines as a source of programs.

use super::source::{Material, Mutant, ProgramSource, Random};
use super::tuning::{DRAWS_OF_A_MODEL, KNOWN_SHAPE_PERCENT};
use crate::routine::{SOURCE, sample};
use rand::Rng;

pub struct Routines;

impl ProgramSource for Routines {
    fn name(&self) -> &'static str {
        SOURCE
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let Material { resources, guidance, .. } = material;
        let draw = |_| {
            let routine = sample(resources.language_version, random)?;
            let mut words = routine.shape();
            words.insert(SOURCE.into());
            let is_known = guidance.exhausted.iter().any(|it| it.len() > 1 && it.is_subset(&words));
            (!is_known || random.random_ratio(KNOWN_SHAPE_PERCENT, 100))
                .then(|| routine.to_entry())?
        };
        (0..DRAWS_OF_A_MODEL).find_map(draw).map(Mutant::of_entry)
    }
}
