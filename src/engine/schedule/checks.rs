//! The programs that each backend has yet to run. A seed meets every backend, and a kept mutant
//! each platform's default. Mutants that were not kept fill up the batches.

use super::role::Role;
use crate::compiler::Backend;
use crate::engine::coverage::{BatchKey, Key, Profile};
use crate::engine::tuning::{BATCH, LINKED_BATCH, LINKED_ORACLE_BATCH};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::io::Write;
use std::path::{Path, PathBuf};

/// A program to check, and its parent if it must behave as that does.
pub type Paired<T> = (T, Option<Key>);

/// Programs for one backend that can share a compile.
#[derive(Debug)]
pub struct CheckBatch {
    /// An index into the enabled backends.
    pub backend: usize,
    pub returns_ok: bool,
    pub kept: Vec<Paired<Key>>,
    pub spares: Vec<Paired<Entry>>,
}

/// One backend's part of the corpus.
#[derive(Debug)]
struct Queue {
    name: String,
    platform: Platform,
    is_primary: bool,
    is_variant: bool,
    is_oracle: bool,
    /// It gets new mutants, so spare ones are no reason for a batch.
    is_route: bool,
    batch_size: usize,
    /// Each with the number of batches that have gone before it.
    waiting: BTreeMap<BatchKey, (Vec<Paired<Key>>, usize)>,
    /// Waiting, or being checked.
    owed: HashSet<Key>,
    /// By this or an earlier campaign, as `log` records.
    checked: HashSet<Key>,
    log: PathBuf,
}

#[derive(Debug, Default)]
pub struct Checks {
    queues: Vec<Queue>,
    owed_to_mutants: HashMap<Key, usize>,
    spares: BTreeMap<BatchKey, VecDeque<Paired<Entry>>>,
}

impl Queue {
    fn open(platform: Platform, is_primary: bool, batch_size: usize, log: PathBuf) -> Self {
        let logged = std::fs::read_to_string(&log).unwrap_or_default();
        let checked = logged.lines().filter_map(|line| line.parse().ok()).collect();
        let (name, (waiting, owed, is_variant, is_oracle, is_route)) =
            (platform.name().into(), Default::default());
        Self {
            name,
            platform,
            is_primary,
            is_variant,
            is_oracle,
            is_route,
            batch_size,
            waiting,
            owed,
            checked,
            log,
        }
    }

    /// An oracle is spared the mutants that do not check themselves: they cost traces, or never end.
    fn takes(&self, key: &BatchKey) -> bool {
        key.returns_ok || !self.is_oracle
    }
}

impl Checks {
    pub fn open(out: &Path, enabled: &[Backend], roles: &[Role]) -> Self {
        let queue = |(backend, &Role { is_primary, is_route, .. }): (&Backend, &Role)| {
            let setting = (&backend.name, &backend.flags, &backend.toolchain.fingerprint);
            let name = blake3::hash(format!("{setting:?}").as_bytes());
            let is_oracle = backend.is_oracle();
            let batch_size = match (backend.has_expensive_link(), is_oracle) {
                (true, true) => LINKED_ORACLE_BATCH,
                (false, false) => BATCH,
                _ => LINKED_BATCH,
            };
            let log = out.join(".checked").join(&name.to_hex()[..16]);
            let (name, is_variant) = (backend.name.clone(), backend.is_variant);
            Queue {
                name,
                is_variant,
                is_oracle,
                is_route,
                ..Queue::open(backend.platform, is_primary, batch_size, log)
            }
        };
        Self { queues: enabled.iter().zip(roles).map(queue).collect(), ..Self::default() }
    }

    /// Queues a corpus entry for each backend that has yet to run it.
    pub fn add_kept(&mut self, entry: Paired<Key>, profile: &Profile, has_run_on: &[&str]) {
        for queue in &mut self.queues {
            let has_met = has_run_on.contains(&&*queue.name) || queue.checked.contains(&entry.0);
            let is_for_it = profile.platforms.contains(queue.platform)
                && (profile.generation == 0 || !queue.is_variant);
            if is_for_it && !has_met && queue.owed.insert(entry.0) {
                if !has_run_on.is_empty() {
                    *self.owed_to_mutants.entry(entry.0).or_default() += 1;
                }
                queue.waiting.entry(profile.batch_key.clone()).or_default().0.push(entry);
            }
        }
    }

    pub fn add_spare(&mut self, key: &BatchKey, spare: Paired<Entry>) {
        if self.queues.iter().any(|queue| !queue.is_primary) {
            let spares = self.spares.entry(key.clone()).or_default();
            spares.push_front(spare);
            spares.truncate(LINKED_BATCH);
        }
    }

    /// Each corpus entry, once for every backend that has yet to run it.
    pub fn owed(&self) -> impl Iterator<Item = &Key> {
        self.queues.iter().flat_map(|queue| &queue.owed)
    }

