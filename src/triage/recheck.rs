//! Whether another compiler has a bug.

use super::confirm::{cheapest, cost_rank};
use super::{Finding, Record, Signature, confirm, read_entry, signature};
use crate::compiler::{Backend, Backends, Session};
use crate::oracle::{Evidence, Plan, Subject, Symptom, Tracing, Verdict, judge};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::{Context, Result};
use std::fmt;

/// What is looked for, and where.
#[derive(Debug, Clone)]
pub struct Bug {
    signatures: Vec<Signature>,
    pub backends: Vec<String>,
    pub witnesses: Vec<String>,
    traced: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Presence {
    Present,
    /// The program fails with this other signature.
    Changed(String),
    Absent,
    /// With the first error. That fixes a crash on invalid code, and says nothing of other bugs.
    Rejected(String),
    /// With the reason.
    Unknown(String),
}

/// The first symptom of a program that is confirmed, or else why it has none.
pub fn first_finding(
    session: &mut Session,
    backends: &Backends,
    entry: &Entry,
) -> Result<Result<Symptom, Presence>> {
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
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Both, pristine: false };
    let judged = judge(session, std::slice::from_ref(&subject), plan)?.pop();
    let judgement = judged.context("the oracle gave no judgement")?;
    for symptom in &judgement.symptoms {
        if let Some(confirmed) = confirm(session, backends, &subject, symptom)? {
            return Ok(Ok(confirmed));
        }
    }
    Ok(Err(match (judgement.symptoms.first(), judgement.verdict) {
        (Some(symptom), _) => Presence::Unknown(format!("this did not repeat alone: {symptom}")),
        (None, Verdict::Ok) => Presence::Absent,
        (None, Verdict::Rejected) => Presence::Rejected(judgement.reason.unwrap_or_default()),
        (None, _) => Presence::Unknown(judgement.reason.unwrap_or_default()),
    }))
}

impl Bug {
    pub fn of_symptom(symptom: &Symptom) -> Self {
        let Symptom { backends, witnesses, traced, .. } = symptom.clone();
        Self { signatures: vec![signature(symptom)], backends, witnesses, traced }
    }

    pub fn of_record(record: &Record) -> Self {
        Self {
            signatures: record.signatures().collect(),
            backends: record.backends.clone(),
            witnesses: record.witnesses.clone(),
            traced: record.traced,
        }
    }

    pub(super) fn is_shown_by(&self, symptom: &Symptom) -> bool {
        self.signatures.iter().any(|known| known.is_same_kind(&signature(symptom)))
    }

    /// Its failing backends, and a witness unless it is a crash.
    pub(super) fn backends_among(&self, backends: &Backends) -> Vec<Backend> {
        let mut asked: Vec<Backend> = backends.enabled.clone();
        asked.retain(|backend| self.backends.contains(&backend.name));
        if !asked.is_empty() && !self.signatures.iter().all(Signature::is_crash) {
            let others =
                backends.enabled.iter().filter(|other| !self.backends.contains(&other.name));
            let any_other =
                others.filter(|_| !self.witnesses.is_empty()).min_by_key(|other| cost_rank(other));
            asked.extend(cheapest(backends, &self.witnesses).or(any_other).cloned());
        }
        asked
    }

    pub(super) fn tracing(&self) -> Tracing {
        if self.traced { Tracing::On } else { Tracing::Off }
    }

    /// Judges the program alone on the stock compiler. A bug is absent only if it is on all of its backends.
    pub fn look_for(
        &self,
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
    ) -> Result<Presence> {
        let asked = self.backends_among(backends);
        if asked.is_empty() {
            return Ok(Presence::Unknown(format!(
                "it has no backend {}",
                self.backends.join(" or ")
            )));
        }
        let plan = Plan { backends: &asked, tracing: self.tracing(), pristine: true };
        let judgement = judge(session, &[Subject::new(entry)], plan)?
            .pop()
            .context("the oracle gave no judgement")?;
        let reason = judgement.reason.unwrap_or_default();
        let is_crash = self.signatures.iter().all(Signature::is_crash);
        let lacks_witness = !self.witnesses.is_empty()
            && !is_crash
            && asked.len() == 1
            && !entry.program.is_self_checking();
        Ok(match (judgement.symptoms.first(), judgement.verdict) {
            _ if judgement.symptoms.iter().any(|symptom| self.is_shown_by(symptom)) => {
                Presence::Present
            }
            (Some(other), _) => Presence::Changed(signature(other).to_string()),
            (None, Verdict::Rejected) => Presence::Rejected(reason),
            (None, _) if lacks_witness => {
                Presence::Unknown("it has no second backend to compare with".into())
            }
            (None, Verdict::Ok) => Presence::Absent,
            (None, Verdict::Inconclusive) if is_crash => Presence::Absent,
            (None, _) => Presence::Unknown(reason),
        })
    }
}

impl Finding {
    /// Whether the compiler has this bug. To reject invalid code is to have fixed a crash on it.
    pub fn recheck(&self, session: &mut Session, backends: &Backends) -> Result<Presence> {
        let entry = match read_entry(&self.smallest_file()) {
            Ok(entry) => entry,
            Err(error) => return Ok(Presence::Unknown(format!("{error:#}"))),
        };
        Ok(match Bug::of_record(&self.record).look_for(session, backends, &entry)? {
            Presence::Rejected(_) if self.record.on_invalid_code => Presence::Absent,
            presence => presence,
        })
    }
}

impl Presence {
    /// One word, for scripts.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Present => "present",
            Self::Changed(_) => "changed",
            Self::Absent => "absent",
            Self::Rejected(_) => "rejected",
            Self::Unknown(_) => "unknown",
        }
    }

    pub fn fails(&self) -> bool {
        matches!(self, Self::Present | Self::Changed(_))
    }
}

impl fmt::Display for Presence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
        match self {
            Self::Present => write!(f, "has the bug"),
            Self::Changed(signature) => write!(f, "fails in another way: {signature}"),
            Self::Absent => write!(f, "ok"),
            Self::Rejected(error) => write!(f, "rejects the program: {}", first_line(error)),
            Self::Unknown(reason) => write!(f, "cannot tell: {}", first_line(reason)),
        }
    }
}
