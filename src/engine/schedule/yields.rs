//! What a source or a backend has lately found for its time.

use crate::engine::tuning::{BOOST, HALF_LIFE, PRIOR_FINDINGS, PROBES_WORTH_A_BUG};

/// Both figures fade as more time is spent, so a success is forgotten by trying, not by waiting.
#[derive(Debug, Clone, Copy, Default)]
pub struct Yield {
    seconds: f64,
    /// In new bugs.
    reward: f64,
    /// The count that was last reported.
    bugs: usize,
}

impl Yield {
    pub fn spend(&mut self, seconds: f64) {
        let kept = 0.5f64.powf(seconds / HALF_LIFE);
        (self.seconds, self.reward) = (self.seconds * kept + seconds, self.reward * kept);
    }

    pub fn add_probes(&mut self, probes: usize) {
        self.reward += probes as f64 / PROBES_WORTH_A_BUG;
    }

    /// Takes the total so far, which falls when two findings turn out to be one.
    pub fn set_bugs(&mut self, bugs: usize) {
        self.reward = (self.reward + bugs as f64 - self.bugs as f64).max(0.0);
        self.bugs = bugs;
    }

    /// The reward for a second of all of these together.
    pub fn rate(all: impl Iterator<Item = Self>) -> f64 {
        let (reward, seconds) = all
            .fold((0.0, 0.0), |(reward, seconds), it| (reward + it.reward, seconds + it.seconds));
        reward / seconds.max(1.0)
    }

    /// What multiplies its weight: its reward against what its time would give at `rate`.
    pub fn boost(&self, rate: f64) -> f64 {
        let boost = (self.reward + PRIOR_FINDINGS) / (rate * self.seconds + PRIOR_FINDINGS);
        boost.clamp(*BOOST.start(), *BOOST.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_success_is_forgotten_once_it_has_dried_up() {
        let (mut lucky, rate) = (Yield::default(), 0.01);
        lucky.spend(100.0);
        lucky.set_bugs(10);
        assert!(lucky.boost(rate) > 3.0);
        (0..5).for_each(|_| lucky.spend(HALF_LIFE));
        lucky.set_bugs(10);
        assert!(lucky.boost(rate) < 0.5);
    }

    #[test]
    fn a_finding_that_is_merged_away_is_no_longer_paid_for() {
        let mut merged = Yield::default();
        [5, 0].into_iter().for_each(|bugs| merged.set_bugs(bugs));
        assert_eq!(merged.boost(0.0), 1.0);
    }
}
