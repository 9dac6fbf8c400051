//! The heart of the strategy `tce+em`: a program's holes are filled, and the result is tweaked.

use super::revision::Revision;
use super::{Input, Mutant, Mutator, Random, Strategy, mutate, tweak};

/// As much as the strategy's other mutators together.
pub const MUTATORS: &[(&dyn Mutator, u32)] = &[(&FillAndTweak, 75)];

struct FillAndTweak;

impl Mutator for FillAndTweak {
    fn name(&self) -> &'static str {
        "fill-and-tweak"
    }

    fn keeps_meaning(&self) -> bool {
        false
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut filled = mutate(Strategy::Tce, input, random)?;
        filled.steps.iter_mut().for_each(|step| step.mutator = self.name().into());
        let mut revision = Revision::continuing(self.name(), filled);
        tweak::apply_any(&mut revision, random)?;
        tweak::maybe_apply_more(&mut revision, random);
        revision.finish()
    }
}
