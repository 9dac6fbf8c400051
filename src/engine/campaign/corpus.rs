//! Which programs join the corpus, and what libFuzzer is told of each mutant.

use crate::compiler::Probes;
use crate::engine::coverage::{BatchKey, Key, Novelty, Profile, Profiler};
use crate::engine::schedule::{batcher::Batcher, checks::Checks, parents::Parents};
use crate::engine::stages::compile::{Provisional, Tested};
use crate::engine::tuning::PROVISIONAL_PATIENCE;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// A mutant that has been compiled and judged.
#[derive(Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub text: String,
    /// `None` if it must not be kept; empty if it reaches nothing new.
    pub probes: Option<Probes>,
}

pub struct Corpus {
    pub parents: Parents,
    pub novelty: Novelty,
    pub checks: Checks,
    /// By the index of the profiler's backend that is to compile them next.
    pub provisional: Batcher<(usize, BatchKey), Provisional>,
    /// Mutants that libFuzzer has yet to see, in the order in which their coverage was counted.
    pub ready: VecDeque<Delivery>,
    /// How many mutants of each source were kept.
    pub kept: BTreeMap<&'static str, u64>,
    /// Without feedback no mutant is kept.
    has_feedback: bool,
}

impl Corpus {
    pub fn new(parents: Parents, checks: Checks, has_feedback: bool) -> Self {
        let (novelty, ready, kept) = Default::default();
        let provisional = Batcher::new(PROVISIONAL_PATIENCE);
        Self { parents, novelty, checks, provisional, ready, kept, has_feedback }
    }

    pub fn add_input(&mut self, key: Key, profile: &Profile, needs_checks: bool) {
        self.novelty.count(&profile.probes);
        self.parents.add(key, profile, &self.novelty.add(&profile.probes));
        if needs_checks && !profile.broke_compiler {
            self.checks.add_kept((key, None), profile, false);
        }
    }

    /// Sends a mutant on its way into the corpus if it is sound and hit new probes.
    pub fn consider(&mut self, key: &BatchKey, tested: Tested, profiler: &Profiler) -> Result<()> {
        let Tested { compiled, origin, .. } = &tested;
        let (probes, found) = (compiled.probes(), tested.assessment.unwrap_or_default());
        self.novelty.count(&probes);
        let is_wasted = (!compiled.is_sound() || found.has_symptom) && !found.may_be_new;
        origin.parent.iter().for_each(|parent| self.parents.count_mutant(parent, is_wasted));
        // libFuzzer will not keep this text, so it goes without its skeleton.
        let text = compiled.entry.program.text().to_owned();
        if !compiled.is_sound() || found.is_unfit_parent() || compiled.entry.skeleton.is_none() {
            self.ready.push_back(Delivery { text, probes: None });
            return Ok(());
        }
        let new_probes =
            if self.has_feedback { self.novelty.claim(&probes) } else { Probes::default() };
        if !new_probes.is_empty() {
            return self.advance(Provisional { tested, new_probes }, profiler);
        }
        self.ready.push_back(Delivery { text, probes: Some(new_probes) });
        self.checks.add_spare(key, (tested.compiled.entry, tested.origin.equivalent_key()));
        Ok(())
    }

    /// Queues the mutant for another compile, or decides whether it is kept.
    pub fn advance(&mut self, provisional: Provisional, profiler: &Profiler) -> Result<()> {
        let Provisional { tested: Tested { compiled, origin, assessment }, new_probes } =
            &provisional;
        if let Some(backend) = profiler.next_backend(compiled, new_probes) {
            let key = BatchKey { returns_ok: false, ..BatchKey::of(&compiled.entry) };
            self.provisional.add((backend, key), provisional);
            return Ok(());
        }
        let (text, profile) = (compiled.entry.to_text(), Profile::of(compiled));
        let repeated = if profile.broke_compiler { &Probes::default() } else { &compiled.repeated };
        let mut probes = None;
        if self.novelty.settle(new_probes, repeated) {
            let key = blake3::hash(text.as_bytes());
            profiler.cache.store_accepted(&key, &text, &profile)?;
            let own = probes.insert(self.novelty.add(&profile.probes));
            self.parents.add(key, &profile, own);
            self.checks.add_kept((key, origin.equivalent_key()), &profile, assessment.is_some());
            *self.kept.entry(origin.source).or_default() += 1;
        }
        self.ready.push_back(Delivery { text, probes });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::{Compilation, Outcome};
    use crate::engine::coverage::Compiled;
    use crate::engine::stages::{assess::Assessment, produce::Origin};
    use crate::skeleton::{Entry, Skeleton};
    use crate::syntax::Program;

    /// What libFuzzer is told of an accepted mutant that has hit a new probe twice.
    fn delivered(assessment: Assessment) -> Option<Probes> {
        let (out, hit) = (tempfile::tempdir().unwrap(), Probes::from_iter([7]));
        let entry = Entry::untyped(Program::parse("fun box() = \"OK\"").unwrap());
        let outcome = Outcome::from(Compilation::Accepted);
        let compiled = Compiled {
            entry: Entry { skeleton: Some(Skeleton::default()), ..entry },
            coverage: vec![(0, hit.clone())],
            repeated: hit,
            outcomes: vec![("jvm".into(), outcome)],
        };
        let origin = Origin { source: "wrap", parent: None, equivalent: None };
        let tested = Tested { compiled, origin, assessment: Some(assessment) };
        let mut corpus = Corpus::new(Parents::default(), Checks::open(out.path(), &[], &[]), true);
        let profiler = Profiler::without_backends(out.path());
        corpus.consider(&BatchKey::default(), tested, &profiler).unwrap();
        corpus.ready.pop_front().unwrap().probes
    }

    #[test]
    fn a_sound_mutant_with_a_proven_probe_is_kept() {
        assert_eq!(delivered(Assessment::default()), Some(Probes::from_iter([7])));
    }

    #[test]
    fn a_mutant_that_overflows_or_shows_a_bug_is_not_kept() {
        assert_eq!(delivered(Assessment { overflowed: true, ..Assessment::default() }), None);
        assert_eq!(delivered(Assessment { has_symptom: true, ..Assessment::default() }), None);
    }
}
