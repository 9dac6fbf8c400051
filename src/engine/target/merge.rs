//! The target under `cmin`. libFuzzer's merge drops whatever its child fails on, and cargo-fuzz
//! then replaces the corpus. So all compiling happens in the parent, where a failure stops the
//! merge, and the child only reads the results.

use super::arguments::Arguments;
use super::role::Role;
use crate::compiler::{Backends, Probes, Session};
use crate::config::Config;
use crate::engine::coverage::Profiler;
use crate::engine::seeds::files_in;
use crate::skeleton::Entry;
use anyhow::{Context, Result, ensure};

/// Enough for several batches of each common set of flags.
const INPUTS_AT_ONCE: usize = 400;

pub struct Merge {
    profiler: Profiler,
    backends: Backends,
}

impl Merge {
    pub fn open(config: &Config) -> Result<Self> {
        let backends = Backends::resolve(config)?;
        Ok(Self { profiler: Profiler::new(config, &backends)?, backends })
    }

    pub fn prepare(config: &Config, arguments: &Arguments) -> Result<Self> {
        let has_space =
            |argument: &&std::ffi::OsString| argument.as_encoded_bytes().contains(&b' ');
        if let Some(argument) = arguments.0.iter().find(has_space) {
            anyhow::bail!(
                "libFuzzer's merge would keep nothing, because of the space in `{}`",
                argument.display()
            );
        }
        let merge = Self::open(config)?;
        let mut session = Session::new(config)?;
        let files = files_in(&arguments.inputs());
        let mut accepted = 0;
        for (index, chunk) in files.chunks(INPUTS_AT_ONCE).enumerate() {
            let mut unknown = Vec::new();
            for file in chunk {
                let bytes = std::fs::read(&file.path)
                    .with_context(|| format!("cannot read {}", file.path.display()))?;
                let key = blake3::hash(&bytes);
                match merge.profiler.cache.profile(&key) {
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
        Ok(self.backends.toolchain.instrumented()?.probes)
    }

    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        Ok(self
            .profiler
            .cache
            .profile(&blake3::hash(input))
            .flatten()
            .map(|profile| profile.probes))
    }
}
