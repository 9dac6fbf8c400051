//! Keeping the bugs that an oracle sees in program after program from flooding triage.

use crate::engine::tuning::ORACLE_SIGHTINGS;
use crate::engine::workers::lock;
use crate::skeleton::Lineage;
use crate::triage::Signature;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

#[derive(Default)]
pub struct Repeats {
    sightings: Mutex<BTreeMap<Signature, usize>>,
    /// Backends, each with a seed that fails on it.
    failing_seeds: Mutex<BTreeSet<(String, String)>>,
}

impl Repeats {
    /// Counts a sighting, and says whether triage should have it.
    pub fn admit(&self, signature: Signature) -> bool {
        let mut sightings = lock(&self.sightings);
        let count = sightings.entry(signature).or_default();
        *count += 1;
        *count <= ORACLE_SIGHTINGS || count.is_power_of_two()
    }

    pub fn note_failure(&self, backend: &str, lineage: &Lineage) {
        let seed = lineage.seed.clone().filter(|_| lineage.generation == 0);
        lock(&self.failing_seeds).extend(seed.map(|seed| (backend.into(), seed)));
    }

    /// Whether the program descends from a seed that fails on this backend, and so would fail too.
    pub fn is_foregone(&self, backend: &str, lineage: &Lineage) -> bool {
        let key = lineage.seed.clone().map(|seed| (backend.to_owned(), seed));
        key.is_some_and(|key| lock(&self.failing_seeds).contains(&key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_in_hundreds_of_programs_is_sighted_a_dozen_times_and_hides_no_other() {
        let repeats = Repeats::default();
        assert_eq!((0..300).filter(|_| repeats.admit(Signature::default())).count(), 12);
        assert!(repeats.admit(Signature { backends: vec!["js".into()], ..Signature::default() }));
    }

    #[test]
    fn a_failing_seed_is_spared_only_the_backend_that_it_fails_on() {
        let repeats = Repeats::default();
        let of = |seed: &str, generation| Lineage {
            seed: Some(seed.into()),
            generation,
            ..Lineage::default()
        };
        repeats.note_failure("js-export", &of("a", 0));
        repeats.note_failure("js-export", &of("b", 1));
        assert!(repeats.is_foregone("js-export", &of("a", 2)));
        assert!(!repeats.is_foregone("jvm-modules", &of("a", 2)));
        assert!(!repeats.is_foregone("js-export", &of("b", 2)));
    }
}
