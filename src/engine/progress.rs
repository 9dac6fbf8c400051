//! What the person watching sees, and the files that say the same.

use super::campaign::Campaign;
use super::{PackageCoverage, Sample, Stats, read_history};
use crate::files::ensure_room;
use crate::interrupt;
use crate::triage::{News, Sighting};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

const FILE_INTERVAL: Duration = Duration::from_secs(5);
/// The status line comes this often at first, and ever less often, so that a week's log stays short.
const FIRST_STATUS_INTERVAL: Duration = Duration::from_secs(20);
const LONGEST_STATUS_INTERVAL: Duration = Duration::from_secs(300);
/// `backend.konan.lower`, and no deeper.
const PACKAGE_DEPTH: usize = 4;

pub struct Progress {
    /// Runs of probes, in order, with their package.
    packages: Vec<(String, Range<usize>)>,
    earlier: Sample,
}

impl Progress {
    pub fn begin(campaign: &Campaign, classes: Vec<(String, Range<usize>)>) -> Self {
        let names: Vec<String> =
            campaign.backends.enabled.iter().map(|backend| backend.name.clone()).collect();
        let build = &campaign.backends.toolchain.build;
        let jobs =
            if campaign.jobs == 1 { "1 job".into() } else { format!("{} jobs", campaign.jobs) };
        eprintln!(
            "tce: fuzzing Kotlin {build} ({}) with {jobs}, into {}",
            names.join(", "),
            campaign.out.display()
        );
        for notice in &campaign.backends.notices {
            eprintln!("tce: {notice}");
        }
        let mut packages: Vec<(String, Range<usize>)> = Vec::new();
        for (class, probes) in classes {
            let package = package_of(&class);
            match packages.last_mut() {
                Some((last, run)) if *last == package => run.end = probes.end,
                _ => packages.push((package, probes)),
            }
        }
        campaign.state().stats = Stats {
            kotlin: build.clone(),
            backends: names,
            probes: campaign.probe_count(),
            ..Stats::default()
        };
        Self { packages, earlier: read_history(&campaign.out).pop().unwrap_or_default() }
    }

    /// Keeps the files and the status line current until the campaign stops.
    pub fn follow(&mut self, campaign: &Campaign) -> Result<()> {
        let mut status_at = Instant::now();
        loop {
            let next = Instant::now() + FILE_INTERVAL;
            let is_stopping =
                campaign.wait_for(|_| (Instant::now() >= next).then_some(())).is_err();
            self.count_packages(campaign);
            let stats = current(campaign);
            ensure_room(&campaign.out)?;
            stats.write(&campaign.out)?;
            let interval = (campaign.started.elapsed() / 30)
                .clamp(FIRST_STATUS_INTERVAL, LONGEST_STATUS_INTERVAL);
            let is_fuzzing = campaign.state().seed.is_some();
            if is_fuzzing && (is_stopping || status_at.elapsed() >= interval) {
                stats.append_to_history(&campaign.out, self.earlier)?;
                status_at = Instant::now();
                if !is_stopping {
                    eprintln!("tce: {}", stats.status());
                }
            }
            interrupt::check()?;
        }
    }

    fn count_packages(&self, campaign: &Campaign) {
        let seen = campaign.state().novelty.hit().clone();
        let mut hits = seen.iter().peekable();
        let mut packages = BTreeMap::<String, PackageCoverage>::new();
        for (name, run) in &self.packages {
            let package = packages.entry(name.clone()).or_default();
            package.probes += run.len();
            package.hit += std::iter::from_fn(|| hits.next_if(|&probe| probe < run.end)).count();
        }
        campaign.state().stats.packages = packages;
    }

    pub fn conclude(campaign: &Campaign) -> Result<Stats> {
        let stats = current(campaign);
        eprintln!("tce: done: {}", stats.status());
        stats.write(&campaign.out)?;
        let pending = campaign.triage.pending();
        if pending > 0 {
            eprintln!(
                "tce: {pending} suspects still wait for reduction; the next campaign here takes them up"
            );
        }
        eprintln!("tce: report: {}", crate::report::write(&campaign.out)?.display());
        Ok(stats)
    }
}

fn current(campaign: &Campaign) -> Stats {
    let triage = &campaign.triage;
    let (findings, new_findings, by_mutator) =
        (triage.findings(), triage.new_findings(), triage.findings_by_mutator());
    let mut state = campaign.state();
    state.stats.seconds = campaign.started.elapsed().as_secs();
    state.stats.coverage = state.novelty.hit().count();
    state.stats.corpus_coverage = state.novelty.seen().count();
    state.stats.unchecked = state.visits.backlog();
    (state.stats.findings, state.stats.new_findings) = (findings, new_findings);
    for (name, mutator) in &mut state.stats.mutators {
        mutator.findings = by_mutator.get(name).map_or(0, |&count| count as u64);
    }
    state.stats.clone()
}

fn package_of(class: &str) -> String {
    let mut parts: Vec<&str> =
        class.trim_start_matches("org.jetbrains.kotlin.").split('.').collect();
    parts.truncate(PACKAGE_DEPTH.min(parts.len() - 1));
    if parts.is_empty() { "(root)".into() } else { parts.join(".") }
}

pub fn announce_sighting(sighting: &Sighting) {
    if let Sighting::New { path, title } = sighting {
        announce(&News::New { path: path.clone(), title: title.clone() });
    }
}

pub fn announce(news: &News) {
    match news {
        News::New { path, title } => {
            eprintln!("tce: new finding: {title}\n     {}", path.display())
        }
        News::Reduced { path, title, lines } => {
            eprintln!("tce: reduced to {lines} lines: {title}\n     {}", path.display())
        }
        News::Merged { path, into } => {
            eprintln!("tce: {} is the same bug as {}", path.display(), into.display())
        }
    }
}
