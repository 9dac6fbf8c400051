//! What the threads of a campaign and of a replay have in common.

use super::tuning::BYTES_PER_JOB;
use crate::config::Config;
use crate::linux;
use anyhow::{Context, Result, anyhow, bail};
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The configured number of jobs, or one a core as far as memory allows.
pub fn count(config: &Config) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let memory = linux::memory_bytes().unwrap_or(BYTES_PER_JOB);
    config.jobs.unwrap_or(cores.min((memory / BYTES_PER_JOB) as usize)).max(1)
}

/// Syntax trees are walked by recursion, and frames are large under AddressSanitizer.
pub fn thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(64 << 20)
}

pub fn panic_as_error(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|_| Err(anyhow!("a bug in tce stopped a worker")))
}

/// A panic in one worker ends the campaign; the others must still get to the summary.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps other campaigns out. The lock goes with the process, however that ends.
pub fn claim_directory(out: &Path) -> Result<File> {
    const ADVICE: &str = "choose another with --out or TCE_OUT";
    let open = || std::fs::create_dir_all(out).and_then(|()| File::create(out.join(".lock")));
    let file = open().with_context(|| format!("cannot write to {}; {ADVICE}", out.display()))?;
    if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
        bail!("another campaign is using {}; {ADVICE}, or add jobs to that one", out.display());
    }
    Ok(file)
}
