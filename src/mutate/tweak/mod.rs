//! What the strategy `em` adds to `m`: changes that know Kotlin's syntax, and nothing of types.

mod control;
mod declarations;
mod definition;
mod expressions;

use super::revision::Revision;
use super::tuning::{MOST_FURTHER_TWEAKS, TWEAK_TRIES};
use super::{Input, Mutant, Mutator, Random, Weighted};
use definition::Tweak;
use rand::Rng;
use rand::seq::IndexedRandom;

/// Lists the tweaks both as themselves and as mutators.
macro_rules! table {
    ($(($tweak:expr, $weight:expr)),* $(,)?) => {
        const TWEAKS: &[(&Tweak, u32)] = &[$(($tweak, $weight)),*];
        pub const MUTATORS: &[Weighted] = &[$(($tweak, $weight)),*];
    };
}

// The weights add up to 30.
table![
    (&declarations::add_modifier::TWEAK, 2),
    (&expressions::brackets::TWEAK, 1),
    (&control::branch::TWEAK, 1),
    (&expressions::cast::TWEAK, 1),
    (&declarations::class_kind::TWEAK, 1),
    (&control::closure::TWEAK, 1),
    (&declarations::default_argument::TWEAK, 1),
    (&control::label::TWEAK, 1),
    (&control::lines::TWEAK, 1),
    (&expressions::literal::TWEAK, 1),
    (&declarations::localise::TWEAK, 1),
    (&control::loops::TWEAK, 1),
    (&expressions::named_argument::TWEAK, 1),
    (&expressions::null_operator::TWEAK, 1),
    (&declarations::nullability::TWEAK, 2),
    (&expressions::operator::TWEAK, 1),
    (&expressions::operator_call::TWEAK, 1),
    (&declarations::property::TWEAK, 1),
    (&declarations::receiver::TWEAK, 1),
    (&expressions::reference::TWEAK, 2),
    (&declarations::reified::TWEAK, 1),
    (&declarations::remove_modifier::TWEAK, 1),
    (&declarations::retype::TWEAK, 1),
    (&declarations::supertype::TWEAK, 1),
    (&control::try_block::TWEAK, 2),
    (&declarations::variance::TWEAK, 1),
];

impl Mutator for Tweak {
    fn name(&self) -> &'static str {
        self.name
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut revision = Revision::of(self.name, input.parent.program);
        self.apply(&mut revision, random)?;
        maybe_apply_more(&mut revision, random);
        revision.finish()
    }
}

pub fn apply_any(revision: &mut Revision, random: &mut Random) -> Option<()> {
    (0..TWEAK_TRIES).find_map(|_| {
        let (tweak, _) = TWEAKS.choose_weighted(random, |&(_, weight)| weight).ok()?;
        tweak.apply(revision, random)
    })
}

/// Bugs lie where features meet, but each further tweak may break the program.
pub fn maybe_apply_more(revision: &mut Revision, random: &mut Random) {
    for _ in 0..MOST_FURTHER_TWEAKS {
        if !random.random_ratio(2, 5) {
            return;
        }
        apply_any(revision, random);
    }
}
