//! The programs that have shown the bug so far, and the checks that are made of the best alone,
//! because they would cost too much for every candidate. A check that fails goes back in the history.

use super::interestingness::InterestingnessTest;
use super::screen::is_valid;
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Subject, Symptom, Verdict};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Program};
use crate::triage::ask::{compile_one, cost_rank, in_batches, judge_one, parse};
use crate::triage::outline::has_box;
use crate::triage::recheck::confirm;
use crate::triage::shrink::NOT_SELF_CHECKING;
use crate::triage::symptom::signature;
use anyhow::Result;
use std::collections::BTreeSet;

#[derive(Debug, Clone)]
pub struct Reproducer {
    pub program: Program,
    pub symptom: Symptom,
}

/// The original first, and never empty.
pub struct History(Vec<Reproducer>);

impl History {
    pub fn new(program: Program, symptom: Symptom) -> Self {
        Self(vec![Reproducer { program, symptom }])
    }

    pub fn push(&mut self, program: Program, symptom: Symptom) {
        self.0.push(Reproducer { program, symptom });
    }

    pub fn best(&self) -> &Reproducer {
        &self.0[self.0.len() - 1]
    }

    fn programs(&self) -> Vec<&Program> {
        self.0.iter().map(|it| &it.program).collect()
    }

    /// Whether the compiler crashes before it accepts the program, and no other backend is asked.
    pub fn lacks_a_judge_of_validity(&self, test: &InterestingnessTest) -> bool {
        let evidence = &self.best().symptom.evidence;
        matches!(evidence, Evidence::Crash(crash) if !crash.after_frontend)
            && test.guards.is_empty()
    }

    /// Goes back to a program that shows the bug alone on the stock compiler, and says if one does.
    pub fn confirm(&mut self, session: &mut Session, backends: &Backends) -> Result<bool> {
        if let Some(program) = self.with_self_check(session, backends)? {
            self.push(program, self.best().symptom.clone());
        }
        // A batch moves each program to a package of its own, which can itself cause or hide a bug.
        let mut back = 1;
        loop {
            let Reproducer { program, symptom } = self.best();
            let entry = Entry::untyped(program.clone());
            let confirmed = confirm(session, backends, &Subject::new(&entry), symptom)?;
            if let Some(confirmed) = confirmed.filter(|new| signature(new) == signature(symptom)) {
                self.push(entry.program, confirmed);
                return Ok(true);
            } else if self.0.len() == 1 {
                return Ok(false);
            }
            self.0.truncate(self.0.len().saturating_sub(back).max(1));
            back *= 2;
        }
    }

    /// The signature names every failing backend, but candidates are tried on one. If the others no
    /// longer agree, goes back to the last program on which they do and asks them from then on.
    pub fn restore_signature(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        test: &mut InterestingnessTest,
    ) -> Result<bool> {
        let symptom = &self.0[0].symptom;
        let own: Vec<&String> =
            test.witness.iter().chain([&test.failing]).map(|b| &b.name).collect();
        let is_named =
            |name: &String| symptom.backends.contains(name) || symptom.witnesses.contains(name);
        let mut jury = backends.enabled.clone();
        jury.retain(|it| own.contains(&&it.name) || !it.is_variant && is_named(&it.name));
        if signature(symptom).failure.is_shared() || jury.len() == own.len() {
            return Ok(false);
        }
        test.jury = jury;
        if test.run(session, &[&self.best().program], false)?.iter().all(Result::is_ok) {
            return Ok(false);
        }
        let programs = self.programs();
        let Some(last) = test.run(session, &programs, false)?.iter().rposition(Result::is_ok)
        else {
            test.jury.clear();
            return Ok(false);
        };
        self.0.truncate(last + 1);
        Ok(true)
    }

    /// If a platform that accepts the original rejects the best program, goes back to the last one
    /// that it accepts and makes it a guard. That is rare, so it is not asked of every candidate.
    pub fn restore_validity(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        test: &mut InterestingnessTest,
    ) -> Result<bool> {
        let used = test.guards.iter().chain(&test.jury).chain(&test.witness).chain([&test.failing]);
        let mut asked: BTreeSet<_> = used.map(|backend| backend.platform).collect();
        let platforms = self.0[0].program.platforms();
        let others = backends.enabled.iter().filter(|it| platforms.contains(it.platform));
        let mut others = Vec::from_iter(others.filter(|it| asked.insert(it.platform)).cloned());
        // A program that the next release rejects would drop out of its recheck.
        let quickest =
            if platforms.contains(Platform::Jvm) { Platform::Jvm } else { test.failing.platform };
        let is_guard = |it: &Backend| {
            test.guards.iter().any(|guard| guard.toolchain.spec == it.toolchain.spec)
        };
        others.extend(session.newer_backend(&test.failing, quickest).filter(|it| !is_guard(it)));
        for backend in &others {
            let mut accepts = |program| {
                compile_one(session, backend, program, Request::to(Stage::Check))
                    .map(|it| is_valid(&it))
            };
            if self.0.len() == 1
                || matches!(
                    test.symptom.evidence,
                    Evidence::FalseError(_) | Evidence::Reflection(_)
                )
                || self.lacks_a_judge_of_validity(test)
                || accepts(&self.best().program)?
                || !accepts(&self.0[0].program)?
            {
                continue;
            }
            let programs = self.programs();
            let outcomes = session.compile(backend, &programs, Request::to(Stage::Check))?;
            self.0.truncate(outcomes.iter().rposition(is_valid).unwrap_or_default() + 1);
            test.guards.push(backend.clone());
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
        let Reproducer { program, symptom } = self.best();
        let others = backends.enabled.iter().filter(|other| {
            !symptom.backends.contains(&other.name)
                && program.platforms().contains(other.platform)
                && (symptom.witnesses.contains(&other.name) || !other.is_variant)
        });
        let has_box = parse(session, program)?.as_ref().is_some_and(has_box);
        let witness = others.min_by_key(|other| cost_rank(other));
        let Some(witness) = witness.filter(|_| has_box && !program.expectation().returns_ok) else {
            return Ok(None);
        };
        let checking =
            Program::parse(program.text().replace(&format!("{NOT_SELF_CHECKING}\n"), ""))?;
        let entry = Entry::untyped(checking);
        let judged = judge_one(
            session,
            &Subject::new(&entry),
            in_batches(std::slice::from_ref(witness), false),
        )?;
        let passes = judged.verdict == Verdict::Ok && !judged.ran.is_empty();
        Ok(passes.then_some(entry.program))
    }
}
