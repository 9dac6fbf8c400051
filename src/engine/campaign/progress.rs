//! What the person watching sees, and the files that say the same.

use super::dispatcher::Dispatcher;
use crate::compiler::Probes;
use crate::config::Config;
use crate::engine::coverage::{read_reached, write_reached};
use crate::files::ensure_room;
use crate::report::{self, PackageCoverage, Sample, Stats, read_history};
use crate::toolchain::Instrumented;
use crate::triage::Summary;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub const FILE_INTERVAL: Duration = Duration::from_secs(5);
/// The status line comes this often at first, and ever less often, so that a week's log stays short.
const FIRST_STATUS_INTERVAL: Duration = Duration::from_secs(20);
const LONGEST_STATUS_INTERVAL: Duration = Duration::from_secs(300);
/// `backend.konan.lower`, and no deeper.
const PACKAGE_DEPTH: usize = 4;

/// Why a campaign judged no mutant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NoMutant {
    #[error(
        "no mutant was judged: the campaign ended while it loaded its inputs; give it more time"
    )]
    Loading,
    #[error(
        "no mutant was judged: the campaign ended before its first mutation; give it more time"
    )]
    NotBegun,
    #[error("no mutant was judged: the campaign ended in its first batch; give it more time")]
    FirstBatch,
    #[error(
        "no mutant was judged: the strategy made nothing new of the seeds; add seeds or change it"
    )]
    NothingMade,
}

/// The campaign at one moment.
pub struct Snapshot {
    pub stats: Stats,
    hit: Probes,
    has_begun: bool,
    pending: usize,
    /// The seeds and the other entries that some backend has yet to run.
    unchecked: (usize, usize),
    pub no_mutant: Option<NoMutant>,
}

impl Snapshot {
    /// `earlier` is what triage had when the campaign began.
    pub fn of(state: &Dispatcher, triage: &Summary, earlier: &Summary, elapsed: Duration) -> Self {
        let corpus = &state.corpus;
        let mut stats = Stats {
            seconds: elapsed.as_secs(),
            coverage: corpus.novelty.hit().count(),
            corpus_coverage: corpus.novelty.seen().count(),
            kept: corpus.kept.values().sum(),
            unchecked: corpus.checks.owed().count(),
            findings: triage.findings,
            new_findings: triage.new_findings,
            unconfirmed: triage.unconfirmed,
            ..state.stats.clone()
        };
        let found = |by: &Summary, name: &str| by.by_mutator.get(name).map_or(0, |&it| it as u64);
        for (name, mutator) in &mut stats.mutators {
            mutator.findings = found(triage, name);
            mutator.kept = corpus.kept.get(name.as_str()).copied().unwrap_or_default();
        }
        for (name, source) in &mut stats.sources {
            source.new_findings = found(triage, name).saturating_sub(found(earlier, name));
        }
        for (name, backend) in &mut stats.by_backend {
            backend.new_findings = triage.by_backend.get(name).map_or(0, |&it| it as u64);
        }
        let owed = corpus.checks.owed().map(|&key| (key, corpus.parents.is_seed(&key)));
        let owed: HashMap<_, _> = owed.chain(state.loading.clone()).collect();
        let seeds = owed.values().filter(|&&is_seed| is_seed).count();
        let has_begun = state.has_offers || state.stats.programs > 0;
        let no_mutant = (stats.programs == 0).then_some(match has_begun {
            false if corpus.parents.is_empty() || !state.loading.is_empty() => NoMutant::Loading,
            false => NoMutant::NotBegun,
            true if stats.sources.is_empty() => NoMutant::NothingMade,
            true => NoMutant::FirstBatch,
        });
        let (hit, unchecked) = (corpus.novelty.hit().clone(), (seeds, owed.len() - seeds));
        Self { stats, hit, has_begun, pending: triage.pending, unchecked, no_mutant }
    }
}

pub struct Progress {
    out: PathBuf,
    config: Config,
    /// Runs of probes, in order, with their package.
    packages: Vec<(String, Range<usize>)>,
    compiler: Instrumented,
    focus: Probes,
    /// By earlier campaigns on this compiler.
    hit_earlier: Probes,
    earlier: Sample,
    status_at: Instant,
}

impl Progress {
    pub fn new(
        config: &Config,
        classes: Vec<(String, Range<usize>)>,
        compiler: Instrumented,
        focus: Probes,
    ) -> Self {
        let mut packages: Vec<(String, Range<usize>)> = Vec::new();
        for (class, probes) in classes {
            let package = package_of(&class);
            match packages.last_mut() {
                Some((last, run)) if *last == package => run.end = probes.end,
                _ => packages.push((package, probes)),
            }
        }
        let out = config.out();
        let earlier = read_history(&out).pop().unwrap_or_default();
        let hit_earlier = read_reached(&out, &compiler).unwrap_or_default();
        Self {
            out,
            config: config.clone(),
            packages,
            compiler,
            focus,
            hit_earlier,
            earlier,
            status_at: Instant::now(),
        }
    }

    /// Keeps the files and the status line current.
    pub fn update(&mut self, now: &mut Snapshot) -> Result<()> {
        self.write(now)?;
        let interval = Duration::from_secs(now.stats.seconds / 30)
            .clamp(FIRST_STATUS_INTERVAL, LONGEST_STATUS_INTERVAL);
        if now.has_begun && self.status_at.elapsed() >= interval {
            now.stats.append_to_history(&self.out, self.earlier)?;
            self.status_at = Instant::now();
            eprintln!("tce: {}", now.stats.status());
        }
        Ok(())
    }

    /// The closing lines, and the report.
    pub fn conclude(&self, end: &mut Snapshot) -> Result<()> {
        let written = self.write(end);
        eprintln!("tce: done: {}", end.stats.status());
        written?;
        if end.has_begun {
            end.stats.append_to_history(&self.out, self.earlier)?;
        }
        let (seeds, entries) = end.unchecked;
        eprintln!("tce: {seeds} seeds and {entries} corpus entries have not met every backend");
        if let pending @ 1.. = end.pending {
            eprintln!(
                "tce: {pending} suspects still wait for reduction; the next campaign here takes them up"
            );
        }
        if let panics @ 1.. = end.stats.mutator_panics {
            eprintln!("tce: mutators panicked {panics} times, which is a bug in tce");
        }
        eprintln!("tce: report: {}", report::write(&self.out, &self.config)?.display());
        Ok(())
    }

    fn write(&self, Snapshot { stats, hit, .. }: &mut Snapshot) -> Result<()> {
        let mut hits = hit.iter().peekable();
        stats.packages = BTreeMap::<String, PackageCoverage>::new();
        for (name, run) in &self.packages {
            let package = stats.packages.entry(name.clone()).or_default();
            package.probes += run.len();
            package.hit += std::iter::from_fn(|| hits.next_if(|&probe| probe < run.end)).count();
        }
        let (in_focus, probes) = (self.focus.intersection(hit).count(), self.focus.count());
        stats.focus = (probes > 0).then_some(PackageCoverage { hit: in_focus, probes });
        ensure_room(&self.out)?;
        let mut reached = self.hit_earlier.clone();
        reached.add_all(hit);
        if !reached.is_empty() {
            write_reached(&self.out, &self.compiler, &reached)?;
        }
        stats.write(&self.out)
    }
}

fn package_of(class: &str) -> String {
    let mut parts: Vec<&str> =
        class.trim_start_matches("org.jetbrains.kotlin.").split('.').collect();
    parts.truncate(PACKAGE_DEPTH.min(parts.len() - 1));
    if parts.is_empty() { "(root)".into() } else { parts.join(".") }
}
