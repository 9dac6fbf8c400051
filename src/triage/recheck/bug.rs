//! Looking for a bug in one program on a compiler.

use super::confirm::needs_witness;
use super::presence::{Presence, Search, with_retry};
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Subject, Symptom};
use crate::skeleton::Entry;
use crate::triage::ask::{
    alone, as_shown, cheapest, compile_one, cost_rank, judge_one, named, typed,
};
use crate::triage::store::Record;
use crate::triage::symptom::{Failure, signature};
use anyhow::Result;

/// What is looked for, and where.
#[derive(Debug, Clone)]
pub struct Bug {
    failures: Vec<Failure>,
    pub backends: Vec<String>,
    pub witnesses: Vec<String>,
    traced: bool,
    /// It shows only beside a second run, whatever `box()` returns.
    is_difference: bool,
}

impl Bug {
    pub fn of_symptom(symptom: &Symptom) -> Self {
        let Symptom { backends, witnesses, traced, evidence } = symptom.clone();
        let is_difference = matches!(evidence, Evidence::Difference(_));
        Self {
            failures: vec![signature(symptom).failure],
            backends,
            witnesses,
            traced,
            is_difference,
        }
    }

    /// On its cheapest backend, and with one witness if it needs one.
    pub fn on_fewest_backends(symptom: &Symptom, backends: &Backends) -> Self {
        let Some(failing) = cheapest(backends, &symptom.backends) else {
            return Self::of_symptom(symptom);
        };
        let witness =
            cheapest(backends, &symptom.witnesses).filter(|_| needs_witness(symptom, failing));
        Self {
            backends: vec![failing.name.clone()],
            witnesses: Vec::from_iter(witness.map(|witness| witness.name.clone())),
            ..Self::of_symptom(symptom)
        }
    }

    pub fn of_record(record: &Record) -> Self {
        Self {
            failures: record.signatures().map(|it| it.failure.clone()).collect(),
            backends: record.backends.clone(),
            witnesses: record.witnesses.clone(),
            traced: record.traced,
            is_difference: record.difference.is_some(),
        }
    }

    pub fn is_shown_by(&self, symptom: &Symptom) -> bool {
        self.failures.contains(&signature(symptom).failure)
    }

    /// Its failing backends, and a witness unless it is a crash.
    pub fn backends_among(&self, backends: &Backends) -> Vec<Backend> {
        let mut asked = Vec::from_iter(named(backends, &self.backends).into_iter().cloned());
        asked.extend(self.witness(backends).filter(|_| !asked.is_empty()).cloned());
        asked
    }

    fn witness<'a>(&self, backends: &'a Backends) -> Option<&'a Backend> {
        if self.witnesses.is_empty() || self.failures.iter().all(Failure::is_shared) {
            return None;
        }
        let others = backends.enabled.iter().filter(|other| !self.backends.contains(&other.name));
        cheapest(backends, &self.witnesses).or(others.min_by_key(|other| cost_rank(other)))
    }

    /// Judges the program alone on the stock compiler. The bug is absent only if each of its
    /// enabled backends is seen to get the program right.
    pub fn look_for(
        &self,
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
    ) -> Result<Presence> {
        Ok(self.presence(self.search(session, backends, &Subject::new(entry))?))
    }

    pub(super) fn presence(&self, search: Search) -> Presence {
        match search {
            Ok(symptom) if self.is_shown_by(&symptom) => Presence::Present,
            // An older release may lack the syntax, which says nothing of this bug.
            Ok(Symptom { evidence: Evidence::FalseError(error), .. }) => {
                Presence::Rejected(error.to_string())
            }
            Ok(other) => Presence::Changed(signature(&other).to_string()),
            Err(presence) => presence,
        }
    }

    /// The bug's symptom, or else another.
    pub(super) fn search(
        &self,
        session: &mut Session,
        backends: &Backends,
        subject: &Subject,
    ) -> Result<Search> {
        let platforms = subject.entry.program.platforms();
        let is_for = |backend: &&Backend| platforms.contains(backend.platform);
        let witness = self.witness(backends).filter(is_for);
        let mut failing = named(backends, &self.backends);
        failing.retain(is_for);
        failing.sort_by_key(|backend| cost_rank(backend));
        let mut searches = Vec::new();
        for backend in failing {
            match with_retry(|| self.search_on(session, backend, witness, subject))? {
                Ok(symptom) if self.is_shown_by(&symptom) => return Ok(Ok(symptom)),
                search => searches.push(search),
            }
        }
        let untried = format!("it has no backend {}", self.backends.join(" or "));
        let worst = searches.into_iter().min_by_key(|search| self.presence(search.clone()));
        Ok(worst.unwrap_or(Err(Presence::Untried(untried))))
    }

    /// One backend at a time, so that no other's good outcome can stand in for its missing one.
    fn search_on(
        &self,
        session: &mut Session,
        failing: &Backend,
        witness: Option<&Backend>,
        subject: &Subject,
    ) -> Result<Search> {
        let is_in_compiling = self.failures.iter().all(Failure::shows_in_compiling);
        let entry =
            if is_in_compiling { subject.entry } else { &typed(session, failing, subject.entry)? };
        let subject = &Subject { entry, ..subject.clone() };
        let asked = Vec::from_iter(std::iter::once(failing).chain(witness).cloned());
        let judgement = judge_one(session, subject, alone(&asked, self.traced))?;
        // Of two backends that differ, either may be blamed.
        let own = judgement.symptoms.iter().filter(|seen| {
            seen.backends.contains(&failing.name)
                || matches!(seen.evidence, Evidence::Difference(_))
        });
        if let Some(symptom) = own.min_by_key(|seen| !self.is_shown_by(seen)) {
            return Ok(Ok(symptom.clone()));
        }
        let program = &subject.entry.program;
        if is_in_compiling {
            let program = &as_shown(session, program, self.traced)?;
            let request = Request { pristine: true, ..Request::to(Stage::Compile) };
            let outcome = compile_one(session, failing, program, request)?;
            return Ok(Err(Presence::after_compile(&outcome.compilation)));
        }
        let needs_witness =
            !self.witnesses.is_empty() && (self.is_difference || !entry.expectation().returns_ok);
        let needed = if needs_witness { &asked[..] } else { &asked[..1] };
        Ok(Err(match needed.iter().find_map(|backend| backend.cannot_run.clone()) {
            Some(reason) => Presence::Untried(reason),
            None if needs_witness && witness.is_none() => {
                Presence::Untried("it has no second backend to compare with".into())
            }
            None => {
                Presence::after_run(&judgement, &Vec::from_iter(needed.iter().map(|it| &*it.name)))
            }
        }))
    }
}
