//! What all the trials in one directory must have in common.

use super::{Experiment, stored};
use crate::compiler::Backends;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

const FILE: &str = "setting.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct Setting {
    pub kotlin: String,
    pub backends: Vec<String>,
    /// Of the compilers' builds and flags.
    compilers_hash: String,
    /// Of the seeds' contents.
    seeds_hash: String,
    /// The budget of a trial.
    pub cpu_seconds: u64,
}

impl Setting {
    pub fn of(experiment: &Experiment, backends: &Backends, seeds: &[PathBuf]) -> Self {
        let enabled = || backends.enabled.iter();
        let compilers: Vec<_> = enabled().map(|b| (&b.toolchain.fingerprint, &b.flags)).collect();
        let mut contents = blake3::Hasher::new();
        for seed in seeds {
            // Sifting says why a seed cannot be read.
            let _ = File::open(seed).and_then(|file| contents.update_reader(file).map(drop));
        }
        Self {
            kotlin: backends.toolchain.build.clone(),
            backends: enabled().map(|backend| backend.name.clone()).collect(),
            compilers_hash: blake3::hash(format!("{compilers:?}").as_bytes()).to_string(),
            seeds_hash: contents.finalize().to_string(),
            cpu_seconds: experiment.budget.as_secs(),
        }
    }

    /// Takes `out` for this setting, for as long as the returned file is open.
    pub fn claim(&self, out: &Path) -> Result<File> {
        let (path, shown) = (out.join(FILE), out.display());
        let mut present = std::fs::read_dir(out).into_iter().flatten().flatten();
        ensure!(
            path.exists() || present.all(|file| file.file_name() == ".lock"),
            "{shown} holds other files than an evaluation's; choose another with --out"
        );
        let lock = std::fs::create_dir_all(out).and_then(|()| File::create(out.join(".lock")));
        let lock =
            lock.with_context(|| format!("cannot write to {shown}; choose another with --out"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another evaluation is using {shown}; choose another with --out");
        }
        if let Some(difference) = stored::read(&path)?.and_then(|earlier| self.clash(&earlier)) {
            bail!(
                "the evaluation in {shown} has {difference}; choose another directory with --out"
            );
        }
        stored::write(&path, self)?;
        Ok(lock)
    }

    /// What keeps the earlier trials from counting. A larger budget only makes them go on.
    fn clash(&self, earlier: &Self) -> Option<String> {
        if (&earlier.compilers_hash, &earlier.backends) != (&self.compilers_hash, &self.backends) {
            let (kotlin, backends) = (&earlier.kotlin, earlier.backends.join(", "));
            Some(format!("other compilers (Kotlin {kotlin} on {backends})"))
        } else if earlier.seeds_hash != self.seeds_hash {
            Some("other seeds".into())
        } else {
            let seconds = earlier.cpu_seconds;
            (seconds > self.cpu_seconds).then(|| format!("a larger budget (--time {seconds})"))
        }
    }
}
