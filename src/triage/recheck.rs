//! Looking for a bug on a compiler.

use super::confirm::{cheapest, cost_rank, typed};
use super::describe::{fails_alike, summary};
use super::signature::telling_backends;
use super::store::EQUIVALENT;
use super::trial::compile_one;
use super::{Finding, Presence, Record, Signature, confirm, read_entry, signature};
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Plan, Subject, Symptom, Tracing, judge, trace};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::{Context, Result};

/// What is looked for, and where.
#[derive(Debug, Clone)]
pub struct Bug {
    signatures: Vec<Signature>,
    pub backends: Vec<String>,
    pub witnesses: Vec<String>,
    traced: bool,
    /// It shows only beside a second run, whatever `box()` returns.
    is_difference: bool,
}

/// A program's symptom, or else why it has none.
type Search = Result<Symptom, Presence>;

/// A compiler that was killed once says nothing of the program.
fn with_retry(mut search: impl FnMut() -> Result<Search>) -> Result<Search> {
    match search()? {
        Err(Presence::Unknown(_) | Presence::Untried(_)) => search(),
        found => Ok(found),
    }
}

/// The first symptom of a program that is confirmed.
pub fn first_finding(session: &mut Session, backends: &Backends, entry: &Entry) -> Result<Search> {
    let subject = Subject::new(entry);
    // Most bugs show on a few default backends, and asking them all costs as much as a reduction.
    let defaults: Vec<Backend> =
        backends.enabled.iter().filter(|b| !b.is_variant).cloned().collect();
    let quick: Vec<Backend> =
        defaults.iter().filter(|b| b.platform <= Platform::Jvm).cloned().collect();
    for (asked, wants_crash) in [(quick, true), (defaults, false)] {
        let is_final = |symptom: &Symptom| match symptom.evidence {
            Evidence::Crash(_) => true,
            Evidence::FailedSelfCheck { .. } | Evidence::BadOutput { .. } => {
                !wants_crash && asked.len() > 1
            }
            _ => false,
        };
        if asked.is_empty() || asked.len() == backends.enabled.len() {
            continue;
        }
        let plan = Plan { backends: &asked, tracing: Tracing::Off, pristine: false };
        let judged = judge(session, std::slice::from_ref(&subject), plan)?;
        if let Some(symptom) = judged.iter().find_map(|judged| judged.symptoms.first())
            && is_final(symptom)
            && let Some(confirmed) = confirm(session, backends, &subject, symptom)?
        {
            return Ok(Ok(confirmed));
        }
    }
    with_retry(|| search_everywhere(session, backends, &subject))
}

fn search_everywhere(
    session: &mut Session,
    backends: &Backends,
    subject: &Subject,
) -> Result<Search> {
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Both, pristine: false };
    let judged = judge(session, std::slice::from_ref(subject), plan)?.pop();
    let judgement = judged.context("the oracle gave no judgement")?;
    for symptom in &judgement.symptoms {
        if let Some(confirmed) = confirm(session, backends, subject, symptom)? {
            return Ok(Ok(confirmed));
        }
    }
    if let Some(symptom) = judgement.symptoms.first() {
        return Ok(Err(Presence::Unknown(format!("this did not repeat alone: {symptom}"))));
    }
    let program = &subject.entry.program;
    let own = || backends.enabled.iter().filter(|it| program.platforms().contains(it.platform));
    let running = Vec::from_iter(own().filter(|it| it.cannot_run.is_none()).map(|it| &*it.name));
    let presence = Presence::after_run(&judgement, &running);
    let Presence::Unknown(reason) = presence else { return Ok(Err(presence)) };
    // A program that compiles everywhere, but gives nothing to judge, is no fault of the set-up.
    for backend in own().filter(|it| !judgement.ran.contains(&it.name)) {
        let compiled = compile_one(session, backend, program, Stage::Compile)?.compilation;
        if let lost @ Presence::Unknown(_) = Presence::after_compile(&compiled) {
            return Ok(Err(lost));
        }
    }
    Ok(Err(Presence::Untried(reason)))
}

impl Bug {
    pub fn of_symptom(symptom: &Symptom) -> Self {
        let Symptom { backends, witnesses, traced, evidence } = symptom.clone();
        let is_difference = matches!(evidence, Evidence::Difference(_));
        Self { signatures: vec![signature(symptom)], backends, witnesses, traced, is_difference }
    }

    pub fn of_record(record: &Record) -> Self {
        Self {
            signatures: record.signatures().collect(),
            backends: record.backends.clone(),
            witnesses: record.witnesses.clone(),
            traced: record.traced,
            is_difference: record.difference.is_some(),
        }
    }

    pub(super) fn is_shown_by(&self, symptom: &Symptom) -> bool {
        self.signatures.iter().any(|known| known.is_same_kind(&signature(symptom)))
    }

    /// Its failing backends, and a witness unless it is a crash.
    pub(super) fn backends_among(&self, backends: &Backends) -> Vec<Backend> {
        let failing = backends.enabled.iter().filter(|it| self.backends.contains(&it.name));
        let mut asked = Vec::from_iter(failing.cloned());
        asked.extend(self.witness(backends).filter(|_| !asked.is_empty()).cloned());
        asked
    }

