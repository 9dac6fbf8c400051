//! Puts forms round holes.

use super::rewrite::Rewrite;
use crate::mutate::{Input, Mutant, Mutator, Random, tuning::WRAPPED_HOLES};

pub struct Wrap;

impl Mutator for Wrap {
    fn name(&self) -> &'static str {
        "wrap"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        rewrite.wrap_holes(WRAPPED_HOLES, random);
        rewrite.finish(self.name())
    }
}
