//! The heart of the strategy `tce+em`: a program's holes are filled, and the result is tweaked.

use super::revision::Revision;
use super::{Input, Mutant, Mutator, Random, fill, produce, tweak};

pub struct FillAndTweak;

impl Mutator for FillAndTweak {
    fn name(&self) -> &'static str {
        "fill-and-tweak"
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let (_, mut filled) = produce(fill::MUTATORS, &input.material(), random)?;
        filled.steps.iter_mut().for_each(|step| step.mutator = self.name().into());
        let mut revision = Revision::continuing(self.name(), filled);
        tweak::apply_any(&mut revision, random)?;
        tweak::maybe_apply_more(&mut revision, random);
        revision.finish()
    }
}