    fn witness<'a>(&self, backends: &'a Backends) -> Option<&'a Backend> {
        if self.witnesses.is_empty() || self.signatures.iter().all(Signature::is_crash) {
            return None;
        }
        let others = backends.enabled.iter().filter(|other| !self.backends.contains(&other.name));
        cheapest(backends, &self.witnesses).or(others.min_by_key(|other| cost_rank(other)))
    }

    pub(super) fn tracing(&self) -> Tracing {
        if self.traced { Tracing::On } else { Tracing::Off }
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

    fn presence(&self, search: Search) -> Presence {
        match search {
            Ok(symptom) if self.is_shown_by(&symptom) => Presence::Present,
            Ok(other) => Presence::Changed(signature(&other).to_string()),
            Err(presence) => presence,
        }
    }

    /// The bug's symptom, or else another.
    fn search(
        &self,
        session: &mut Session,
        backends: &Backends,
        subject: &Subject,
    ) -> Result<Search> {
        let platforms = subject.entry.program.platforms();
        let is_for = |backend: &&Backend| platforms.contains(backend.platform);
        let witness = self.witness(backends).filter(is_for);
        let mut failing = Vec::from_iter(backends.enabled.iter().filter(is_for));
        failing.retain(|backend| self.backends.contains(&backend.name));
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
        let is_in_compiling = self.signatures.iter().all(Signature::shows_in_compiling);
        let entry =
            if is_in_compiling { subject.entry } else { &typed(session, failing, subject.entry)? };
        let subject = &Subject { entry, ..subject.clone() };
        let asked = Vec::from_iter(std::iter::once(failing).chain(witness).cloned());
        let plan = Plan { backends: &asked, tracing: self.tracing(), pristine: true };
        let judged = judge(session, std::slice::from_ref(subject), plan)?.pop();
        let judgement = judged.context("the oracle gave no judgement")?;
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
            let traced = self.traced.then(|| trace(program)).flatten();
            let program = traced.as_ref().map_or(program, |traced| &traced.program);
            let request = Request { pristine: true, ..Request::to(Stage::Compile) };
            let outcome = session.compile(failing, &[program], request)?.pop();
            let outcome = outcome.context("the compiler gave no outcome")?;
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

impl Finding {
    /// Whether the compiler has this bug. It is absent only if every stored program passes on every
    /// backend that had it. To reject invalid code is to have fixed a crash on it.
    pub fn recheck(&self, session: &mut Session, backends: &Backends) -> Result<Presence> {
        let bug = Bug::of_record(&self.record);
        Ok(bug.presence(self.search(session, backends, &bug)?.map(|(_, symptom)| symptom)))
    }

    /// Whether `baseline` fails as `backends` do on this finding's smallest failing program.
    pub fn recheck_on_baseline(
        &self,
        session: &mut Session,
        backends: &Backends,
        baseline: &Backends,
    ) -> Result<Presence> {
        let (entry, symptom) =
            match self.search(session, backends, &Bug::of_record(&self.record))? {
                Ok(failure) => failure,
                Err(_) => {
                    return Ok(Presence::Unknown("no failure repeated to compare with".into()));
                }
            };
        let bug = Bug::of_symptom(&symptom);
        Ok(match bug.search(session, baseline, &Subject::new(&entry))? {
            Ok(there)
                if bug.is_shown_by(&there) && !fails_alike(&symptom.evidence, &there.evidence) =>
            {
                Presence::Changed(summary(&there))
            }
            search => bug.presence(search),
        })
    }

    /// The first stored program that shows the bug, or else one that fails in another way.
    fn search(
        &self,
        session: &mut Session,
        backends: &Backends,
        bug: &Bug,
    ) -> Result<Result<(Entry, Symptom), Presence>> {
        let is_enabled = |name: &String| backends.enabled.iter().any(|it| it.name == *name);
        let mut best =
            Err(match telling_backends(&bug.backends).iter().find(|it| !is_enabled(it)) {
                Some(name) => Presence::Untried(format!("it has no backend {name}")),
                None => Presence::Absent,
            });
        for file in self.program_files() {
            let is_original = file == self.original_file();
            let equivalent =
                read_entry(&self.directory.join(EQUIVALENT)).ok().filter(|_| is_original);
            let found = match read_entry(&file) {
                Ok(entry) => {
                    let subject =
                        Subject { equivalent: equivalent.as_ref(), ..Subject::new(&entry) };
                    bug.search(session, backends, &subject)?.map(|symptom| (entry.clone(), symptom))
                }
                Err(error) => Err(Presence::Unknown(format!("{error:#}"))),
            };
            best = match (best, found) {
                (_, Ok(failure)) if bug.is_shown_by(&failure.1) => return Ok(Ok(failure)),
                (Ok(failure), _) | (_, Ok(failure)) => Ok(failure),
                (best, Err(Presence::Rejected(_))) if self.record.on_invalid_code => best,
                (Err(one), Err(other)) => Err(one.min(other)),
            };
        }
        Ok(best)
    }
}
