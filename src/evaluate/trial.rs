//! One trial: a campaign that stops when its processes have used their CPU time.

use super::stored;
use crate::config::Config;
use crate::engine::supervise;
use crate::interrupt;
use crate::linux::cpu;
use crate::mutate::Strategy;
use crate::report::Stats;
use crate::triage::Store;
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FILE: &str = "trial.json";
const POLL: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Trial {
    #[serde(skip)]
    pub strategy: Strategy,
    #[serde(skip)]
    pub feedback: bool,
    pub number: usize,
}

impl Trial {
    pub fn name(self) -> String {
        let feedback = if self.feedback { "" } else { "-no-feedback" };
        format!("{}{feedback}-{}", self.strategy, self.number)
    }

    pub fn directory(self, out: &Path) -> PathBuf {
        out.join("trials").join(self.name())
    }
}

/// The sums over all of a trial's runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measures {
    pub cpu_seconds: f64,
    pub programs: u64,
    pub valid: u64,
    pub compared: u64,
    pub fills: u64,
    pub rejected_fills: u64,
    pub coverage: usize,
    pub seed_coverage: usize,
    /// The CPU second at which each finding or suspect was first seen, by its id.
    pub seen_at: BTreeMap<String, f64>,
}

impl Measures {
    pub fn read(directory: &Path) -> Result<Self> {
        Ok(stored::read(&directory.join(FILE))?.unwrap_or_default())
    }

    /// These, of earlier runs, and the figures of the present one.
    fn with(&self, stats: &Stats, used: Duration) -> Self {
        let is_first_run = self.seed_coverage == 0;
        Self {
            cpu_seconds: self.cpu_seconds + used.as_secs_f64(),
            programs: self.programs + stats.programs,
            valid: self.valid + stats.valid,
            compared: self.compared + stats.compared,
            fills: self.fills + stats.fills,
            rejected_fills: self.rejected_fills + stats.rejected_fills,
            coverage: self.coverage.max(stats.coverage),
            seed_coverage: if is_first_run { stats.seed_coverage } else { self.seed_coverage },
            seen_at: BTreeMap::new(),
        }
    }
}

/// Runs the campaign that `config` describes until it has had `budget`, earlier runs included, or
/// is interrupted. A process can do so once.
pub fn run(config: Config, budget: Duration) -> Result<()> {
    let out = config.out();
    let earlier = Measures::read(&out)?;
    let mut clock = Clock { out: &out, seen_at: earlier.seen_at.clone(), earlier, used: None };
    // An earlier run's figures would start the clock while the seeds still load.
    Stats::default().write(&out)?;
    let (watched, ended) = std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let watched = clock.watch(budget);
            interrupt::request();
            watched
        });
        // The budget starts once the seeds are loaded, so no mutant may come before.
        let ended = supervise(config, None, false);
        interrupt::request();
        (watcher.join(), ended)
    });
    watched.map_err(|_| anyhow!("a bug in tce stopped the trial's clock"))??;
    clock.note(&ended?.stats)
}

struct Clock<'a> {
    out: &'a Path,
    earlier: Measures,
    seen_at: BTreeMap<String, f64>,
    /// Since the seeds were loaded.
    used: Option<Duration>,
}

impl Clock<'_> {
    fn watch(&mut self, budget: Duration) -> Result<()> {
        let (mut start, mut noted) = (None, Stats::default());
        while interrupt::check().is_ok() {
            std::thread::sleep(POLL);
            let Some(stats) = Stats::read(self.out)?.filter(|stats| stats.seed_coverage > 0) else {
                continue;
            };
            let now = cpu::of_process_tree()?;
            let used = now.saturating_sub(*start.get_or_insert(now));
            self.used = self.used.max(Some(used));
            if self.earlier.cpu_seconds + used.as_secs_f64() >= budget.as_secs_f64() {
                break;
            }
            if stats != noted {
                self.note(&stats)?;
                noted = stats;
            }
        }
        Ok(())
    }

    fn note(&mut self, stats: &Stats) -> Result<()> {
        let Some(used) = self.used else { return Ok(()) };
        let (measures, store) = (self.earlier.with(stats, used), Store::of(self.out));
        for finding in store.folders()?.into_iter().chain(store.pending().folders()?) {
            self.seen_at.entry(finding.id).or_insert(measures.cpu_seconds);
        }
        stored::write(&self.out.join(FILE), &Measures { seen_at: self.seen_at.clone(), ..measures })
    }
}
