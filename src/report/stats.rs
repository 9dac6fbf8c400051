//! A campaign's figures: `stats.json`, and `history.jsonl` for their course over time.

use crate::files::write_atomically;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

const STATS: &str = "stats.json";
const HISTORY: &str = "history.jsonl";

/// The figures of the latest run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub seconds: u64,
    /// Distinct mutants judged.
    pub programs: u64,
    /// Their sizes, added up.
    pub bytes: u64,
    pub valid: u64,
    /// The changes that made those mutants, and how many of them the compiler rejected.
    pub fills: u64,
    pub rejected_fills: u64,
    /// Run to a verdict on two or more platforms.
    pub compared: u64,
    /// Probes hit.
    pub coverage: usize,
    /// Those of them that the corpus hits: libFuzzer's `cov`.
    pub corpus_coverage: usize,
    /// Probes hit by the entries that the run started with.
    pub seed_coverage: usize,
    /// Probes in the compiler.
    pub probes: usize,
    /// Of the packages and classes that the setting `focus` names.
    pub focus: Option<PackageCoverage>,
    /// Mutants kept for their coverage.
    pub kept: u64,
    /// Runs of a corpus entry on a backend that are still to come.
    pub unchecked: usize,
    /// Distinct findings in the store, and how many of them this run added.
    pub findings: usize,
    pub new_findings: usize,
    /// Symptoms that did not repeat alone on the stock compiler.
    pub unconfirmed: u64,
    pub mutator_panics: u64,
    /// The compiler's version.
    pub kotlin: String,
    pub backends: Vec<String>,
    pub mutators: BTreeMap<String, MutatorStats>,
    /// What each mutator and generator has cost and found.
    pub sources: BTreeMap<String, SourceStats>,
    /// The same for each backend, oracles included.
    pub by_backend: BTreeMap<String, SourceStats>,
    /// By the compiler's packages, without `org.jetbrains.kotlin.`.
    pub packages: BTreeMap<String, PackageCoverage>,
    /// How often each rule of permitted differences excused something.
    pub excused: BTreeMap<String, u64>,
    /// The workers' seconds by what they were doing.
    pub seconds_spent: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MutatorStats {
    pub programs: u64,
    pub valid: u64,
    pub kept: u64,
    /// Mutants that showed a bug, new or not.
    pub hits: u64,
    /// The findings in the store that it was the first to show.
    pub findings: u64,
    /// What its mutants took to make, compile and judge.
    pub milliseconds: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceStats {
    pub programs: u64,
    /// What the compilers and runners took over them.
    pub cpu_seconds: f64,
    pub new_findings: u64,
    /// The probes that they were the first to hit.
    pub new_probes: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackageCoverage {
    pub hit: usize,
    pub probes: usize,
}

/// A line of the history. `seconds` and `programs` count on from earlier runs in the directory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub seconds: u64,
    pub programs: u64,
    pub coverage: usize,
    pub findings: usize,
}

impl Stats {
    /// `None` if no campaign has run in `out`.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        let path = out.join(STATS);
        let read = || Ok::<_, anyhow::Error>(serde_json::from_slice(&std::fs::read(&path)?)?);
        path.exists()
            .then(|| read().with_context(|| format!("cannot read {}", path.display())))
            .transpose()
    }

    pub fn write(&self, out: &Path) -> Result<()> {
        write_atomically(&out.join(STATS), serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn count_time(&mut self, activity: &str, time: Duration) {
        *self.seconds_spent.entry(activity.into()).or_default() += time.as_secs_f64();
    }

    /// Adds a line to the history, whose last line before this run was `earlier`.
    pub fn append_to_history(&self, out: &Path, earlier: Sample) -> Result<()> {
        let sample = Sample {
            seconds: earlier.seconds + self.seconds,
            programs: earlier.programs + self.programs,
            coverage: self.coverage,
            findings: self.findings,
        };
        let path = out.join(HISTORY);
        let line = serde_json::to_string(&sample)? + "\n";
        let append = || {
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(&path)?
                .write_all(line.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", path.display()))
    }

    /// One line in plain words.
    pub fn status(&self) -> String {
        let share = |part: u64| 100 * part / self.programs.max(1);
        let focus = self.focus.map(|it| format!(", {} of {} in focus", it.hit, it.probes));
        let gained = if self.seed_coverage == 0 {
            0
        } else {
            self.coverage.saturating_sub(self.seed_coverage)
        };
        format!(
            "{}:{:02}:{:02}  {} programs ({:.1} a second), {}% valid, {}% compared; {} probes (+{gained}){}, {} kept; \
             {} findings ({} new)",
            self.seconds / 3600,
            self.seconds / 60 % 60,
            self.seconds % 60,
            self.programs,
            self.programs as f64 / self.seconds.max(1) as f64,
            share(self.valid),
            share(self.compared),
            self.coverage,
            focus.unwrap_or_default(),
            self.kept,
            self.findings,
            self.new_findings,
        )
    }
}

/// Empty if there is none. A line that a full disk cut short is passed over.
pub fn read_history(out: &Path) -> Vec<Sample> {
    let text = std::fs::read_to_string(out.join(HISTORY)).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
