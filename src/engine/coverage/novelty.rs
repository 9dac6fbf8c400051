//! Which probes are new, and which are rare.

use crate::compiler::Probes;
use crate::engine::tuning::COMMON_HITS;

#[derive(Debug, Default)]
pub struct Novelty {
    /// Those of the corpus.
    seen: Probes,
    /// Those of the mutants that are on their way into it.
    claimed: Probes,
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

    /// Counts one program's hits, and says how many of them no program had.
    pub fn count(&mut self, probes: &Probes) -> usize {
        let mut again = probes.without(&self.hit_by_more_than[COMMON_HITS - 1]);
        let first = again.without(self.hit()).count();
        for level in &mut self.hit_by_more_than {
            if again.is_empty() {
                break;
            }
            let known = again.intersection(level);
            level.add_all(&again);
            again = known;
        }
        first
    }

    /// Adds an entry to the corpus, and gives the probes that it is the first there to hit.
    pub fn add(&mut self, probes: &Probes) -> Probes {
        let own = probes.without(&self.seen);
        self.seen.add_all(&own);
        self.hit_by_more_than[0].add_all(&own);
        own
    }

    /// The new ones among `probes`, if there are enough. No other program can then claim them.
    pub fn claim(&mut self, probes: &Probes, least: usize) -> Option<Probes> {
        let new = probes.without(&self.seen).without(&self.claimed);
        (new.count() >= least).then_some(new).inspect(|new| self.claimed.add_all(new))
    }

    pub fn release(&mut self, claim: &Probes) {
        self.claimed = self.claimed.without(claim);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probes(list: &[usize]) -> Probes {
        list.iter().copied().collect()
    }

    #[test]
    fn a_claim_takes_enough_new_probes_and_holds_them_until_it_is_released() {
        let mut novelty = Novelty::default();
        novelty.add(&probes(&[1]));
        assert_eq!(novelty.claim(&probes(&[1, 2]), 2), None);
        assert_eq!(novelty.claim(&probes(&[1, 2, 3]), 2), Some(probes(&[2, 3])));
        assert_eq!(novelty.claim(&probes(&[2, 3]), 1), None);
        novelty.release(&probes(&[2, 3]));
        assert_eq!(novelty.claim(&probes(&[2]), 1), Some(probes(&[2])));
    }

    #[test]
    fn a_probe_is_rare_until_several_programs_hit_it() {
        let mut novelty = Novelty::default();
        let firsts = Vec::from_iter((1..COMMON_HITS).map(|_| novelty.count(&probes(&[1, 100]))));
        assert_eq!(firsts[..2], [2, 0]);
        assert!(novelty.is_rare(1) && novelty.hit().contains(100));
        novelty.count(&probes(&[1]));
        assert!(!novelty.is_rare(1) && novelty.is_rare(100));
    }
}
