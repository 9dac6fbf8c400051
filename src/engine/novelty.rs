//! Which probes are new. Some blocks run once a process, and some differ between repeats, so a
//! probe counts only when the same program hits it in two compiles.

use crate::compiler::Probes;

#[derive(Debug, Default)]
pub struct Novelty {
    seen: Probes,
    /// Waiting for a second compile, or given up as noise.
    claimed: Probes,
    /// Failed to repeat once. That may have been a batch crediting the wrong program.
    doubted: Probes,
}

impl Novelty {
    pub fn seen(&self) -> &Probes {
        &self.seen
    }

    pub fn add_loaded(&mut self, probes: &Probes) {
        self.seen.add_all(probes);
    }

    /// The new ones among `probes`, which no other program can then claim.
    pub fn claim(&mut self, probes: &Probes) -> Probes {
        let new = probes.without(&self.seen).without(&self.claimed);
        self.claimed.add_all(&new);
        new
    }

    /// Takes the second compile's probes. If some of the claim repeated, gives the program's
    /// coverage without noise.
    pub fn settle(&mut self, claim: &Probes, repeat: &Probes) -> Option<Probes> {
        let missing = claim.without(repeat);
        self.claimed = self.claimed.without(&missing.without(&self.doubted));
        self.doubted.add_all(&missing);
        let confirmed = claim.intersection(repeat).without(&self.seen);
        self.seen.add_all(&confirmed);
        (!confirmed.is_empty()).then(|| repeat.intersection(&self.seen))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probes(list: &[usize]) -> Probes {
        list.iter().copied().collect()
    }

    #[test]
    fn only_probes_that_repeat_count() {
        let mut novelty = Novelty::default();
        novelty.add_loaded(&probes(&[1]));
        let claim = novelty.claim(&probes(&[1, 2, 3]));
        assert!(novelty.claim(&probes(&[2, 3])).is_empty());
        assert_eq!(novelty.settle(&claim, &probes(&[1, 2, 4])), Some(probes(&[1, 2])));
        assert_eq!(novelty.seen(), &probes(&[1, 2]));
    }

    #[test]
    fn a_probe_that_fails_to_repeat_twice_is_noise() {
        let mut novelty = Novelty::default();
        for _ in 0..2 {
            let claim = novelty.claim(&probes(&[7]));
            assert_eq!(claim, probes(&[7]));
            assert_eq!(novelty.settle(&claim, &probes(&[1])), None);
        }
        assert!(novelty.claim(&probes(&[7])).is_empty());
    }
}
