//! Who meets which backend next. Every mutant meets the regular backends. The others are guests, with
//! a share of the time each, which goes to the corpus first and then to spare mutants.

use super::measure::Key;
use super::memory::{Kind, Traits};
use crate::compiler::Backend;
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The guests' share of the time that rounds and visits take together.
const GUEST_SHARE: f64 = 0.25;
/// A regular backend's share. It has only loaded inputs to run, whose mutants it runs anyway.
const REGULAR_SHARE: f64 = 0.01;
/// Seconds that a visit is charged in advance, so that the workers do not all open with one.
const DEPOSIT: f64 = 15.0;
/// A JS or Wasm link costs seconds however small it is.
const LINKED_VISIT: usize = 120;
const VISIT: usize = 40;

/// A sound mutant that was not kept.
#[derive(Debug)]
pub struct Spare {
    pub entry: Entry,
    /// Its parent, if it must behave as that does.
    pub equivalent: Option<Key>,
}

/// Programs of one kind for one backend.
#[derive(Debug)]
pub struct Visit {
    /// An index into the enabled backends.
    pub backend: usize,
    pub kind: Kind,
    pub kept: Vec<Key>,
    pub spares: Vec<Spare>,
}

#[derive(Debug, Default)]
struct Queue {
    keys: Vec<Key>,
    passed_over: usize,
}

/// One backend's account.
#[derive(Debug)]
struct Host {
    platform: Platform,
    is_regular: bool,
    is_variant: bool,
    has_dear_link: bool,
    waiting: BTreeMap<Kind, Queue>,
    /// Waiting, or checked by this or an earlier campaign.
    listed: HashSet<Key>,
    log: PathBuf,
    seconds: f64,
    finds: usize,
}

impl Host {
    fn visit_size(&self) -> usize {
        if self.has_dear_link { LINKED_VISIT } else { VISIT }
    }

    /// A whole code generator has more to show than a flag has. Either earns more by what it finds.
    fn seconds_for_its_weight(&self) -> f64 {
        let weight = if self.is_variant { 1.0 } else { 3.0 };
        self.seconds / weight / (1.0 + self.finds as f64 / 4.0).min(3.0)
    }
}

#[derive(Debug)]
pub struct Visits {
    hosts: Vec<Host>,
    spares: BTreeMap<Kind, VecDeque<Spare>>,
}

impl Visits {
    pub fn open(out: &Path, enabled: &[Backend], regulars: &[Backend]) -> Self {
        let host = |backend: &Backend| {
            let setting = (&backend.name, &backend.flags, &backend.toolchain.fingerprint);
            let name = blake3::hash(format!("{setting:?}").as_bytes());
            let log = out.join(".checked").join(&name.to_hex()[..16]);
            let listed = std::fs::read_to_string(&log).unwrap_or_default();
            Host {
                platform: backend.platform,
                is_regular: regulars.iter().any(|regular| regular.name == backend.name),
                is_variant: backend.is_variant,
                has_dear_link: backend.has_dear_link(),
                waiting: BTreeMap::new(),
                listed: listed.lines().filter_map(|line| line.parse().ok()).collect(),
                log,
                seconds: 0.0,
                finds: 0,
            }
        };
        Self { hosts: enabled.iter().map(host).collect(), spares: BTreeMap::new() }
    }

    /// Queues a corpus entry for each backend that has yet to run it.
    pub fn add_kept(&mut self, key: Key, traits: &Traits, has_met_regulars: bool) {
        for host in self.hosts.iter_mut().filter(|host| traits.platforms.contains(host.platform)) {
            if !(has_met_regulars && host.is_regular) && host.listed.insert(key) {
                host.waiting.entry(traits.kind.clone()).or_default().keys.push(key);
            }
        }
    }

    pub fn add_spare(&mut self, kind: &Kind, spare: Spare) {
        if self.hosts.iter().any(|host| !host.is_regular) {
            let spares = self.spares.entry(kind.clone()).or_default();
            spares.push_front(spare);
            spares.truncate(LINKED_VISIT);
        }
    }

    /// How many runs of a corpus entry on a backend are still to come.
    pub fn backlog(&self) -> usize {
        self.hosts.iter().flat_map(|host| host.waiting.values()).map(|queue| queue.keys.len()).sum()
    }

