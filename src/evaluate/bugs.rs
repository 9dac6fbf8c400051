//! The distinct bugs that a trial is credited with.

use super::later::LaterRelease;
use super::trial::Measures;
use super::{experiment::FAILING_SEEDS, stored};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::files::copy_tree;
use crate::oracle::Verdict;
use crate::triage::{Finding, Record, Signature, Store, Triage};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

const GROUPING_FILE: &str = "grouping-seconds.json";
const GROUPING_SLICE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Miscompilation,
    BackendCrash,
    FrontendCrash,
    /// A hang or a disagreement.
    Other,
}

#[derive(Debug, Clone, Serialize)]
pub struct Credited {
    pub kind: Kind,
    pub signature: String,
    pub on_invalid_code: bool,
    /// How many programs showed it.
    pub hits: u64,
    /// When it was found.
    pub cpu_seconds: f64,
    /// The smallest reproducer, below the evaluation's directory.
    pub file: String,
    /// As `recheck` in `tce findings --json`; only for findings on valid code.
    pub on_later_release: Option<String>,
}

impl Credited {
    pub fn is_fixed(&self) -> bool {
        self.on_later_release.as_deref() == Some("absent")
    }
}

/// Gives a trial the seeds' reduced findings, so that it knows them when a mutant shows one again.
pub fn share_those_of_seeds(out: &Path, trial: &Path) -> Result<()> {
    let source = out.join(FAILING_SEEDS);
    for finding in Store::of(&source).folders()?.iter().filter(|found| found.record.reduced) {
        let copy = trial.join(finding.directory.strip_prefix(&source)?);
        let is_missing = |file: &Path| !file.file_name().is_some_and(|it| copy.join(it).exists());
        copy_tree(&finding.directory, &copy, is_missing)?;
    }
    Ok(())
}

/// Reduces what only reduction can tell apart, until the compilers have had `allowance` for this
/// campaign. Says how many suspects are left.
pub fn group(
    session: &mut Session,
    config: &Config,
    backends: &Backends,
    campaign: &Path,
    allowance: Duration,
) -> Result<usize> {
    let (triage, note) = (Triage::open(campaign, config, backends)?, campaign.join(GROUPING_FILE));
    let is_vague = |Finding { record, .. }: &Finding| {
        !record.reduced && !record.signature.failure.identifies_a_bug()
    };
    let mut seconds: f64 = stored::read(&note)?.unwrap_or_default();
    let mut is_announced = false;
    while seconds < allowance.as_secs_f64()
        && triage.summary().backlog.is_some()
        && (triage.summary().pending > 0 || Store::of(campaign).folders()?.iter().any(is_vague))
    {
        if !std::mem::replace(&mut is_announced, true) {
            eprintln!("tce: grouping the findings in {}", campaign.display());
        }
        let before = session.cpu_time();
        triage.work(session, Instant::now() + GROUPING_SLICE)?;
        seconds += session.cpu_time().saturating_sub(before).as_secs_f64();
        stored::write(&note, &seconds)?;
    }
    Ok(triage.summary().pending)
}

/// The trial's findings that no seed shows, the earliest first.
pub fn credited(
    out: &Path,
    trial: &Path,
    measures: &Measures,
    mut later: Option<&mut LaterRelease>,
) -> Result<Vec<Credited>> {
    let store = Store::of(&out.join(FAILING_SEEDS));
    let of_seeds = [store.folders()?, store.pending().folders()?].concat();
    let of_seeds: BTreeSet<&Signature> =
        of_seeds.iter().flat_map(|it| it.record.signatures()).collect();
    let mut bugs = Vec::new();
    for finding in Store::of(trial).findings()? {
        let (record, file) = (&finding.record, finding.smallest_file());
        if record.generation == 0 || record.signatures().any(|name| of_seeds.contains(name)) {
            continue;
        }
        let later = later.as_mut().filter(|_| !record.on_invalid_code);
        bugs.push(Credited {
            kind: kind(record),
            signature: record.signature.to_string(),
            on_invalid_code: record.on_invalid_code,
            hits: record.hits,
            cpu_seconds: measures.seen_at.get(&finding.id).copied().unwrap_or(measures.cpu_seconds),
            file: file.strip_prefix(out).unwrap_or(&file).display().to_string(),
            on_later_release: later.map(|later| later.presence(&finding)).transpose()?,
        });
    }
    bugs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
    Ok(bugs)
}

fn kind(record: &Record) -> Kind {
    match record.verdict() {
        Verdict::Miscompilation => Kind::Miscompilation,
        Verdict::Crash if record.in_frontend => Kind::FrontendCrash,
        Verdict::Crash => Kind::BackendCrash,
        _ => Kind::Other,
    }
}
