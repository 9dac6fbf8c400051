//! Choosing the fewest and cheapest backends that can tell whether a candidate shows a bug.

use super::interestingness::{InterestingnessTest, fixed_cost};
use super::model::Model;
use super::screen::{is_the_crash, is_valid, returns_ok};
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Symptom};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Program};
use crate::triage::ask::{cheapest, compile_one, cost_rank, typed};
use crate::triage::recheck::needs_witness;
use crate::triage::symptom::{is_overflow, signature};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

impl InterestingnessTest {
    pub fn new(
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
        symptom: &Symptom,
    ) -> Result<Self> {
        let failing = cheapest(backends, &symptom.backends).with_context(|| {
            format!("the backend {} is not enabled", symptom.backends.join(" or "))
        })?;
        let program = &entry.program;
        let is_in_compiling = signature(symptom).failure.shows_in_compiling();
        let mut test = Self {
            symptom: symptom.clone(),
            failing: failing.clone(),
            stage: if is_in_compiling { Stage::Compile } else { Stage::Run },
            witness: None,
            guards: vec![],
            jury: vec![],
            rules: BTreeSet::new(),
            wants_same_words: false,
        };
        // A generator's model is the witness of each candidate.
        if Model::of_entry(entry).is_some() {
            if matches!(symptom.evidence, Evidence::Crash(_)) {
                test.find_cheapest_crash(session, backends, program)?;
            }
            return Ok(test);
        }
        if !is_in_compiling {
            let skeleton = typed(session, failing, entry)?.skeleton;
            test.allow_rules_of(session, program, skeleton.as_ref())?;
        }
        match &symptom.evidence {
            // Much can be cut before a witness that takes a slow link is needed.
            _ if seeks_witness(symptom) => {
                let most = failing.platform.max(Platform::Jvm);
                test.find_witness(session, backends, program, |other| other.platform <= most)?;
            }
            Evidence::Crash(crash) => {
                test.find_cheapest_crash(session, backends, program)?;
                // The compiler gave no word on this program, so another must say that it is valid.
                if !crash.after_frontend {
                    let others = others(backends, &test.symptom, program);
                    test.guards.extend(first_to_accept(session, &others, program)?);
                }
            }
            Evidence::FalseError(_) => {
                // The other platforms share this frontend, so only another release is worth asking.
                let mut others = others(backends, symptom, program);
                others.retain(|other| {
                    symptom.witnesses.contains(&other.name)
                        || other.toolchain.fingerprint != failing.toolchain.fingerprint
                });
                test.witness = first_to_accept(session, &others, program)?;
                test.wants_same_words = test.witness.is_none();
            }
            Evidence::CompilerHang(_) => {
                test.guards.extend(cheapest(backends, &symptom.witnesses).cloned())
            }
            _ if needs_witness(symptom, failing) => {
                test.witness = cheapest(backends, &symptom.witnesses).cloned()
            }
            _ => {}
        }
        Ok(test)
    }

    /// Looks among some of the backends for one that passes the self-check. Variants off the JVM are
    /// expensive and seldom differ from their default, so they count only if known to pass.
    pub fn find_witness(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        program: &Program,
        is_allowed: impl Fn(&Backend) -> bool,
    ) -> Result<bool> {
        for other in others(backends, &self.symptom, program) {
            let is_known = self.symptom.witnesses.contains(&other.name);
            let is_worth_asking = !other.is_variant
                || other.platform == Platform::Jvm
                || other.toolchain.fingerprint != self.failing.toolchain.fingerprint;
            if is_allowed(other)
                && (is_known
                    || is_worth_asking
                        && returns_ok(&compile_one(
                            session,
                            other,
                            program,
                            Request::to(Stage::Run),
                        )?))
            {
                (self.witness, self.wants_same_words) = (Some(other.clone()), false);
                break;
            }
        }
        Ok(self.witness.is_some())
    }

    /// A crash in shared code may show on a cheaper backend, and one before the link needs no link.
    fn find_cheapest_crash(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        program: &Program,
    ) -> Result<()> {
        if self.symptom.traced || self.failing.platform == Platform::Jvm {
            return Ok(());
        }
        let mut ways = vec![(&self.failing, Stage::Check)];
        let unasked = others(backends, &self.symptom, program).into_iter();
        let unasked = unasked
            .filter(|other| !other.is_variant && !self.symptom.witnesses.contains(&other.name));
        ways.extend(unasked.map(|other| (other, Stage::Compile)));
        ways.retain(|(backend, stage)| {
            fixed_cost(backend, *stage) < fixed_cost(&self.failing, self.stage)
        });
        ways.sort_by_key(|(backend, stage)| fixed_cost(backend, *stage));
        for (backend, stage) in ways {
            let outcome = compile_one(session, backend, program, Request::to(stage))?;
            if is_the_crash(&self.symptom.evidence, &outcome.compilation) {
                (self.failing, self.stage) = (backend.clone(), stage);
                if !self.symptom.backends.contains(&self.failing.name) {
                    self.symptom.backends.push(self.failing.name.clone());
                }
                break;
            }
        }
        Ok(())
    }
}

/// The backends that could get `program` right, the cheapest first.
fn others<'a>(backends: &'a Backends, symptom: &Symptom, program: &Program) -> Vec<&'a Backend> {
    let mut others: Vec<&Backend> = backends.enabled.iter().collect();
    others.retain(|other| {
        !symptom.backends.contains(&other.name) && program.platforms().contains(other.platform)
    });
    others.sort_by_key(|other| cost_rank(other));
    others
}

/// Whether a backend that returns `OK` may yet be found to stand witness.
pub fn seeks_witness(symptom: &Symptom) -> bool {
    matches!(symptom.evidence, Evidence::FailedSelfCheck { .. })
        || is_overflow(&symptom.evidence) && symptom.witnesses.is_empty()
}

/// Variants share their default's frontend, unless they are another release.
fn first_to_accept(
    session: &mut Session,
    backends: &[&Backend],
    program: &Program,
) -> Result<Option<Backend>> {
    let mut asked = BTreeSet::new();
    for &backend in backends.iter().filter(|b| asked.insert((b.platform, &b.toolchain.fingerprint)))
    {
        if is_valid(&compile_one(session, backend, program, Request::to(Stage::Check))?) {
            return Ok(Some(backend.clone()));
        }
    }
    Ok(None)
}
