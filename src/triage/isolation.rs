//! Splitting a hierarchy that has failed several calls into programs of one call each.

use super::ask::{cost_rank, in_batches};
use crate::compiler::{Backend, Session};
use crate::hierarchy;
use crate::oracle::{Evidence, Subject, Symptom, judge};
use crate::skeleton::Entry;
use anyhow::Result;

/// For each failing program, the calls that fail alone, each with its own symptom. There are none
/// if the program is no hierarchy, or if one of its symptoms is not that of a call.
pub fn isolate(
    session: &mut Session,
    backends: &[Backend],
    failures: &[(&Entry, &[Symptom])],
) -> Result<Vec<Vec<(Entry, Symptom)>>> {
    let mut calls = Vec::new();
    for (index, &(entry, symptoms)) in failures.iter().enumerate() {
        for (order, symptom) in symptoms.iter().enumerate() {
            let Evidence::FailedSelfCheck { thrown: None, detail } = &symptom.evidence else {
                continue;
            };
            let failing = backends.iter().filter(|it| symptom.backends.contains(&it.name));
            let Some(backend) = failing.min_by_key(|it| cost_rank(it)) else { continue };
            calls.extend(
                hierarchy::isolate(entry, detail).into_iter().map(|it| (backend, index, order, it)),
            );
        }
    }
    calls.sort_by_key(|(backend, ..)| &backend.name);
    let mut found = vec![Vec::new(); failures.len()];
    for batch in calls.chunk_by(|a, b| a.0.name == b.0.name) {
        let subjects = Vec::from_iter(batch.iter().map(|(.., entry)| Subject::new(entry)));
        let judgements =
            judge(session, &subjects, in_batches(std::slice::from_ref(batch[0].0), false))?;
        for ((_, index, order, entry), judgement) in batch.iter().zip(judgements) {
            let symptom = judgement.symptoms.into_iter().next();
            found[*index].extend(symptom.map(|it| (*order, (entry.clone(), it))));
        }
    }
    let whole = |(calls, (_, symptoms)): (Vec<(usize, _)>, &(_, &[Symptom]))| {
        let is_split = (0..symptoms.len()).all(|order| calls.iter().any(|it| it.0 == order));
        calls.into_iter().filter(|_| is_split).map(|it| it.1).collect()
    };
    Ok(found.into_iter().zip(failures).map(whole).collect())
}
