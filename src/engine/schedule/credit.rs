//! Which kinds of step still take the compiler to blocks that no program has reached.

use crate::engine::tuning::{PRIOR_TRIES, STEP_BOOST, STEP_MEMORY, STEP_STEEPNESS};
use crate::skeleton::Step;
use std::collections::{BTreeMap, BTreeSet};

/// Mutants, and how many of them reached a new block. Both fade.
#[derive(Debug, Default)]
struct Tally {
    tries: f64,
    successes: f64,
}

#[derive(Debug, Default)]
pub struct Credit(BTreeMap<String, Tally>);

impl Credit {
    /// Every step of a mutant shares in its result. Over many mutants the bystanders even out.
    pub fn count(&mut self, steps: &[Step], is_success: bool) {
        for kind in BTreeSet::from_iter(steps.iter().map(|step| &step.kind)) {
            let Tally { tries, successes } = self.0.entry(kind.clone()).or_default();
            *tries += 1.0 - *tries / STEP_MEMORY;
            *successes += f64::from(u8::from(is_success)) - *successes / STEP_MEMORY;
        }
    }

    /// What multiplies the weight of each kind that has been tried.
    pub fn boosts(&self) -> BTreeMap<String, f64> {
        let sum = |part: fn(&Tally) -> f64| self.0.values().map(part).sum::<f64>() + 1.0;
        let usual = sum(|it| it.successes) / sum(|it| it.tries);
        let boost = |own: &Tally| {
            let rate = (own.successes + usual * PRIOR_TRIES) / (own.tries + PRIOR_TRIES);
            (rate / usual).powi(STEP_STEEPNESS).clamp(*STEP_BOOST.start(), *STEP_BOOST.end())
        };
        self.0.iter().map(|(kind, own)| (kind.clone(), boost(own))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_that_reaches_new_blocks_gains_and_its_bystanders_do_not() {
        let step = |kind: String| Step { kind, ..Step::default() };
        let mut credit = Credit::default();
        for number in 0..700 {
            let steps = [format!("a{}", number % 7), format!("b{}", number % 10)].map(step);
            credit.count(&steps, number % 7 == 0);
        }
        let boosts = credit.boosts();
        assert!(boosts["a0"] > 2.0 && boosts["a1"] < 0.5, "{boosts:?}");
        assert!((0.7..1.4).contains(&boosts["b0"]), "{boosts:?}");
    }
}
