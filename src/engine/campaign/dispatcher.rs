//! A campaign's state. It hands out tasks as the scheduler says, and takes their results in.

use super::corpus::{Corpus, Delivery};
use super::stream::Stream;
use super::supply::{Next, Supply};
use super::tally;
use crate::engine::coverage::{BatchKey, Key, Profiler};
use crate::engine::schedule::scheduler::{Activity, Demand, Scheduler};
use crate::engine::schedule::{credit::Credit, role::Role};
use crate::engine::stages::compile::Measured;
use crate::engine::stages::produce::{Order, Produced};
use crate::engine::stages::tested::Tested;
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
    /// One for each enabled backend.
    pub roles: Vec<Role>,
    pub corpus: Corpus,
    pub supply: Supply,
    pub stream: Stream,
    pub credit: Credit,
    pub sources: Vec<Weighted>,
    pub jobs: usize,
    /// Whether loaded inputs have yet to be run on every backend.
    pub checks_inputs: bool,
    /// Inputs that wait for their first compile.
    pub unloaded: Vec<(Key, Entry)>,
    /// Those and the ones being compiled, each with whether it is a seed.
    pub loading: HashMap<Key, bool>,
    /// Mutation starts once it is seeded, at the latest by libFuzzer's first request.
    pub random: Option<Random>,
    /// Whether that request has come.
    pub has_offers: bool,
    /// For the user. No decision reads its figures.
    pub stats: Stats,
}

/// What the dispatcher must know of a task when it is done.
pub struct Ticket {
    activity: Activity,
    /// What the scheduler charged in advance.
    advance: f64,
    is_quick: bool,
}

