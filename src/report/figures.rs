//! The campaign's totals and its tables by package, mutator and backend.

use super::stats::{SourceStats, Stats};
use crate::triage::{Sample, UNCONFIRMED};
use minijinja::{Value, context};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

pub fn view(stats: &Stats) -> Value {
    context! {
        kotlin => stats.kotlin.as_str(),
        backends => stats.backends.join(", "),
        duration => duration(stats.seconds),
        programs => stats.programs,
        valid => percent(stats.valid, stats.programs),
        compared => percent(stats.compared, stats.programs),
        coverage => stats.coverage,
        gained => stats.coverage.saturating_sub(stats.seed_coverage),
        focus => stats.focus.map(|it| context! { hit => it.hit, probes => it.probes }),
        packages => packages(stats),
        mutators => mutators(stats),
        source_yields => yields(&stats.sources),
        backend_yields => yields(&stats.by_backend),
    }
}

/// A row for each kind of symptom that the latest run dismissed, or that has samples.
pub fn dismissed(stats: Option<&Stats>, samples: &[Sample], out: &Path) -> Value {
    let mut counts = BTreeMap::from_iter(samples.iter().map(|sample| (sample.kind.as_str(), 0)));
    if let Some(stats) = stats {
        counts.extend(stats.excused.iter().map(|(rule, &times)| (rule.as_str(), times)));
        counts.insert(UNCONFIRMED, stats.unconfirmed);
    }
    let rows = counts.into_iter().map(|(kind, times)| {
        let links = samples.iter().filter(|sample| sample.kind == kind).map(|sample| {
            let file = sample.file.strip_prefix(out).unwrap_or(&sample.file).display().to_string();
            context! { file, about => format!("{}: {}", sample.signature, sample.reason) }
        });
        context! { kind, times, samples => links.collect::<Value>() }
    });
    rows.collect()
}

/// The most probes hit first.
fn packages(stats: &Stats) -> Value {
    let mut packages: Vec<_> = stats.packages.iter().collect();
    packages.sort_by_key(|(_, coverage)| Reverse(coverage.hit));
    let rows = packages.into_iter().map(|(name, coverage)| {
        let share = percent(coverage.hit as u64, coverage.probes as u64);
        context! { name => name.as_str(), hit => coverage.hit, probes => coverage.probes, share }
    });
    rows.collect()
}

/// The most fruitful first.
fn mutators(stats: &Stats) -> Value {
    let mut mutators: Vec<_> = stats.mutators.iter().collect();
    mutators.sort_by_key(|(_, counts)| Reverse((counts.findings, counts.hits, counts.kept)));
    let rows = mutators.into_iter().map(|(name, counts)| {
        context! {
            name => name.as_str(),
            programs => counts.programs,
            valid => percent(counts.valid, counts.programs),
            kept => counts.kept,
            kept_share => percent(counts.kept, counts.programs),
            hits => counts.hits,
            findings => counts.findings,
        }
    });
    rows.collect()
}

/// The dearest first.
fn yields(all: &BTreeMap<String, SourceStats>) -> Value {
    let mut all = Vec::from_iter(all);
    all.sort_by(|(_, a), (_, b)| b.cpu_seconds.total_cmp(&a.cpu_seconds));
    let rows = all.into_iter().map(|(name, it)| {
        context! {
            name => name.as_str(),
            programs => it.programs,
            cpu => duration(it.cpu_seconds as u64),
            each => (1000.0 * it.cpu_seconds / it.programs.max(1) as f64) as u64,
            probes => it.new_probes,
            findings => it.new_findings,
        }
    });
    rows.collect()
}

/// With one decimal; `None` of nothing.
fn percent(part: u64, whole: u64) -> Option<String> {
    (whole > 0).then(|| format!("{:.1}", 100.0 * part as f64 / whole as f64))
}

fn duration(seconds: u64) -> String {
    match seconds {
        0..120 => format!("{seconds} s"),
        120..3600 => format!("{} min", seconds / 60),
        _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// With commas between thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
