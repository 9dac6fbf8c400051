//! Entering the results of tasks in a campaign's statistics.

use crate::engine::stages::tested::Tested;
use crate::engine::stages::{Done, Output};
use crate::report::{SourceStats, Stats};
use std::time::Duration;

/// Divides a task's time among the keys of `seconds_spent`.
pub fn count_time(stats: &mut Stats, Done { output, excuses, elapsed, intake, .. }: &Done) {
    let label = match output {
        Output::Loaded(_) => "loading",
        Output::Triaged => "triage",
        Output::Checked(_) | Output::Measured(..) => "checking kept entries",
        Output::Produced(_) | Output::Tested(..) | Output::Rested => "fuzzing",
    };
    stats.count_time(label, elapsed.saturating_sub(excuses.proving + *intake));
    stats.count_time("excuses", excuses.proving);
    stats.count_time("triage", *intake);
    for &rule in &excuses.rules {
        *stats.excused.entry(rule.into()).or_default() += 1;
    }
}

pub fn count_source(stats: &mut Stats, source: &str, elapsed: Duration, cpu: Duration) {
    stats.sources.entry(source.into()).or_default().cpu_seconds += cpu.as_secs_f64();
    stats.mutators.entry(source.into()).or_default().milliseconds += elapsed.as_millis() as u64;
}

/// The figures of the enabled backend with this index.
pub fn of_backend(stats: &mut Stats, backend: usize) -> &mut SourceStats {
    stats.by_backend.entry(stats.backends[backend].clone()).or_default()
}

pub fn count_mutant(stats: &mut Stats, tested: &Tested, new_probes: usize) {
    let Tested { compiled, origin, assessment } = tested;
    let (found, valid) = (assessment.unwrap_or_default(), u64::from(compiled.is_valid()));
    let (fills, rejected_fills) = compiled.count_fills();
    stats.programs += 1;
    stats.bytes += compiled.entry.program.text().len() as u64;
    stats.valid += valid;
    stats.fills += fills;
    stats.rejected_fills += rejected_fills;
    stats.compared += u64::from(found.was_compared);
    let source = stats.sources.entry(origin.source.into()).or_default();
    source.programs += 1;
    source.new_probes += new_probes as u64;
    let mutator = stats.mutators.entry(origin.source.into()).or_default();
    mutator.programs += 1;
    mutator.valid += valid;
    mutator.hits += u64::from(found.has_symptom);
}
