//! The cache directory: items that appear whole or not at all, under a cap on their total size.

use crate::bundle::Bundle;
use crate::config::variable;
use crate::files::copy_tree;
use crate::interrupt;
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DEFAULT_LIMIT_MB: u64 = 6000;
/// Holds a lock file for each item. Only what has one is ever evicted, so other files are safe.
const LOCKS: &str = ".locks";

#[derive(Debug, Clone)]
pub struct Cache {
    root: PathBuf,
    limit: u64,
}

/// A directory of the cache. It is not evicted, by any process, while this value lives.
#[derive(Debug)]
pub struct Item {
    pub path: PathBuf,
    /// `None` in a bundle, where nothing is evicted.
    _in_use: Option<File>,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let limit = match variable("TCE_CACHE_LIMIT_MB") {
            Some(text) => text
                .parse()
                .with_context(|| format!("TCE_CACHE_LIMIT_MB: `{text}` is not a number"))?,
            None => DEFAULT_LIMIT_MB,
        };
        Self::at(&Self::location()?, limit.saturating_mul(1 << 20))
    }

    pub fn location() -> Result<PathBuf> {
        if Bundle::own().is_some() && variable("TCE_CACHE").is_none() {
            return Ok(Bundle::writable_directory()?.join("cache"));
        }
        let in_home = || Some(std::env::home_dir()?.join(".cache"));
        let shared =
            || Some(variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(in_home)?.join("tce"));
        let root = variable("TCE_CACHE").map(PathBuf::from).or_else(shared);
        Ok(std::path::absolute(
            root.context("there is no home directory for the cache; set TCE_CACHE")?,
        )?)
    }

    fn at(root: &Path, limit: u64) -> Result<Self> {
        let cache = Self { root: root.to_owned(), limit };
        fs::create_dir_all(root.join(LOCKS)).with_context(|| cache.unwritable())?;
        Ok(cache)
    }

    fn unwritable(&self) -> String {
        format!(
            "cannot write to the cache {}; set TCE_CACHE to a writable directory",
            self.root.display()
        )
    }

    pub fn contains(&self, name: &str) -> bool {
        bundled(name).is_some() || self.root.join(name).is_dir()
    }

    /// The item `name`, which `make` fills first if no process has yet. It may be read-only.
    pub fn item(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<Item> {
        match bundled(name) {
            Some(path) => Ok(Item { path, _in_use: None }),
            None => self.own_item(name, make),
        }
    }

    /// As [`Self::item`], for one that gains files later.
    pub fn writable_item(
        &self,
        name: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Item> {
        self.own_item(name, |directory| match bundled(name) {
            Some(path) => copy_tree(&path, directory, |_| true),
            None => make(directory),
        })
    }

    fn own_item(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<Item> {
        let in_use = self.lock_file(name)?;
        in_use.lock_shared()?;
        // The time of last use only orders evictions, and another user's file may refuse it.
        let _ = in_use.set_modified(SystemTime::now());
        let path = self.root.join(name);
        if !path.is_dir() {
            let _making = self.exclusive(name)?;
            if !path.is_dir() {
                let partial = self.partial(name);
                let _ = fs::remove_dir_all(&partial);
                fs::create_dir(&partial).with_context(|| self.unwritable())?;
                let made = make(&partial).and_then(|()| Ok(fs::rename(&partial, &path)?));
                let _ = fs::remove_dir_all(&partial);
                made?;
                self.evict();
            }
        }
        Ok(Item { path, _in_use: Some(in_use) })
    }

    /// Waits until no other process or thread works on `name`.
    pub fn exclusive(&self, name: &str) -> Result<File> {
        let lock = self.lock_file(&format!("{name}.making"))?;
        let mut waits = 0;
        while let Err(refusal) = lock.try_lock() {
            if let TryLockError::Error(error) = refusal {
                return Err(error).with_context(|| self.unwritable());
            }
            waits += 1;
            if waits == 20 {
                eprintln!("tce: waiting for another set-up to finish {name}");
            }
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(lock)
    }

    fn partial(&self, name: &str) -> PathBuf {
        self.root.join(format!(".partial-{name}"))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        File::options()
            .append(true)
            .create(true)
            .open(self.root.join(LOCKS).join(name))
            .with_context(|| self.unwritable())
    }

    /// Clears what killed set-ups left, then the least recently used items that nobody is using.
    fn evict(&self) {
        let mut total = 0;
        let mut items = Vec::new();
        for lock in fs::read_dir(self.root.join(LOCKS)).into_iter().flatten().flatten() {
            let name = lock.file_name().to_string_lossy().into_owned();
            let size = size_of(&self.root.join(&name));
            total += size;
            items.push((lock.metadata().and_then(|lock| lock.modified()).ok(), name, size));
        }
        items.sort();
        for (_, name, size) in items {
            let partial = self.partial(&name);
            let must_go = total > self.limit && size > 0;
            if !must_go && !partial.exists() {
                continue;
            }
            let Some(_unused) = self.lock_file(&name).ok().filter(|lock| lock.try_lock().is_ok())
            else {
                continue;
            };
            let _ = fs::remove_dir_all(&partial);
            // Renamed first, so that a kill during the removal leaves no half of an item.
            if must_go && fs::rename(self.root.join(&name), &partial).is_ok() {
                let _ = fs::remove_dir_all(&partial);
                total -= size;
            }
        }
    }
}

fn bundled(name: &str) -> Option<PathBuf> {
    Some(Bundle::own()?.items().join(name)).filter(|path| path.is_dir())
}

/// The bytes in the files below `directory`.
pub fn size_of(directory: &Path) -> u64 {
    let files = walkdir::WalkDir::new(directory)
        .into_iter()
        .flatten()
        .filter(|found| found.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    fn fill(directory: &Path) -> Result<()> {
        Ok(fs::write(directory.join("data"), [0; 1000])?)
    }

    #[test]
    fn a_failed_or_killed_set_up_leaves_no_item() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(root.path(), u64::MAX).unwrap();
        assert!(
            cache
                .item("a", |directory| fill(directory).and(Err(anyhow::anyhow!("cut off"))))
                .is_err()
        );
        assert!(!cache.contains("a"));
        fs::create_dir_all(cache.partial("a").join("left-by-a-kill")).unwrap();
        let item = cache.item("a", fill).unwrap();
        assert_eq!(fs::read_dir(&item.path).unwrap().count(), 1);
    }

    #[test]
    fn concurrent_set_ups_make_an_item_once() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(root.path(), u64::MAX).unwrap();
        let made = AtomicUsize::new(0);
        let slowly = |directory: &Path| {
            made.fetch_add(1, Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(50));
            fill(directory)
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(size_of(&cache.item("a", slowly).unwrap().path), 1000));
            }
        });
        assert_eq!(made.into_inner(), 1);
    }

    #[test]
    fn the_cap_evicts_the_oldest_item_that_is_not_in_use() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("not-ours")).unwrap();
        fill(&root.path().join("not-ours")).unwrap();
        let cache = Cache::at(root.path(), 3500).unwrap();
        let _held = cache.item("a", fill).unwrap();
        for name in ["b", "c", "d"] {
            cache.item(name, fill).unwrap();
        }
        assert_eq!(
            ["not-ours", "a", "b", "c", "d"].map(|name| cache.contains(name)),
            [true, true, false, true, true]
        );
    }
}
