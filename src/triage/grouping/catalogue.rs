//! Bugs that were found before this campaign: the built-in trophies, and a team's own findings.

use super::cause::{are_shapes_alike, have_one_cause, mechanism};
use super::features::Features;
use super::index::{Index, is_proof};
use crate::call;
use crate::config::Config;
use crate::hierarchy;
use crate::routine;
use crate::skeleton::Entry;
use crate::syntax::Platform;
use crate::toolchain::{Toolchain, Version};
use crate::triage::store::{
    Finding, Mark, RECORD, REDUCED, Record, Store, read_entry, read_record,
};
use crate::triage::tuning::{LINES_TO_NAME_EARLY, SIMILARITY_TO_A_TROPHY};
use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use std::collections::{BTreeMap, BTreeSet};

static TROPHIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/trophies/findings");

/// An entry's id is its name. It matches nothing until the compiler is known to have its bug.
#[derive(Default)]
pub struct Catalogue {
    pub index: Index,
    pub programs: BTreeMap<String, Entry>,
}

impl Catalogue {
    /// Of two entries with one name, the team's own counts.
    pub fn load(config: &Config) -> Result<Self> {
        let mut catalogue = Self::default();
        for folder in TROPHIES.dirs().filter(|_| config.trophies) {
            let read = |name| folder.get_file(folder.path().join(name)).map(|it| it.contents());
            let record = read_record(read(RECORD).context("a trophy has no record")?)?;
            let program = Entry::from_bytes(read(REDUCED).context("a trophy has no program")?)?;
            catalogue.add(&folder.path().to_string_lossy(), record, program);
        }
        for directory in &config.catalogues {
            ensure!(directory.is_dir(), "there is no catalogue {}", directory.display());
            let is_campaign = directory.join("findings").is_dir();
            let store = if is_campaign { Store::of(directory) } else { Store::at(directory) };
            for mut finding in store.findings()? {
                if let Mark::Filed { ticket } = finding.mark() {
                    finding.record.ticket = Some(ticket.clone());
                }
                match read_entry(&finding.smallest_file()) {
                    Ok(program) => catalogue.add(&finding.id, finding.record, program),
                    Err(error) => eprintln!("tce: {error:#}"),
                }
            }
        }
        Ok(catalogue)
    }

    fn add(&mut self, name: &str, record: Record, program: Entry) {
        let record = Record { dormant: false, ..record };
        let finding = Finding { id: name.into(), record, ..Finding::default() };
        self.index.findings.insert(name.into(), finding);
        self.programs.insert(name.into(), program);
    }

    /// The entry that there is evidence for. `features` are those of the sighting's smallest program.
    pub fn identify(&self, record: &Record, features: &Features) -> Option<&Finding> {
        let index = &self.index;
        // An entry also knows the seeds that show it, which spares each campaign their reduction.
        let is_its_program = |entry: &&Finding| {
            let failure = &record.signature.failure;
            features.trigger(failure).is_some_and(|own| {
                Some(own) == index.features[&entry.id].trigger(failure)
                    || entry.record.triggers.contains(own)
            })
        };
        let proved = (index.with_stack(&record.signature, features))
            .or_else(|| index.peers(record).find(is_its_program))
            .or_else(|| index.open().find(|entry| have_one_cause(&entry.record, record)));
        if proved.is_some() {
            return proved;
        }
        let has_essence = |it: &&Finding| features.has_essence_of(&it.record);
        let is_explained = record.explanation.trigger.is_some();
        let is_small = record.reduced || is_explained && features.lines <= LINES_TO_NAME_EARLY;
        let similarity = |entry: &Finding| features.similarity(&index.features[&entry.id]);
        let is_it = |entry: &&Finding| {
            let own = &entry.record;
            let has_its_cause =
                record.explanation.cause.as_ref().is_some_and(|it| own.causes.contains(it));
            let is_alike = own.reduced && similarity(entry) >= SIMILARITY_TO_A_TROPHY;
            match (record.is_modelled() || own.is_modelled(), own.essence.is_empty()) {
                (true, _) if own.is_modelled() => has_its_cause || has_shape_of(own, record),
                (true, true) => false,
                (false, true) => has_its_cause && !record.reduced || is_small && is_alike,
                (true, false) => {
                    record.reduced && (is_alike || record.signature.failure.shows_in_compiling())
                }
                (false, false) => has_its_cause || is_small,
            }
        };
        let fitting = index.peers(record).filter(has_essence).filter(is_it);
        fitting.max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
    }

    /// The entry that a mutant probably shows, going by the steps that it has and not by those it needs.
    pub fn guess(&self, record: &Record) -> Option<&Finding> {
        self.index.with_cause_among_steps(record)
    }

    /// Gives a sighting the name and what else is known of its entry, or takes them away.
    pub fn name(&self, record: &mut Record, features: &Features) {
        let entry = self.identify(record, features);
        record.trophy = entry.map(|entry| entry.id.clone());
        record.ticket = entry.and_then(|entry| entry.record.ticket.clone());
        record.essence = entry.map(|entry| entry.record.essence.clone()).unwrap_or_default();
        // They are wider than one hierarchy's own, so later sightings need no reduction.
        let modelled = entry.filter(|_| record.is_modelled());
        record.causes.extend(modelled.into_iter().flat_map(|it| it.record.causes.clone()));
    }

    /// For a finding that was stored without a catalogue, the entry with its build and its whole signature.
    pub fn with_whole_signature(&self, record: &Record) -> Option<&Finding> {
        let is_telling = is_proof(&record.signature) || record.signature.constructs.is_some();
        self.index.findings.values().filter(|_| is_telling && record.seen_at == 0).find(|entry| {
            is_seen_in(&entry.record, &record.build)
                && entry.record.signatures().any(|it| *it == record.signature)
        })
    }

    /// The sets of steps to avoid, since they lead to entries which this compiler has.
    pub fn causes(&self, toolchain: &Toolchain) -> impl Iterator<Item = &BTreeSet<String>> {
        let is_present = |entry: &&Finding| match self.index.features.contains_key(&entry.id) {
            true => !entry.record.dormant,
            false => is_surely_in(&entry.record, toolchain),
        };
        // What only a variant gets wrong is still worth trying on the default backends.
        let is_default = |name: &String| Platform::ALL.iter().any(|it| it.name() == name);
        let is_costly = move |entry: &&Finding| entry.record.backends.iter().any(is_default);
        let entries = self.index.findings.values().filter(is_present).filter(is_costly);
        entries.flat_map(|entry| &entry.record.causes)
    }
}

/// For a sighting that fails as the entry does.
fn has_shape_of(entry: &Record, sighting: &Record) -> bool {
    let Some((own, other)) = entry.shape().zip(sighting.shape()) else { return false };
    let is_needed = |cause: &BTreeSet<String>| {
        cause.len() > 1
            && cause.iter().all(|word| {
                [hierarchy::SOURCE, routine::SOURCE, call::SOURCE].contains(&&**word)
                    || other.contains(word)
            })
    };
    are_shapes_alike(own, other)
        || mechanism(own) == mechanism(other) && entry.causes.iter().any(is_needed)
}

fn is_seen_in(record: &Record, build: &str) -> bool {
    let mut releases = record.assessment.releases.iter();
    record.build == build || releases.any(|it| it.build == build && it.result == "present")
}

/// A release never changes, but a build in a directory may keep its version while it does.
pub fn is_surely_in(record: &Record, toolchain: &Toolchain) -> bool {
    Version::parse(&toolchain.spec).is_some() && is_seen_in(record, &toolchain.build)
}
