//! Taking in the corpus and the seeds: from the cache, or through the workers in batches.

use super::host::Campaign;
use crate::compiler::Probes;
use crate::compiler::typing::as_given_in;
use crate::engine::coverage::Key;
use crate::engine::seeds::{InputFile, files_in};
use crate::engine::tuning::UNLOADED_PER_JOB;
use crate::interrupt::{self, Interrupted};
use crate::skeleton::Entry;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_secs(15);

/// Compiles in batches the files that libFuzzer is about to run one by one.
pub fn load(campaign: &Campaign, directories: &[PathBuf]) -> Result<()> {
    let mut files = files_in(directories);
    // As in libFuzzer, a probe goes to the smallest input that hits it.
    files.sort_by_cached_key(|file| file.path.metadata().map_or(0, |found| found.len()));
    let mut reported = Instant::now();
    let mut wait_for_room = |most_per_job: usize, taken: usize| {
        campaign.wait_for(|state| {
            if reported.elapsed() > REPORT_INTERVAL {
                let loaded = taken.saturating_sub(state.loading.len());
                eprintln!("tce: loaded {loaded} of {} inputs", files.len());
                reported = Instant::now();
            }
            let has_room = state.loading.len() <= most_per_job * state.jobs;
            (has_room || campaign.is_out_of_time()).then_some(())
        })
    };
    // The workers see inputs only in bulk, or each would start on a batch of one.
    let mut unloaded = Vec::new();
    for (taken, InputFile { path, name }) in files.iter().enumerate() {
        interrupt::check()?;
        let bytes = std::fs::read(path).map_err(anyhow::Error::from);
        let as_given = |(key, entry)| Ok((key, as_given_in(path, entry)?));
        match bytes.and_then(|bytes| admit(campaign, &bytes, name)?.map(as_given).transpose()) {
            Ok(admitted) => unloaded.extend(admitted),
            Err(error) => eprintln!("tce: skipping {}: {error}", path.display()),
        }
        if unloaded.len() == UNLOADED_PER_JOB {
            enqueue(campaign, std::mem::take(&mut unloaded));
            wait_for_room(UNLOADED_PER_JOB, taken + 1)?;
        }
    }
    enqueue(campaign, unloaded);
    wait_for_room(0, files.len())?;
    let has_parents = campaign.change(|state| {
        state.stats.seed_coverage = state.corpus.novelty.seen().count();
        !state.corpus.parents.is_empty()
    });
    campaign.update_progress()?;
    ensure!(
        has_parents
            || !campaign.config.strategy.needs_seeds()
            || campaign.tools.triage.summary().findings > 0
            || campaign.is_out_of_time(),
        "the compiler accepts none of the {} seeds; `tce import` says why",
        files.len()
    );
    Ok(())
}

/// For an input that libFuzzer read from a file, the probes that it adds to the corpus. libFuzzer
/// has no use for the others, and would spend minutes on them in a large corpus.
pub fn coverage_of(campaign: &Campaign, bytes: &[u8]) -> Result<Option<Probes>, Interrupted> {
    let key = blake3::hash(bytes);
    let state = campaign.state();
    let is_known = state.corpus.parents.own_probes(&key).is_some() || state.supply.has_seen(&key);
    drop(state);
    if !is_known && let Ok(Some(unloaded)) = admit(campaign, bytes, "input") {
        enqueue(campaign, vec![unloaded]);
        campaign.wait_for(|state| (!state.loading.contains_key(&key)).then_some(()))?;
    }
    Ok(campaign.state().corpus.parents.own_probes(&key))
}

/// Takes in an input from the cache, or gives it back to be compiled.
fn admit(campaign: &Campaign, bytes: &[u8], name: &str) -> Result<Option<(Key, Entry)>> {
    let key = blake3::hash(bytes);
    match campaign.tools.profiler.cache.profile(&key) {
        // A crash is compiled again, so that each campaign on this compiler reports it.
        Some(Some(profile)) if !profile.broke_compiler => {
            let state = &mut *campaign.state();
            state.corpus.add_input(key, &profile, state.checks_inputs);
            Ok(None)
        }
        Some(None) => Ok(None),
        _ => {
            let mut entry = Entry::from_bytes(bytes)?;
            entry.lineage.seed.get_or_insert_with(|| name.to_owned());
            Ok(Some((key, entry)))
        }
    }
}

fn enqueue(campaign: &Campaign, mut inputs: Vec<(Key, Entry)>) {
    campaign.change(|state| {
        inputs.retain(|(key, it)| state.loading.insert(*key, it.lineage.generation == 0).is_none());
        state.unloaded.extend(inputs);
    });
}
