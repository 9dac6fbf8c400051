//! Which probes are new, and which are rare. Some blocks run once a process, and some differ between
//! repeats, so a program is kept only for a probe that it hits in two compiles.

use crate::compiler::Probes;
use crate::engine::tuning::COMMON_HITS;

#[derive(Debug, Default)]
pub struct Novelty {
    /// Those of the corpus.
    seen: Probes,
    /// Waiting for a second compile, or given up as noise.
    claimed: Probes,
    /// Failed to repeat once. That may have been a batch crediting the wrong program.
    doubted: Probes,
    /// Those that more than 0, 1, 2 ... programs have hit.
    hit_by_more_than: [Probes; COMMON_HITS],
}

impl Novelty {
    pub fn seen(&self) -> &Probes {
        &self.seen
    }

    /// By any program, kept or not.
    pub fn hit(&self) -> &Probes {
        &self.hit_by_more_than[0]
    }

    pub fn is_rare(&self, probe: usize) -> bool {
        !self.hit_by_more_than[COMMON_HITS - 1].contains(probe)
    }

    /// Counts one program's hits.
    pub fn count(&mut self, probes: &Probes) {
        let mut again = probes.without(&self.hit_by_more_than[COMMON_HITS - 1]);
        for level in &mut self.hit_by_more_than {
            if again.is_empty() {
                break;
            }
            let known = again.intersection(level);
            level.add_all(&again);
            again = known;
        }
    }

    /// Adds an entry to the corpus, and gives the probes that it is the first there to hit.
    pub fn add(&mut self, probes: &Probes) -> Probes {
        let own = probes.without(&self.seen);
        self.seen.add_all(&own);
        self.hit_by_more_than[0].add_all(&own);
        own
    }

    /// The new ones among `probes`, which no other program can then claim.
    pub fn claim(&mut self, probes: &Probes) -> Probes {
        let new = probes.without(&self.seen).without(&self.claimed);
        self.claimed.add_all(&new);
        new
    }

    /// Whether a claim stands, given the probes that the program has hit twice.
    pub fn settle(&mut self, claim: &Probes, repeated: &Probes) -> bool {
        let missing = claim.without(repeated);
        self.claimed = self.claimed.without(&missing.without(&self.doubted));
        self.doubted.add_all(&missing);
        !claim.intersection(repeated).without(&self.seen).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probes(list: &[usize]) -> Probes {
        list.iter().copied().collect()
    }

    #[test]
    fn a_claim_stands_if_part_of_it_repeats() {
        let mut novelty = Novelty::default();
        novelty.add(&probes(&[1]));
        let claim = novelty.claim(&probes(&[1, 2, 3]));
        assert!(novelty.claim(&probes(&[2, 3])).is_empty());
        assert!(novelty.settle(&claim, &probes(&[1, 2, 4])));
        assert_eq!(novelty.add(&probes(&[1, 2])), probes(&[2]));
    }

    #[test]
    fn a_probe_that_fails_to_repeat_twice_is_noise() {
        let mut novelty = Novelty::default();
        for _ in 0..2 {
            let claim = novelty.claim(&probes(&[7]));
            assert_eq!(claim, probes(&[7]));
            assert!(!novelty.settle(&claim, &probes(&[1])));
        }
        assert!(novelty.claim(&probes(&[7])).is_empty());
    }

    #[test]
    fn a_probe_is_rare_until_several_programs_hit_it() {
        let mut novelty = Novelty::default();
        (1..COMMON_HITS).for_each(|_| novelty.count(&probes(&[1, 100])));
        assert!(novelty.is_rare(1) && novelty.hit().contains(100));
        novelty.count(&probes(&[1]));
        assert!(!novelty.is_rare(1) && novelty.is_rare(100));
    }
}
