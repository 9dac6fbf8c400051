//! The entries that have not yet met every backend. Mutants meet only a few each.

use super::measure::Key;
use crate::compiler::Backends;
use crate::syntax::Flags;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Audit {
    /// By the flags that they need, so that those taken together share a compile.
    waiting: BTreeMap<Flags, Vec<Key>>,
    listed: HashSet<Key>,
    /// The entries that earlier campaigns with this compiler and these backends have checked.
    log: PathBuf,
}

impl Audit {
    pub fn open(out: &Path, backends: &Backends) -> Self {
        let setting: Vec<_> = backends
            .enabled
            .iter()
            .map(|b| (&b.name, &b.flags, &b.toolchain.fingerprint))
            .collect();
        let log = out
            .join(".checked")
            .join(&blake3::hash(format!("{setting:?}").as_bytes()).to_hex()[..16]);
        let listed = std::fs::read_to_string(&log).unwrap_or_default();
        Self {
            waiting: BTreeMap::new(),
            listed: listed.lines().filter_map(|line| line.parse().ok()).collect(),
            log,
        }
    }

    pub fn has(&self, key: &Key) -> bool {
        self.listed.contains(key)
    }

    pub fn add(&mut self, key: Key, flags: &Flags) {
        if self.listed.insert(key) {
            self.waiting.entry(flags.clone()).or_default().push(key);
        }
    }

    /// The size of the batch that [`Self::take`] could give.
    pub fn largest_group(&self) -> usize {
        self.waiting.values().map(Vec::len).max().unwrap_or(0)
    }

    /// The newest entries first: mutants are likelier than seeds to show a bug.
    pub fn take(&mut self, most: usize) -> Vec<Key> {
        let Some(group) = self.waiting.values_mut().max_by_key(|group| group.len()) else {
            return vec![];
        };
        group.split_off(group.len().saturating_sub(most))
    }

    pub fn record_done(&self, keys: &[Key]) -> Result<()> {
        let lines: String = keys.iter().map(|key| format!("{key}\n")).collect();
        let append = || {
            std::fs::create_dir_all(self.log.parent().unwrap_or(&self.log))?;
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(&self.log)?
                .write_all(lines.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", self.log.display()))
    }
}
