//! Type-Centric Enumeration: holes get other expressions of their type.

mod checks;
mod failure;
mod fragile;
mod holes;
mod rounds;

use super::{Input, Mutant, Mutator, Random, Typed, Weighted, merge};
use crate::skeleton::{MODEL, Step};

/// The weights add up to 30.
pub const MUTATORS: &[Weighted] = &[(&Fill, 12), (&MergeAndFill, 18)];

/// Fills holes from the program's own declarations and the library.
pub struct Fill;

/// Merges a second program in first, so that fills can use the declarations of both.
pub struct MergeAndFill;

impl Mutator for Fill {
    fn name(&self) -> &'static str {
        "fill"
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        rounds::fill(self.name(), input.parent, None, &input.resources.library, random)
    }
}

impl Mutator for MergeAndFill {
    fn name(&self) -> &'static str {
        "merge-and-fill"
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let library = &input.resources.library;
        let merged = merge::merge(input.parent, input.partner?, library)?;
        let both = Typed { program: &merged.program, skeleton: &merged.skeleton };
        rounds::fill(self.name(), both, Some(merged.guest), library, random)
    }
}

impl Step {
    /// Whether the step put new code in a hole, rather than prepared for that.
    pub fn is_fill(&self) -> bool {
        ![rounds::MERGE, checks::KEEP_ALIVE].contains(&self.kind.as_str()) && self.place != MODEL
    }
}
