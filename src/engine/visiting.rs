//! Carrying out one visit to a backend.

use super::campaign::Campaign;
use super::measure::Key;
use super::sightings::submit_symptoms;
use super::visits::Visit;
use crate::compiler::{Backend, Compilation, Ending, Outcome, Request, Session, Stage};
use crate::oracle::{Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Program};
use anyhow::Result;

struct Visitor<'a> {
    entry: &'a Entry,
    /// Its name in the corpus.
    key: Option<&'a Key>,
    equivalent: Option<Key>,
    outcomes: Vec<(String, Outcome)>,
}

/// Gives the number of programs that may show a new bug.
pub fn pay(campaign: &Campaign, session: &mut Session, visit: &Visit) -> Result<usize> {
    let (memory, backend) = (&campaign.measurer.memory, &campaign.backends.enabled[visit.backend]);
    let kept: Vec<(&Key, Entry)> =
        visit.kept.iter().filter_map(|key| Some((key, memory.recall_entry(key)?))).collect();
    let kept = kept.iter().map(|(key, entry)| (entry, Some(*key), None));
    let spares = visit.spares.iter().map(|spare| (&spare.entry, None, spare.equivalent));
    let mut visitors: Vec<Visitor> = (kept.chain(spares))
        .filter(|(entry, ..)| entry.program.platforms().contains(backend.platform))
        .map(|(entry, key, equivalent)| Visitor { entry, key, equivalent, outcomes: vec![] })
        .collect();

    let mut witnesses: Vec<&Backend> = campaign.regulars.iter().collect();
    witnesses.retain(|regular| regular.name != backend.name);
    let tracing = if visit.kind.checks_itself {
        visitors = failing(session, backend, visitors)?;
        Tracing::Off
    } else {
        // One trace to compare with is enough, and the JVM's is the cheapest.
        witnesses.sort_by_key(|regular| regular.platform != Platform::Jvm);
        witnesses.truncate(1);
        Tracing::On
    };
    witnesses.push(backend);
    let is_wanted = |enabled: &&Backend| witnesses.iter().any(|it| it.name == enabled.name);
    let backends: Vec<Backend> =
        campaign.backends.enabled.iter().filter(is_wanted).cloned().collect();

    let parent_of = |visitor: &Visitor| {
        memory.recall_entry(&visitor.equivalent.filter(|_| visit.kind.checks_itself)?)
    };
    let equivalents: Vec<Option<Entry>> = visitors.iter().map(parent_of).collect();
    let subjects: Vec<Subject> = (visitors.iter().zip(&equivalents))
        .map(|(visitor, equivalent)| Subject {
            entry: visitor.entry,
            known_outcomes: visitor.outcomes.clone(),
            equivalent: equivalent.as_ref(),
        })
        .collect();
    let plan = Plan { backends: &backends, tracing, pristine: false };
    let judgements = judge(session, &subjects, plan)?;
    let mut finds = 0;
    for ((visitor, subject), judgement) in visitors.iter().zip(&subjects).zip(&judgements) {
        finds += usize::from(submit_symptoms(&campaign.triage, session, subject, judgement)?);
        if let Some(key) = visitor.key.filter(|_| !judgement.symptoms.is_empty()) {
            campaign.state().parents.retire(key);
        }
    }
    Ok(finds)
}

/// A program that returns `OK` needs no second opinion.
fn failing<'a>(
    session: &mut Session,
    backend: &Backend,
    visitors: Vec<Visitor<'a>>,
) -> Result<Vec<Visitor<'a>>> {
    let programs: Vec<&Program> = visitors.iter().map(|visitor| &visitor.entry.program).collect();
    let outcomes = session.compile(backend, &programs, Request::to(Stage::Run))?;
    let passes = |outcome: &Outcome| match &outcome.run {
        Some(run) => run.ending == Ending::Returned(Some("OK".into())),
        None => outcome.compilation == Compilation::Accepted,
    };
    let failed = visitors.into_iter().zip(outcomes).filter(|(_, outcome)| !passes(outcome));
    let with_outcome =
        |(visitor, outcome)| Visitor { outcomes: vec![(backend.name.clone(), outcome)], ..visitor };
    Ok(failed.map(with_outcome).collect())
}