    /// The next visit, if one is due after rounds have taken so many seconds. Warming a compiler up
    /// is dear, so of several workers the even ones serve JS and the odd ones Wasm.
    pub fn take(&mut self, round_seconds: f64, worker: usize, workers: usize) -> Option<Visit> {
        let seconds_of = |regular: bool| -> f64 {
            self.hosts.iter().filter(|it| it.is_regular == regular).map(|it| it.seconds).sum()
        };
        let guest_seconds = seconds_of(false) + DEPOSIT;
        let total = round_seconds + guest_seconds + seconds_of(true);
        let has_time = |host: &Host| match host.is_regular {
            true => host.seconds + DEPOSIT / 2.0 <= REGULAR_SHARE * total,
            false => guest_seconds <= GUEST_SHARE * total,
        };
        let others_platform = if worker.is_multiple_of(2) { Platform::Wasm } else { Platform::Js };
        let mut due: Vec<usize> = (0..self.hosts.len()).collect();
        due.retain(|&index| {
            let host = &self.hosts[index];
            has_time(host) && (workers == 1 || host.platform != others_platform)
        });
        let weighed = |&index: &usize| self.hosts[index].seconds_for_its_weight();
        due.sort_by(|a, b| weighed(a).total_cmp(&weighed(b)));
        due.into_iter().find_map(|backend| self.gather(backend))
    }

    /// The longest queue goes first, and a short one once it has been passed over often enough.
    fn gather(&mut self, backend: usize) -> Option<Visit> {
        let host = &mut self.hosts[backend];
        let urgency = |(_, queue): &(&Kind, &Queue)| queue.keys.len() * (1 + queue.passed_over);
        let of_corpus = host.waiting.iter().max_by_key(urgency).map(|(kind, _)| kind);
        let is_enough = |(_, spares): &(&Kind, &VecDeque<Spare>)| {
            !host.is_regular && spares.len() >= host.visit_size() / 2
        };
        let of_spares = self.spares.iter().filter(is_enough).max_by_key(|(_, spares)| spares.len());
        let kind = of_corpus.or(of_spares.map(|(kind, _)| kind))?.clone();

        host.waiting.values_mut().for_each(|queue| queue.passed_over += 1);
        let mut keys = host.waiting.remove(&kind).unwrap_or_default().keys;
        // The newest first: mutants are likelier than seeds to show a bug.
        let kept = keys.split_off(keys.len().saturating_sub(host.visit_size()));
        if !keys.is_empty() {
            host.waiting.insert(kind.clone(), Queue { keys, passed_over: 0 });
        }
        let room = if host.is_regular { 0 } else { host.visit_size() - kept.len() };
        let spares = self.spares.entry(kind.clone()).or_default();
        let spares = spares.drain(..room.min(spares.len())).collect();
        host.seconds += DEPOSIT;
        Some(Visit { backend, kind, kept, spares })
    }

    /// Charges a finished visit, and remembers its entries for later campaigns.
    pub fn record(&mut self, visit: &Visit, seconds: f64, finds: usize) -> Result<()> {
        let host = &mut self.hosts[visit.backend];
        host.seconds += seconds - DEPOSIT;
        host.finds += finds;
        let lines: String = visit.kept.iter().map(|key| format!("{key}\n")).collect();
        let append = || {
            std::fs::create_dir_all(host.log.parent().unwrap_or(&host.log))?;
            let mut log = std::fs::File::options().append(true).create(true).open(&host.log)?;
            log.write_all(lines.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", host.log.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Platforms;

    /// The JVM as the regular backend, and JS and a variant of Native as guests.
    fn visits(directory: &Path) -> Visits {
        let host = |platform: Platform| Host {
            platform,
            is_regular: platform == Platform::Jvm,
            is_variant: platform == Platform::Native,
            has_dear_link: platform == Platform::Js,
            waiting: BTreeMap::new(),
            listed: HashSet::new(),
            log: directory.join(platform.name()),
            seconds: 0.0,
            finds: 0,
        };
        let hosts = [Platform::Jvm, Platform::Js, Platform::Native].map(host).into();
        Visits { hosts, spares: BTreeMap::new() }
    }

    #[test]
    fn every_kept_entry_meets_every_guest_within_their_share() {
        let directory = tempfile::tempdir().unwrap();
        let mut visits = visits(directory.path());
        for number in 0..300u32 {
            let kind = Kind { modules: if number == 0 { 2 } else { 1 }, ..Kind::default() };
            let traits = Traits { kind, platforms: Platforms::ALL, ..Traits::default() };
            visits.add_kept(blake3::hash(&number.to_le_bytes()), &traits, true);
        }
        let (mut met, mut visit_seconds, mut round_seconds) = ([0; 3], 0.0, 0.0);
        while visits.backlog() > 0 {
            round_seconds += 10.0;
            while let Some(visit) = visits.take(round_seconds, 0, 1) {
                met[visit.backend] += visit.kept.len();
                visit_seconds += DEPOSIT;
                visits.record(&visit, DEPOSIT, 0).unwrap();
            }
            assert!(visit_seconds <= GUEST_SHARE * (visit_seconds + round_seconds));
        }
        assert_eq!(met, [0, 300, 300]);
        let log = std::fs::read_to_string(directory.path().join("js")).unwrap();
        assert_eq!(log.lines().count(), 300);
    }
}
