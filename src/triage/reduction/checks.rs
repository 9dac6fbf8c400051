//! What is asked of a reduction's result alone, because asking it of every candidate costs too much.

use super::{Phase, Reduction};
use crate::compiler::{Backends, Request, Session, Stage};
use crate::oracle::{Plan, Subject, Tracing, Verdict, judge};
use crate::skeleton::Entry;
use crate::syntax::Program;
use crate::triage::confirm::cost_rank;
use crate::triage::outline::Outline;
use crate::triage::shrink::{Goal, NOT_SELF_CHECKING};
use crate::triage::trial::{compile_one, is_valid};
use crate::triage::{confirm, signature};
use anyhow::Result;
use std::collections::BTreeSet;

impl Reduction {
    pub(super) fn check(&mut self, session: &mut Session, backends: &Backends) -> Result<()> {
        if self.restore_signature(session, backends)? || self.restore_validity(session, backends)? {
            let goal = match self.trial.ignores_meaning() {
                true => Goal::Compile,
                false if self.trial.witness.is_some() => Goal::Run,
                false => Goal::KeepMeaning,
            };
            return self.start_shrinking(self.best().0.clone(), vec![], goal);
        }
        if let Some(program) = self.with_self_check(session, backends)? {
            self.history.push((program, self.best().1.clone()));
        }
        // A batch moves each program to a package of its own, which can itself cause or hide a bug.
        let mut back = 1;
        let is_confirmed = loop {
            let (program, symptom) = self.best();
            let entry = Entry::untyped(program.clone());
            let confirmed = confirm(session, backends, &Subject::new(&entry), symptom)?;
            if let Some(confirmed) = confirmed.filter(|new| signature(new) == signature(symptom)) {
                self.history.push((entry.program, confirmed));
                break true;
            } else if self.history.len() == 1 {
                break false;
            }
            self.history.truncate(self.history.len().saturating_sub(back).max(1));
            back *= 2;
        };
        self.phase = Phase::Finished { is_confirmed };
        Ok(())
    }

    /// The signature names every failing backend, but candidates are tried on one. If the others no
    /// longer agree, goes back to the last program on which they do and asks them from then on.
    fn restore_signature(&mut self, session: &mut Session, backends: &Backends) -> Result<bool> {
        let symptom = &self.history[0].1;
        let own: Vec<&String> =
            self.trial.witness.iter().chain([&self.trial.failing]).map(|b| &b.name).collect();
        let is_named = |name| symptom.backends.contains(name) || symptom.witnesses.contains(name);
        let jury = backends
            .enabled
            .iter()
            .filter(|b| own.contains(&&b.name) || (!b.is_variant && is_named(&b.name)));
        let jury: Vec<_> = jury.cloned().collect();
        if !std::mem::take(&mut self.keeps_backends)
            || signature(symptom).is_crash()
            || jury.len() == own.len()
        {
            return Ok(false);
        }
        self.trial.jury = jury;
        if self.trial.run(session, &[self.best().0], false)?.iter().all(Result::is_ok) {
            return Ok(false);
        }
        let programs: Vec<&Program> = self.history.iter().map(|(program, _)| program).collect();
        let Some(last) = self.trial.run(session, &programs, false)?.iter().rposition(Result::is_ok)
        else {
            self.trial.jury.clear();
            return Ok(false);
        };
        self.history.truncate(last + 1);
        Ok(true)
    }

    /// If a platform that accepts the original rejects the best program, goes back to the last one
    /// that it accepts and makes it a guard. That is rare, so it is not asked of every candidate.
    fn restore_validity(&mut self, session: &mut Session, backends: &Backends) -> Result<bool> {
        let used = self
            .trial
            .guards
            .iter()
            .chain(&self.trial.jury)
            .chain(&self.trial.witness)
            .chain([&self.trial.failing]);
        let mut asked: BTreeSet<_> = used.map(|backend| backend.platform).collect();
        let platforms = self.history[0].0.platforms();
        for backend in backends
            .enabled
            .iter()
            .filter(|b| platforms.contains(b.platform) && asked.insert(b.platform))
        {
            if self.history.len() == 1
                || self.lacks_a_judge_of_validity()
                || is_valid(&compile_one(session, backend, self.best().0, Stage::Check)?)
                || !is_valid(&compile_one(session, backend, &self.history[0].0, Stage::Check)?)
            {
                continue;
            }
            let programs: Vec<&Program> = self.history.iter().map(|(program, _)| program).collect();
            let outcomes = session.compile(backend, &programs, Request::to(Stage::Check))?;
            self.history.truncate(outcomes.iter().rposition(is_valid).unwrap_or_default() + 1);
            self.trial.guards.push(backend.clone());
            return Ok(true);
        }
        Ok(false)
    }

    /// The best program without the mark that clears its self-check, if a witness passes that check.
    fn with_self_check(
        &self,
        session: &mut Session,
        backends: &Backends,
    ) -> Result<Option<Program>> {
        let (program, symptom) = self.best();
        let others = backends.enabled.iter().filter(|other| {
            !symptom.backends.contains(&other.name)
                && program.platforms().contains(other.platform)
                && (symptom.witnesses.contains(&other.name) || !other.is_variant)
        });
        let has_box = Outline::new(program).top_level_function("box").is_some();
        let witness = others.min_by_key(|other| cost_rank(other));
        let Some(witness) = witness.filter(|_| has_box && !program.expectation().returns_ok) else {
            return Ok(None);
        };
        let checking =
            Program::parse(program.text().replace(&format!("{NOT_SELF_CHECKING}\n"), ""))?;
        let entry = Entry::untyped(checking);
        let plan = Plan {
            backends: std::slice::from_ref(witness),
            tracing: Tracing::Off,
            pristine: false,
        };
        let judged = judge(session, &[Subject::new(&entry)], plan)?;
        let passes =
            judged.iter().all(|judged| judged.verdict == Verdict::Ok && !judged.ran.is_empty());
        Ok(passes.then_some(entry.program))
    }
}
