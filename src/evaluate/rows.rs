//! The rows of the table: what each measures in a trial, and the paper's figures for it.

use super::bugs::{Credited, Kind};
use super::trial::{Measures, Trial};
use crate::mutate::Strategy;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct TrialResult {
    #[serde(flatten)]
    pub trial: Trial,
    #[serde(flatten)]
    pub measures: Measures,
    /// Suspects that look like a finding, and were not reduced in time to tell.
    pub ungrouped: usize,
    pub bugs: Vec<Credited>,
}

/// The columns of Table II in Stepanov, Akhin and Belyaev, "Type-Centric Kotlin Compiler Fuzzing".
const IN_PAPER: [Strategy; 6] =
    [Strategy::M, Strategy::G, Strategy::Em, Strategy::Spe, Strategy::Tce, Strategy::TceEm];

pub struct Row {
    /// Its name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    /// `None` where the trial has nothing to measure it by.
    pub measure: fn(&TrialResult) -> Option<f64>,
    /// The paper's row, under its title here.
    pub paper: Option<(&'static str, [f64; 6])>,
}

impl Row {
    const fn new(
        key: &'static str,
        title: &'static str,
        measure: fn(&TrialResult) -> Option<f64>,
    ) -> Self {
        Self { key, title, measure, paper: None }
    }

    const fn beside(self, figures: [f64; 6]) -> Self {
        Self { paper: Some(("in the paper", figures)), ..self }
    }

    pub fn in_paper(&self, strategy: Strategy) -> Option<f64> {
        Some(self.paper?.1[IN_PAPER.iter().position(|&column| column == strategy)?])
    }
}

/// The row that needs a later release.
pub const FIXED: &str = "fixed_later";

pub const ROWS: [Row; 16] = [
    Row::new("valid_percent", "Correct programs, %", |t| {
        percent(t.measures.valid, t.measures.programs)
    })
    .beside([11.9, 0.05, 10.7, 24.2, 63.4, 13.4]),
    Row::new("valid_fills_percent", "Correct fills, %", |t| {
        percent(t.measures.fills.saturating_sub(t.measures.rejected_fills), t.measures.fills)
    }),
    Row::new("frontend_crashes", "Frontend crashes", |t| {
        count(t, |b| b.kind == Kind::FrontendCrash)
    })
    .beside([3.0, 212.0, 4.0, 0.0, 0.0, 5.0]),
    Row::new("backend_crashes", "Backend crashes", |t| count(t, |b| b.kind == Kind::BackendCrash))
        .beside([9.0, 0.0, 11.0, 2.0, 3.0, 7.0]),
    Row::new("miscompilations", "Miscompilations", |t| {
        count(t, |b| b.kind == Kind::Miscompilation)
    })
    .beside([0.0, 0.0, 0.0, 0.0, 3.0, 0.0]),
    Row::new("duplicates", "Duplicates", |t| {
        Some(t.bugs.iter().map(|bug| bug.hits.saturating_sub(1)).sum::<u64>() as f64)
    })
    .beside([49.0, 77.0, 38.0, 1.0, 4.0, 14.0]),
    Row::new("other_findings", "Hangs and disagreements", |t| count(t, |b| b.kind == Kind::Other)),
    Row::new("on_valid_code", "Findings on valid code", |t| count(t, |b| !b.on_invalid_code)),
    Row {
        paper: Some(("interesting bugs in the paper, %", [25.0, 0.0, 20.0, 100.0, 100.0, 16.6])),
        ..Row::new(FIXED, "Of those, fixed in the later release", |t| count(t, Credited::is_fixed))
    },
    Row::new("ungrouped", "Suspects left ungrouped", |t| Some(t.ungrouped as f64)),
    Row::new("programs", "Programs tried", |t| Some(t.measures.programs as f64)),
    Row::new("compared", "Programs compared on two platforms", |t| {
        Some(t.measures.compared as f64)
    }),
    Row::new("coverage", "Coverage, probes", |t| Some(t.measures.coverage as f64)),
    Row::new("new_coverage", "Of those, beyond the seeds'", |t| {
        Some(t.measures.coverage.saturating_sub(t.measures.seed_coverage) as f64)
    }),
    Row::new("first_finding_seconds", "CPU seconds to the first finding", |t| {
        Some(t.bugs.first()?.cpu_seconds.round())
    }),
    Row::new("cpu_seconds", "CPU seconds used", |t| Some(t.measures.cpu_seconds.round())),
];

fn percent(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

fn count(trial: &TrialResult, counts: fn(&Credited) -> bool) -> Option<f64> {
    Some(trial.bugs.iter().filter(|bug| counts(bug)).count() as f64)
}
