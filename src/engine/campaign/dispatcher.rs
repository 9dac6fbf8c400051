//! A campaign's state. It hands out tasks as the scheduler says, and takes their results in.

use super::corpus::{Corpus, Delivery};
use super::supply::{Next, Supply};
use crate::engine::coverage::{Key, Profiler};
use crate::engine::schedule::scheduler::{Activity, Demand, Scheduler};
use crate::engine::stages::compile::Tested;
use crate::engine::stages::produce::{Order, Produced};
use crate::engine::stages::{Done, Output, Task};
use crate::engine::tuning::{BATCH, MUTANTS_AT_ONCE, READY_PER_JOB};
use crate::mutate::{Random, Weighted};
use crate::report::Stats;
use crate::skeleton::Entry;
use crate::triage::Summary;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub struct Dispatcher {
    pub scheduler: Scheduler,
    pub corpus: Corpus,
    pub supply: Supply,
    pub sources: Vec<Weighted>,
    pub jobs: usize,
    /// Whether loaded inputs have yet to be run on every backend.
    pub checks_inputs: bool,
    /// Inputs that wait for their first compile.
    pub unloaded: Vec<(Key, Entry)>,
    /// Those and the ones being compiled, each with whether it is a seed.
    pub loading: HashMap<Key, bool>,
    /// Seeded by libFuzzer's first request. Mutation starts when that comes.
    pub random: Option<Random>,
    /// For the user. No decision reads them.
    pub stats: Stats,
}

impl Dispatcher {
    pub fn next_task(&mut self, triage: &Summary, is_closing: bool) -> Option<(Activity, Task)> {
        let activity = self.scheduler.next(&Demand {
            has_unloaded: !self.unloaded.is_empty(),
            has_begun: self.random.is_some(),
            wants_mutants: self.corpus.ready.len() < READY_PER_JOB * self.jobs,
            backlog: triage.backlog,
            checks: self.corpus.checks.ready(),
            is_closing,
        })?;
        let task = match activity {
            Activity::Load => {
                let flags = self.unloaded.first()?.1.program.flags().clone();
                let alike = self.unloaded.extract_if(.., |(_, it)| *it.program.flags() == flags);
                Task::Load(alike.take(BATCH).collect())
            }
            Activity::Triage => Task::Triage,
            Activity::Check(backend) => Task::Check(self.corpus.checks.take(backend)?),
            Activity::Fuzz => self.next_fuzzing(triage)?,
        };
        self.scheduler.begin(activity);
        Some((activity, task))
    }

    /// The later stages go first, so that nothing piles up between them.
    fn next_fuzzing(&mut self, triage: &Summary) -> Option<Task> {
        let Corpus { provisional, parents, novelty, .. } = &mut self.corpus;
        let repeat = |((backend, _), batch)| Task::Repeat(backend, batch);
        if let Some(due) = provisional.take(false) {
            return Some(repeat(due));
        }
        Some(match self.supply.next() {
            Next::Batch(key, batch) => {
                provisional.age();
                Task::Test(key, batch)
            }
            Next::ProduceMore => {
                if self.supply.guidance.exhausted != triage.exhausted {
                    Arc::make_mut(&mut self.supply.guidance).exhausted = triage.exhausted.clone();
                }
                let random = self.random.as_mut()?;
                Task::Produce(Order {
                    offers: (0..MUTANTS_AT_ONCE).map(|_| parents.draw(novelty, random)).collect(),
                    sources: self.scheduler.weigh(&self.sources, &triage.by_mutator),
                    guidance: self.supply.guidance.clone(),
                })
            }
            Next::Nothing => provisional.take(true).map_or(Task::Rest, repeat),
        })
    }

    pub fn take_in(&mut self, activity: Activity, done: Done, profiler: &Profiler) -> Result<()> {
        let Done { output, excuses, elapsed, cpu } = done;
        self.scheduler.end(activity, elapsed.as_secs_f64());
        self.stats.count_time(label(activity), elapsed.saturating_sub(excuses.proving));
        self.stats.count_time("excuses", excuses.proving);
        for rule in excuses.rules {
            *self.stats.excused.entry(rule.into()).or_default() += 1;
        }
        match output {
            Output::Loaded(inputs) => {
                for (key, profile) in inputs {
                    profile.inspect(|it| self.corpus.add_input(key, it, self.checks_inputs));
                    self.loading.remove(&key);
                    self.supply.note(&key);
                }
            }
            Output::Produced(produced) => self.take_in_produced(produced, elapsed),
            Output::Tested(key, batch) => {
                let count = batch.len() as u32;
                for tested in batch {
                    self.charge(tested.origin.source, elapsed / count, cpu / count);
                    self.count(&tested);
                    self.corpus.consider(&key, tested, profiler)?;
                }
            }
            Output::Repeated(batch) => {
                batch.into_iter().try_for_each(|it| self.corpus.advance(it, profiler))?
            }
            Output::Checked(checked) => {
                self.scheduler.credit_backend(checked.backend, checked.finds);
                checked.unfit.iter().for_each(|key| self.corpus.parents.retire(key));
                self.corpus.checks.record(checked.backend, &checked.entries)?;
            }
            Output::Triaged => {}
            // With nothing to mutate, libFuzzer still needs runs, to count them and to look at its clock.
            Output::Rested => {
                self.corpus.ready.push_back(Delivery { text: "\n".into(), probes: None })
            }
        }
        Ok(())
    }

    fn take_in_produced(&mut self, produced: Produced, elapsed: Duration) {
        let Produced { candidates, mut barren, untyped, panics } = produced;
        self.stats.mutator_panics += panics;
        for (key, candidate) in candidates {
            let (source, parent) = (candidate.origin.source, candidate.origin.parent);
            self.charge(source, elapsed / MUTANTS_AT_ONCE as u32, Duration::ZERO);
            if !self.supply.add(key, candidate) {
                barren.extend(parent);
            }
        }
        barren.iter().for_each(|key| self.corpus.parents.count_mutant(key, true));
        untyped.iter().for_each(|key| self.corpus.parents.retire(key));
    }

    fn charge(&mut self, source: &'static str, elapsed: Duration, cpu: Duration) {
        self.scheduler.charge_source(source, elapsed.as_secs_f64());
        self.stats.sources.entry(source.into()).or_default().cpu_seconds += cpu.as_secs_f64();
        self.stats.mutators.entry(source.into()).or_default().milliseconds +=
            elapsed.as_millis() as u64;
    }

    fn count(&mut self, Tested { compiled, origin, assessment }: &Tested) {
        let (stats, found) = (&mut self.stats, assessment.unwrap_or_default());
        let (valid, (fills, rejected_fills)) =
            (u64::from(compiled.is_valid()), compiled.count_fills());
        stats.programs += 1;
        stats.bytes += compiled.entry.program.text().len() as u64;
        stats.valid += valid;
        stats.fills += fills;
        stats.rejected_fills += rejected_fills;
        stats.compared += u64::from(found.was_compared);
        stats.sources.entry(origin.source.into()).or_default().programs += 1;
        let mutator = stats.mutators.entry(origin.source.into()).or_default();
        mutator.programs += 1;
        mutator.valid += valid;
        mutator.hits += u64::from(found.has_symptom);
    }
}

/// The activity's key in `seconds_spent`.
fn label(activity: Activity) -> &'static str {
    match activity {
        Activity::Load => "loading",
        Activity::Triage => "triage",
        Activity::Check(_) => "checking kept entries",
        Activity::Fuzz => "fuzzing",
    }
}
