//! The stage that runs corpus entries and spare mutants on a backend that they have yet to meet.

use super::assess::Assessor;
use super::tools::Tools;
use crate::compiler::{Backend, Outcome, Request, Stage};
use crate::config::Treatment;
use crate::engine::coverage::{Key, passes};
use crate::engine::schedule::checks::CheckBatch;
use crate::oracle::{Evidence, Subject, Symptom, Tracing};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use crate::triage::signature;
use anyhow::Result;

pub struct Checked {
    pub backend: usize,
    /// The corpus entries of the batch, and those of them that should have no more mutants.
    pub entries: Vec<Key>,
    pub unfit: Vec<Key>,
    /// How many programs ran, spare mutants included.
    pub programs: usize,
}

struct Item {
    entry: Entry,
    /// Its name in the corpus.
    key: Option<Key>,
    parent: Option<Key>,
    outcomes: Vec<(String, Outcome)>,
}

pub fn check(batch: CheckBatch, tools: &Tools, assessor: &mut Assessor) -> Result<Checked> {
    let (cache, backend) = (&tools.profiler.cache, &tools.backends.enabled[batch.backend]);
    let kept = batch
        .kept
        .iter()
        .filter_map(|&(key, parent)| Some((cache.entry(&key)?, Some(key), parent)));
    let spares = batch.spares.into_iter().map(|(entry, parent)| (entry, None, parent));
    let mut items: Vec<Item> = (kept.chain(spares))
        .filter(|(entry, ..)| entry.program.platforms().contains(backend.platform))
        .filter(|(entry, ..)| !tools.repeats.is_foregone(&backend.name, &entry.lineage))
        .map(|(entry, key, parent)| Item { entry, key, parent, outcomes: vec![] })
        .collect();
    // Only the first few sightings of an oracle's bug are kept, and small ones reduce sooner.
    items.sort_by_key(|item| item.entry.program.text().len());
    let programs = items.len();

    let reflects = backend.treatment == Treatment::Reflect;
    let mut references = Vec::from_iter(tools.primary.iter().filter(|it| it.name != backend.name));
    let tracing = if batch.returns_ok || reflects {
        let programs = Vec::from_iter(items.iter().map(|item| &item.entry.program));
        let outcomes = assessor.session.compile(backend, &programs, Request::to(Stage::Run))?;
        for (item, outcome) in items.iter_mut().zip(outcomes) {
            item.outcomes.push((backend.name.clone(), outcome));
        }
        items.retain(|item| match &item.outcomes[0].1 {
            outcome if reflects => outcome.reflection.as_ref().is_some_and(|it| !it.is_empty()),
            outcome => !passes(outcome),
        });
        Tracing::Off
    } else {
        // One trace to compare with is enough, and the JVM's is the cheapest.
        references.sort_by_key(|reference| reference.platform != Platform::Jvm);
        references.truncate(1);
        Tracing::On
    };
    if backend.is_oracle() {
        // The platform's default tells the oracle's bugs from its own, and the JVM is a cheap witness.
        let is_needed = |it: &&Backend| {
            !it.is_variant && [Platform::Jvm, backend.platform].contains(&it.platform)
        };
        references =
            tools.backends.enabled.iter().filter(|it| !reflects && is_needed(it)).collect();
    }
    references.push(backend);
    let backends = tools.backends_where(|it| references.iter().any(|own| own.name == it.name));

    let parent_of = |item: &Item| cache.entry(&item.parent.filter(|_| batch.returns_ok)?);
    let parents: Vec<Option<Entry>> = items.iter().map(parent_of).collect();
    let subjects = items.iter().zip(&parents).map(|(item, parent)| Subject {
        entry: &item.entry,
        known_outcomes: item.outcomes.clone(),
        equivalent: parent.as_ref(),
    });
    let is_wanted = |subject: &Subject, symptom: &Symptom| {
        if !backend.is_oracle() {
            return true;
        } else if !reflects {
            tools.repeats.note_failure(&backend.name, &subject.entry.lineage);
        } else if !matches!(symptom.evidence, Evidence::Reflection(_)) {
            // Its code is the JVM's, where any other failure shows and gets its right name.
            return false;
        }
        // What other backends show too is found there.
        symptom.backends == [backend.name.as_str()] && tools.repeats.admit(signature(symptom))
    };
    let assessments =
        assessor.assess_where(&Vec::from_iter(subjects), &backends, tracing, is_wanted)?;
    // An oracle's bug does not show on the other backends, so the entry stays a parent for them.
    let unfit = items
        .iter()
        .zip(&assessments)
        .filter(|(_, found)| found.is_unfit_parent() && !backend.is_oracle());
    Ok(Checked {
        backend: batch.backend,
        entries: batch.kept.iter().map(|&(key, _)| key).collect(),
        unfit: unfit.filter_map(|(item, _)| item.key).collect(),
        programs,
    })
}