    /// How many of those runs are owed to the mutants that this campaign has kept.
    pub fn owed_to_mutants(&self) -> usize {
        self.owed_to_mutants.values().sum()
    }

    /// The backends that have a batch.
    pub fn ready(&self) -> Vec<usize> {
        (0..self.queues.len()).filter(|&backend| self.next_key(backend).is_some()).collect()
    }

    /// The longest group goes first, and a short one once it has been passed over often enough.
    fn next_key(&self, backend: usize) -> Option<&BatchKey> {
        let queue = &self.queues[backend];
        let of_corpus =
            queue.waiting.iter().max_by_key(|(_, (keys, waited))| keys.len() * (1 + waited));
        let of_spares = self
            .spares
            .iter()
            .filter(|(key, _)| queue.takes(key))
            .max_by_key(|(_, spares)| spares.len());
        let of_spares =
            of_spares.filter(|(_, spares)| !queue.is_route && spares.len() >= queue.batch_size / 2);
        of_corpus.map(|(key, _)| key).or(of_spares.map(|(key, _)| key))
    }

    pub fn take(&mut self, backend: usize) -> Option<CheckBatch> {
        let key = self.next_key(backend)?.clone();
        let queue = &mut self.queues[backend];
        queue.waiting.values_mut().for_each(|(_, waited)| *waited += 1);
        let (mut older, _) = queue.waiting.remove(&key).unwrap_or_default();
        // Mutants are likelier than seeds to show a bug, so the newest go first. But no seed has met
        // an oracle in the compiler's own tests.
        let count = older.len().min(queue.batch_size);
        let start = if queue.is_oracle { 0 } else { older.len() - count };
        let kept = Vec::from_iter(older.drain(start..start + count));
        if !older.is_empty() {
            queue.waiting.insert(key.clone(), (older, 0));
        }
        let room =
            if queue.is_primary || !queue.takes(&key) { 0 } else { queue.batch_size - kept.len() };
        let returns_ok = key.returns_ok;
        let spares = self.spares.entry(key).or_default();
        let spares = spares.drain(..room.min(spares.len())).collect();
        Some(CheckBatch { backend, returns_ok, kept, spares })
    }

    /// Remembers, for later campaigns too, that a backend has run these entries.
    pub fn record(&mut self, backend: usize, entries: &[Key]) -> Result<()> {
        self.owed_to_mutants.retain(|key, runs| {
            *runs -= usize::from(entries.contains(key));
            *runs > 0
        });
        let Queue { owed, checked, log, .. } = &mut self.queues[backend];
        checked.extend(entries.iter().filter_map(|key| owed.take(key)));
        let lines: String = entries.iter().map(|key| format!("{key}\n")).collect();
        let append = || {
            std::fs::create_dir_all(log.parent().unwrap_or(log))?;
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(&log)?
                .write_all(lines.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", log.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Platforms;

    /// 300 entries for the JVM as the primary backend, and for JS and Native as secondary ones.
    fn checks(directory: &Path) -> Checks {
        let queue = |platform: Platform| {
            Queue::open(platform, platform == Platform::Jvm, BATCH, directory.join(platform.name()))
        };
        let queues = [Platform::Jvm, Platform::Js, Platform::Native].map(queue).into();
        let mut checks = Checks { queues, ..Checks::default() };
        for number in 0..300u32 {
            let batch_key =
                BatchKey { modules: 1 + usize::from(number == 0), ..BatchKey::default() };
            let profile = Profile { batch_key, platforms: Platforms::ALL, ..Profile::default() };
            let key = blake3::hash(&number.to_le_bytes());
            checks.add_kept((key, Some(blake3::hash(b"parent"))), &profile, &["jvm"]);
        }
        checks
    }

    fn check_one_batch(checks: &mut Checks, backend: usize) -> usize {
        let kept = checks.take(backend).unwrap().kept;
        assert!(kept.iter().all(|(_, parent)| *parent == Some(blake3::hash(b"parent"))));
        checks.record(backend, &Vec::from_iter(kept.iter().map(|&(key, _)| key))).unwrap();
        kept.len()
    }

    #[test]
    fn every_kept_entry_meets_every_secondary_backend_once_with_its_parent() {
        let directory = tempfile::tempdir().unwrap();
        let (mut checks, mut met) = (checks(directory.path()), [0; 3]);
        while let Some(&backend) = checks.ready().first() {
            met[backend] += check_one_batch(&mut checks, backend);
        }
        assert_eq!((met, checks.owed().count(), checks.owed_to_mutants()), ([0, 300, 300], 0, 0));
    }

    #[test]
    fn a_check_that_was_cut_short_is_still_owed_in_the_next_campaign() {
        let directory = tempfile::tempdir().unwrap();
        let mut first = checks(directory.path());
        check_one_batch(&mut first, 1);
        first.take(2).unwrap();
        let owed = [first, checks(directory.path())].map(|checks| checks.owed().count());
        assert_eq!(owed, [600 - BATCH; 2]);
    }
}