impl Dispatcher {
    pub fn next_task(&mut self, triage: &Summary, is_closing: bool) -> Option<(Ticket, Task)> {
        self.note_findings(triage);
        let activity = self.scheduler.next(&Demand {
            has_unloaded: !self.unloaded.is_empty(),
            has_begun: self.has_offers || self.random.is_some() && !self.corpus.parents.is_empty(),
            wants_mutants: self.corpus.ready.len() < READY_PER_JOB * self.jobs,
            is_stalled: self.stream.is_stalled(),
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
            Activity::Fuzz(backend) => self.next_fuzzing(backend, triage)?,
        };
        let advance = match (activity, &task) {
            (_, Task::Produce(_)) | (Activity::Load | Activity::Triage, _) => 0.0,
            (Activity::Check(at) | Activity::Fuzz(at), _) => self.scheduler.begin_batch(at),
        };
        let is_quick = matches!(task, Task::Test(..))
            && Some(activity) == self.scheduler.quickest().map(Activity::Fuzz);
        self.stream.begin(is_quick);
        Some((Ticket { activity, advance, is_quick }, task))
    }

    fn note_findings(&mut self, triage: &Summary) {
        for (source, _) in &self.sources {
            let found = triage.by_mutator.get(source.name()).copied();
            self.scheduler.source(source.name()).set_bugs(found.unwrap_or_default());
        }
        for (backend, name) in self.stats.backends.iter().enumerate() {
            let found = triage.by_backend.get(name).copied();
            self.scheduler.backend(backend).set_bugs(found.unwrap_or_default());
        }
    }

    /// Mutants that are to be kept go first, so that nothing piles up between the stages.
    fn next_fuzzing(&mut self, backend: usize, triage: &Summary) -> Option<Task> {
        let Corpus { provisional, parents, novelty, .. } = &mut self.corpus;
        let names = &self.stats.backends;
        let measure = |((name, _), batch): ((String, BatchKey), _)| {
            Some(Task::Measure(names.iter().position(|it| *it == name)?, batch))
        };
        let is_due = |(name, _): &(String, _), _: &_| *name == names[backend];
        if let Some(due) = provisional.take(1..=BATCH, false, is_due) {
            return measure(due);
        }
        Some(match self.supply.next(backend, &self.roles) {
            Next::Batch(backend, key, batch) => {
                provisional.age();
                Task::Test(backend, key, batch)
            }
            Next::ProduceMore => {
                if self.supply.guidance.exhausted != triage.exhausted {
                    Arc::make_mut(&mut self.supply.guidance).exhausted = triage.exhausted.clone();
                }
                let random = self.random.as_mut()?;
                Task::Produce(Order {
                    offers: (0..MUTANTS_AT_ONCE).map(|_| parents.draw(novelty, random)).collect(),
                    sources: self.scheduler.weigh(&self.sources),
                    guidance: self.supply.guidance.clone(),
                })
            }
            Next::Nothing => provisional
                .take(1..=BATCH, true, |_, _| true)
                .and_then(measure)
                .unwrap_or(Task::Rest),
        })
    }

    pub fn take_in(&mut self, ticket: Ticket, done: Done, profiler: &Profiler) -> Result<()> {
        tally::count_time(&mut self.stats, &done);
        let Done { output, elapsed, intake, cpu, .. } = done;
        let elapsed = elapsed.saturating_sub(intake);
        self.scheduler.end(ticket.activity, elapsed.as_secs_f64(), ticket.advance);
        self.scheduler.end(Activity::Triage, intake.as_secs_f64(), 0.0);
        match output {
            Output::Loaded(inputs) => {
                for (key, profile) in inputs {
                    profile.inspect(|it| self.corpus.add_input(key, it, self.checks_inputs));
                    self.loading.remove(&key);
                    self.supply.note(&key);
                }
            }
            Output::Produced(produced) => self.take_in_produced(produced, elapsed),
            Output::Tested(backend, key, batch) => {
                self.stream.end(ticket.is_quick);
                self.count_batch(backend, batch.len(), cpu);
                let count = batch.len() as u32;
                for tested in batch {
                    self.charge(tested.origin.source, elapsed / count, cpu / count);
                    self.count_mutant(backend, &tested);
                    self.corpus.consider(&key, tested, !self.loading.is_empty(), profiler)?;
                }
                if self.corpus.has_feedback {
                    Arc::make_mut(&mut self.supply.guidance).boosts = self.credit.boosts();
                }
            }
            Output::Measured(backend, Measured { batch, newly_compared }) => {
                self.count_batch(backend, batch.len(), cpu);
                self.stats.compared += newly_compared as u64;
                for provisional in batch {
                    let hit = self.corpus.novelty.hit();
                    let new_probes = provisional.tested.compiled.probes.without(hit);
                    self.credit_probes(backend, new_probes.count());
                    self.corpus.novelty.count(&new_probes);
                    self.corpus.advance(provisional, profiler)?;
                }
            }
            Output::Checked(checked) => {
                self.count_batch(checked.backend, checked.programs, cpu);
                checked.unfit.iter().for_each(|key| self.corpus.parents.retire(key));
                self.corpus.checks.record(checked.backend, &checked.entries)?;
            }
            Output::Triaged => {}
            // With nothing to mutate, libFuzzer still needs runs, to count them and to look at its clock.
            Output::Rested => {
                self.stream.end(false);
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
        self.scheduler.source(source).spend(elapsed.as_secs_f64());
        tally::count_source(&mut self.stats, source, elapsed, cpu);
    }

    fn count_batch(&mut self, backend: usize, programs: usize, cpu: Duration) {
        let own = tally::of_backend(&mut self.stats, backend);
        own.programs += programs as u64;
        own.cpu_seconds += cpu.as_secs_f64();
    }

    /// Without feedback, probes are counted for the user and steer nothing.
    fn as_feedback(&self, new_probes: usize) -> usize {
        if self.corpus.has_feedback { new_probes } else { 0 }
    }

    fn credit_probes(&mut self, backend: usize, new_probes: usize) {
        let reward = self.as_feedback(new_probes);
        self.scheduler.backend(backend).add_probes(reward);
        tally::of_backend(&mut self.stats, backend).new_probes += new_probes as u64;
    }

    fn count_mutant(&mut self, backend: usize, tested: &Tested) {
        let Tested { compiled, origin, .. } = tested;
        // The inputs that have yet to load would have hit most of its probes.
        let is_measured = self.loading.is_empty() && !compiled.probes.is_empty();
        let new_probes = if is_measured { self.corpus.novelty.count(&compiled.probes) } else { 0 };
        if is_measured {
            self.credit.count(&compiled.entry.lineage.steps, new_probes > 0);
        }
        self.credit_probes(backend, new_probes);
        let reward = self.as_feedback(new_probes);
        self.scheduler.source(origin.source).add_probes(reward);
        tally::count_mutant(&mut self.stats, tested, new_probes);
    }
}
