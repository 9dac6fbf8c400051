//! Which programs join the corpus, and what libFuzzer is told of each mutant.

use crate::compiler::Probes;
use crate::engine::coverage::{BatchKey, Key, Novelty, Profile, Profiler};
use crate::engine::schedule::{batcher::Batcher, checks::Checks, parents::Parents};
use crate::engine::stages::tested::{Provisional, Tested};
use crate::engine::tuning::*;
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
    /// By the name of the backend that is to compile them next.
    pub provisional: Batcher<(String, BatchKey), Provisional>,
    /// Mutants that libFuzzer has yet to see, in the order in which their coverage was counted.
    pub ready: VecDeque<Delivery>,
    /// How many mutants of each source were kept.
    pub kept: BTreeMap<&'static str, u64>,
    /// Without feedback no mutant is kept.
    pub has_feedback: bool,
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
            self.checks.add_kept((key, None), profile, &[]);
        }
    }

    /// How many new probes a mutant of this size needs to be kept.
    fn bar(&self, bytes: usize) -> usize {
        let runs = self.checks.owed_to_mutants() + self.provisional.count();
        let for_size = 1.0 + bytes as f64 / BYTES_THAT_RAISE_THE_BAR;
        (LEAST_NEW_PROBES * for_size * (1.0 + runs as f64 / RUNS_THAT_RAISE_THE_BAR)) as usize
    }

    /// Sends a mutant on its way into the corpus if it is sound and hit enough new probes. While
    /// inputs are loading, nobody knows what is new.
    pub fn consider(
        &mut self,
        key: &BatchKey,
        tested: Tested,
        is_loading: bool,
        profiler: &Profiler,
    ) -> Result<()> {
        let Tested { compiled, origin, .. } = &tested;
        let found = tested.assessment.unwrap_or_default();
        let is_wasted = (!compiled.is_sound() || found.has_symptom) && !found.may_be_new;
        origin.parent.iter().for_each(|parent| self.parents.count_mutant(parent, is_wasted));
        // libFuzzer will not keep this text, so it goes without its skeleton.
        let text = compiled.entry.program.text().to_owned();
        if !tested.is_fit_parent() {
            self.ready.push_back(Delivery { text, probes: None });
            return Ok(());
        }
        let (may_keep, bar) = (self.has_feedback && !is_loading, self.bar(text.len()));
        if may_keep && let Some(new_probes) = self.novelty.claim(&compiled.probes, bar) {
            let returns_ok = key.returns_ok;
            return self.advance(Provisional { tested, new_probes, returns_ok }, profiler);
        }
        self.ready.push_back(Delivery { text, probes: Some(Probes::default()) });
        self.checks.add_spare(key, (tested.compiled.entry, tested.origin.equivalent_key()));
        Ok(())
    }

    /// Queues the mutant for another compile, or decides whether it is kept.
    pub fn advance(&mut self, provisional: Provisional, profiler: &Profiler) -> Result<()> {
        let Provisional { tested, new_probes, returns_ok } = &provisional;
        let Tested { compiled, origin, assessment } = tested;
        if let Some(backend) = profiler.next_backend(compiled).filter(|_| tested.is_fit_parent()) {
            let key = BatchKey { returns_ok: *returns_ok, ..BatchKey::of(&compiled.entry) };
            self.provisional.add((backend.name.clone(), key), provisional);
            return Ok(());
        }
        self.novelty.release(new_probes);
        let (text, profile) = (compiled.entry.to_text(), Profile::of(compiled));
        let is_kept = tested.is_fit_parent()
            && compiled.entry.skeleton.is_some()
            && !new_probes.without(self.novelty.seen()).is_empty();
        let mut probes = None;
        if is_kept {
            let key = blake3::hash(text.as_bytes());
            profiler.cache.store_accepted(&key, &text, &profile)?;
            let own = probes.insert(self.novelty.add(&profile.probes));
            self.parents.add(key, &profile, own);
            let met = compiled.outcomes.iter().filter(|_| assessment.is_some());
            let met = Vec::from_iter(met.map(|(name, _)| name.as_str()));
            self.checks.add_kept((key, origin.equivalent_key()), &profile, &met);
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

    /// What libFuzzer is told of an accepted mutant that has hit so many new probes.
    fn delivered(assessment: Assessment, probes: usize, is_loading: bool) -> Option<usize> {
        let out = tempfile::tempdir().unwrap();
        let entry = Entry::untyped(Program::parse("fun box() = \"OK\"").unwrap());
        let outcome = Outcome::from(Compilation::Accepted);
        let compiled = Compiled {
            entry: Entry { skeleton: Some(Skeleton::default()), ..entry },
            probes: (0..probes).collect(),
            has_tried_typing: true,
            outcomes: vec![("jvm".into(), outcome)],
        };
        let origin = Origin { source: "wrap", parent: None, equivalent: None };
        let tested = Tested { compiled, origin, assessment: Some(assessment) };
        let mut corpus = Corpus::new(Parents::default(), Checks::open(out.path(), &[], &[]), true);
        let profiler = Profiler::without_backends(out.path());
        corpus.consider(&BatchKey::default(), tested, is_loading, &profiler).unwrap();
        corpus.ready.pop_front().unwrap().probes.map(|own| own.count())
    }

    #[test]
    fn a_sound_mutant_is_kept_for_several_new_probes_once_the_inputs_are_loaded() {
        let sound = Assessment::default();
        let told = [(5, false), (1, false), (5, true)].map(|it| delivered(sound, it.0, it.1));
        assert_eq!(told, [Some(5), Some(0), Some(0)]);
    }

    #[test]
    fn a_mutant_that_overflows_or_shows_a_bug_is_not_kept() {
        let sound = Assessment::default();
        assert_eq!(delivered(Assessment { overflowed: true, ..sound }, 5, false), None);
        assert_eq!(delivered(Assessment { has_symptom: true, ..sound }, 5, false), None);
    }
}
