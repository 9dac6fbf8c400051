//! A session's temporary directory.

use super::child::CpuMeter;
use crate::files::ensure_room;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

const PREFIX: &str = "tce-scratch-";
/// Locked while the owner lives, however it ends.
const LOCK: &str = "lock";

/// Where child processes work, and who pays for their time. Clones share both.
#[derive(Clone)]
pub struct Workspace {
    scratch: Arc<Scratch>,
    pub meter: CpuMeter,
}

struct Scratch {
    path: PathBuf,
    _directory: TempDir,
    _lock: File,
}

impl Scratch {
    fn inside(parent: &Path) -> std::io::Result<Self> {
        sweep(parent);
        let directory = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        // The compiler reports canonical paths.
        let path = directory.path().canonicalize()?;
        // Under its final name it must already be locked, or another process would sweep it.
        let unnamed = path.join("unlocked");
        let lock = File::create(&unnamed)?;
        if lock.lock().is_ok() {
            std::fs::rename(unnamed, path.join(LOCK))?;
        }
        Ok(Self { path, _directory: directory, _lock: lock })
    }
}

impl Workspace {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        let scratch = Scratch::inside(&parent).with_context(|| {
            format!("cannot make a directory in {}; set TMPDIR to another", parent.display())
        })?;
        Ok(Self { scratch: scratch.into(), meter: CpuMeter::default() })
    }

    /// The file `name`, which `make` writes on first use.
    pub fn file(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let path = self.scratch.path.join(name);
        if !path.exists() {
            let partial = self.subdirectory()?;
            make(&partial.path().join(name))?;
            std::fs::rename(partial.path().join(name), &path)?;
        }
        Ok(path)
    }

    /// On a full disk a compiler crashes and a program loses its output, which must not look like bugs.
    pub fn ensure_room(&self) -> Result<()> {
        ensure_room(&self.scratch.path)
            .context("no room for scratch files; set TMPDIR to another directory")
    }

    /// A directory with a name never used before, since the compiler caches by path.
    pub fn subdirectory(&self) -> Result<TempDir> {
        self.ensure_room()?;
        tempfile::Builder::new()
            .prefix("d")
            .rand_bytes(10)
            .tempdir_in(&self.scratch.path)
            .with_context(|| format!("cannot write in {}", self.scratch.path.display()))
    }
}

/// Removes what killed processes left behind.
fn sweep(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let is_stale = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_stale {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_directories_of_dead_owners_are_swept() {
        let parent = tempfile::tempdir().unwrap();
        let live = Scratch::inside(parent.path()).unwrap();
        let stale = parent.path().join(format!("{PREFIX}stale"));
        std::fs::create_dir(&stale).unwrap();
        File::create(stale.join(LOCK)).unwrap();
        drop(Scratch::inside(parent.path()).unwrap());
        assert!(live.path.exists());
        assert_eq!(parent.path().read_dir().unwrap().count(), 1);
    }
}
