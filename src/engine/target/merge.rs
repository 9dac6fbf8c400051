//! The target under `cmin`. libFuzzer's merge drops whatever its child fails on, and cargo-fuzz
//! then replaces the corpus. So all compiling happens in the parent, where a failure stops the
//! merge, and the child only reads the results.

use super::arguments::Arguments;
use super::role::Role;
use super::waiting::is_waiting;
use crate::bundle::Bundle;
use crate::compiler::{Backends, Probes, Session};
use crate::config::Config;
use crate::engine::coverage::Profiler;
use crate::engine::seeds::files_in;
use crate::engine::tuning::INPUTS_AT_ONCE;
use crate::skeleton::Entry;
use anyhow::{Context, Result, ensure};
use std::time::{Duration, Instant};

/// No such chunk begins with less time left.
const TIME_FOR_A_CHUNK: Duration = Duration::from_secs(300);
/// ClusterFuzz keeps nothing of a merge that is late. It allows 30 minutes for the two steps of the
/// one after fuzzing, which it gives a control file, and our workflow allows an hour for pruning.
const TIME_FOR_A_STEP: Duration = Duration::from_secs(720);
const TIME_FOR_PRUNING: Duration = Duration::from_secs(2700);
/// Tells the child that the inputs without a profile were not measured, rather than rejected.
const OUT_OF_TIME: &str = "--tce-out-of-time";
/// Counters beyond the compiler's. An input that must stay gets some that hardly any other has.
const SPARE_COUNTERS: usize = 1 << 18;

pub struct Merge {
    profiler: Profiler,
    probe_count: usize,
    is_out_of_time: bool,
    /// Keeps the compiler in the cache.
    _in_use: Backends,
}

impl Merge {
    pub fn open(config: &Config, arguments: &Arguments) -> Result<Self> {
        let backends = Backends::resolve(config)?;
        Ok(Self {
            profiler: Profiler::new(config, &backends)?,
            probe_count: backends.toolchain.instrumented()?.probes,
            is_out_of_time: arguments.with_prefix(OUT_OF_TIME).is_some(),
            _in_use: backends,
        })
    }

    pub fn prepare(config: &Config, arguments: &mut Arguments) -> Result<Self> {
        let is_a_step = arguments.with_prefix("-merge_control_file=").is_some();
        let allowed =
            Bundle::own().map(|_| if is_a_step { TIME_FOR_A_STEP } else { TIME_FOR_PRUNING });
        let deadline = arguments.time_limit().or(allowed).map(|time| Instant::now() + time);
        let has_space =
            |argument: &&std::ffi::OsString| argument.as_encoded_bytes().contains(&b' ');
        if let Some(argument) = arguments.0.iter().find(has_space) {
            anyhow::bail!(
                "libFuzzer's merge would keep nothing, because of the space in `{}`",
                argument.display()
            );
        }
        let mut merge = Self::open(config, arguments)?;
        let mut session = Session::new(config)?;
        let files = files_in(&arguments.inputs());
        let mut accepted = 0;
        for (index, chunk) in files.chunks(INPUTS_AT_ONCE).enumerate() {
            if deadline.is_some_and(|deadline| Instant::now() + TIME_FOR_A_CHUNK > deadline) {
                eprintln!("tce: time is up; the inputs that were not measured all stay");
                arguments.push(OUT_OF_TIME);
                merge.is_out_of_time = true;
                return Ok(merge);
            }
            let mut unknown = Vec::new();
            for file in chunk {
                let bytes = std::fs::read(&file.path)
                    .with_context(|| format!("cannot read {}", file.path.display()))?;
                let key = blake3::hash(&bytes);
                match merge.profiler.cache.profile(&key) {
                    _ if is_waiting(&bytes) => accepted += 1,
                    Some(remembered) => accepted += usize::from(remembered.is_some()),
                    None => {
                        unknown.extend(Entry::from_bytes(&bytes).ok().map(|entry| (key, entry)))
                    }
                }
            }
            accepted += merge
                .profiler
                .load(&mut session, unknown)?
                .iter()
                .filter(|(_, compiled)| compiled.is_accepted())
                .count();
            eprintln!(
                "tce: measured {} of {} inputs",
                index * INPUTS_AT_ONCE + chunk.len(),
                files.len()
            );
        }
        ensure!(
            accepted > 0 || files.is_empty(),
            "the compiler accepts none of the inputs, so the corpus stays as it is"
        );
        Ok(merge)
    }
}

impl Role for Merge {
    fn probe_count(&mut self) -> Result<usize> {
        Ok(self.probe_count + SPARE_COUNTERS)
    }

    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        let key = blake3::hash(input);
        let profile = self.profiler.cache.profile(&key);
        if is_waiting(input) || self.is_out_of_time && profile.is_none() {
            let words = key.as_bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            return Ok(Some(
                words.map(|it| self.probe_count + it as usize % SPARE_COUNTERS).collect(),
            ));
        }
        Ok(profile.flatten().map(|profile| profile.probes))
    }
}
