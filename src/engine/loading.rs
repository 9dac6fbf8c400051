//! Taking in the corpus and the seeds: from memory, or through the workers in batches.

use super::campaign::Campaign;
use super::measure::Key;
use super::memory::Measurement;
use super::seeds::{InputFile, files_in};
use super::sightings::report_broken_compile;
use super::staging::BATCH;
use crate::compiler::{Probes, Session};
use crate::interrupt::{self, Interrupted};
use crate::skeleton::Entry;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_secs(15);
/// Enough for a worker to form batches, without the whole corpus in memory.
const QUEUED_A_JOB: usize = 500;

/// An input that waits for its first compile.
pub struct Unloaded {
    key: Key,
    entry: Entry,
}

impl Campaign {
    /// Compiles in batches the files that libFuzzer is about to run one by one.
    pub fn load(&self, directories: &[PathBuf]) -> Result<()> {
        let mut files = files_in(directories);
        // As in libFuzzer, a probe goes to the smallest input that hits it.
        files.sort_by_cached_key(|file| file.path.metadata().map_or(0, |found| found.len()));
        let mut reported = Instant::now();
        let mut wait_until_loading = |most: usize, taken: usize| {
            self.wait_for(|state| {
                if reported.elapsed() > REPORT_INTERVAL {
                    let loaded = taken.saturating_sub(state.loading.len());
                    eprintln!("tce: loaded {loaded} of {} inputs", files.len());
                    reported = Instant::now();
                }
                (state.loading.len() <= most || self.is_out_of_time()).then_some(())
            })
        };
        // The workers see inputs only in bulk, or each would start on a batch of one.
        let mut unloaded = Vec::new();
        for (taken, InputFile { path, name }) in files.iter().enumerate() {
            interrupt::check()?;
            let bytes = std::fs::read(path).map_err(anyhow::Error::from);
            match bytes.and_then(|bytes| self.admit(&bytes, name)) {
                Ok(admitted) => unloaded.extend(admitted),
                Err(error) => eprintln!("tce: skipping {}: {error}", path.display()),
            }
            if unloaded.len() == QUEUED_A_JOB {
                self.enqueue(std::mem::take(&mut unloaded));
                wait_until_loading(QUEUED_A_JOB * self.jobs, taken + 1)?;
            }
        }
        self.enqueue(unloaded);
        wait_until_loading(0, files.len())?;
        let mut state = self.state();
        state.stats.seed_coverage = state.novelty.seen().count();
        state.stats.coverage = state.stats.seed_coverage;
        state.stats.write(&self.out)?;
        let has_result =
            !state.parents.is_empty() || self.triage.findings() > 0 || self.is_out_of_time();
        ensure!(
            has_result,
            "the compiler accepts none of the {} seeds; `tce import` says why",
            files.len()
        );
        Ok(())
    }

    /// Takes in an input from memory, or gives it back to be compiled.
    fn admit(&self, bytes: &[u8], name: &str) -> Result<Option<Unloaded>> {
        let key = blake3::hash(bytes);
        match self.measurer.memory.recall(&key) {
            // A crash is compiled again, so that each campaign on this compiler reports it.
            Some(Some(measurement)) if !measurement.broke_compiler => {
                self.add_loaded(key, &measurement);
                Ok(None)
            }
            Some(None) => Ok(None),
            _ => {
                let mut entry = Entry::from_bytes(bytes)?;
                entry.lineage.seed.get_or_insert_with(|| name.to_owned());
                Ok(Some(Unloaded { key, entry }))
            }
        }
    }

    fn enqueue(&self, mut inputs: Vec<Unloaded>) {
        let mut state = self.state();
        inputs.retain(|input| state.loading.insert(input.key));
        state.unloaded.extend(inputs);
        self.announce_change();
    }

    fn add_loaded(&self, key: Key, measurement: &Measurement) {
        let mut state = self.state();
        state.novelty.count(&measurement.probes);
        state.add_parent(key, measurement);
        if !measurement.broke_compiler && !self.config.seeds_are_checked {
            state.visits.add_kept(key, &measurement.traits, false);
        }
    }

    /// A worker's part: compiles inputs with equal flags, wherever they stand in the queue.
    pub(super) fn load_batch(&self, session: &mut Session) -> Result<()> {
        let mut state = self.state();
        let first = state.unloaded.first().map(|first| first.entry.program.flags().clone());
        let fits = |input: &mut Unloaded| Some(input.entry.program.flags()) == first.as_ref();
        let inputs: Vec<(Key, Entry)> = (state.unloaded.extract_if(.., fits).take(BATCH))
            .map(|Unloaded { key, entry }| (key, entry))
            .collect();
        drop(state);
        let keys: Vec<Key> = inputs.iter().map(|&(key, _)| key).collect();
        for (key, measured) in keys.into_iter().zip(self.measurer.load(session, inputs)?) {
            if measured.broke_compiler() {
                report_broken_compile(self, session, &measured, None)?;
            }
            if measured.is_accepted() {
                self.add_loaded(key, &Measurement::of(&measured));
            }
            let mut state = self.state();
            state.loading.remove(&key);
            state.mark_tried(&key);
        }
        Ok(())
    }

    /// For an input that libFuzzer read from a file, the probes that it adds to the corpus. libFuzzer
    /// has no use for the others, and would spend minutes on them in a large corpus.
    pub fn coverage_of(&self, bytes: Vec<u8>) -> Result<Option<Probes>, Interrupted> {
        let key = blake3::hash(&bytes);
        let is_known = {
            let state = self.state();
            state.parents.own_probes(&key).is_some() || state.was_tried(&key)
        };
        if !is_known && let Ok(Some(unloaded)) = self.admit(&bytes, "input") {
            self.enqueue(vec![unloaded]);
            self.wait_for(|state| (!state.loading.contains(&key)).then_some(()))?;
        }
        Ok(self.state().parents.own_probes(&key))
    }
}
