//! Telling which programs of a failed batch are at fault, and which are to be tried again.

use super::attempt::{diagnostic, file_of, normalized};
use super::plan::{Member, Plan};
use super::report::{Casualty, Failure, LocatedCrash, Message};
use super::source::{slots_named, without_prefixes};
use super::{Compilation, Ending, Outcome, Run, driver, ending};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A compile shows one exception, so from here on the rest is halved to make each try cheaper.
const MANY_CRASHES: usize = 3;

/// A program on its way to an outcome.
pub struct Task<'a> {
    pub member: Member<'a>,
    pub outcome: Outcome,
}

/// Indices of tasks, a slot each.
pub type Batch = Vec<usize>;

/// A batch that has just been tried.
pub struct Tried<'a, 'b> {
    pub batch: &'a [usize],
    pub plan: &'a Plan<'a>,
    pub root: &'a Path,
    pub tasks: &'a mut [Task<'b>],
    /// The slots that the host took out on the way.
    pub gone: BTreeSet<usize>,
    pub has_survived_a_crash: bool,
}

/// Whether nothing ties the failure to a program.
pub fn could_be_the_set_up(failure: &Failure, plan: &Plan) -> bool {
    match failure {
        Failure::Errors(errors) => errors.iter().all(|error| owner(plan, error).is_none()),
        Failure::Crashes { crashes, .. } => crashes.iter().all(|crash| suspect(crash).is_none()),
        Failure::TimedOut | Failure::Exhausted(_) | Failure::Killed(_) => true,
    }
}

/// The slot of the program whose file an error is in.
fn owner(plan: &Plan, error: &Message) -> Option<usize> {
    Some(file_of(plan, error)?.origin?.0)
}

/// The slot that a crash names, unless it names several.
fn suspect(LocatedCrash { crash, path }: &LocatedCrash) -> Option<usize> {
    let texts = crash.causes.iter().map(|cause| &cause.message).chain([path]);
    let named: BTreeSet<usize> = texts.flat_map(|text| slots_named(text)).collect();
    named.first().copied().filter(|_| named.len() == 1)
}

pub fn halves(batch: &[usize]) -> Vec<Batch> {
    batch.chunks(batch.len().div_ceil(2).max(1)).map(Vec::from).collect()
}

impl Tried<'_, '_> {
    /// The slots that are still in the batch, with their tasks.
    pub fn remaining(&self) -> Vec<(usize, usize)> {
        self.batch
            .iter()
            .copied()
            .enumerate()
            .filter(|(slot, _)| !self.gone.contains(slot))
            .collect()
    }

    fn rest(&self) -> Batch {
        self.remaining().into_iter().map(|(_, index)| index).collect()
    }

    /// Settles the casualties that crashed, and returns batches for the others.
    pub fn set_aside(
        &mut self,
        casualties: Vec<Casualty>,
        failure: Option<&Failure>,
    ) -> Vec<Batch> {
        // The compiler also throws to stop after an error, which is no crash.
        let has_errors = matches!(failure, Some(Failure::Errors(_)));
        let mut again = vec![Vec::new()];
        for Casualty { slot, crash } in casualties {
            let Some(&index) = self.batch.get(slot).filter(|_| self.gone.insert(slot)) else {
                continue;
            };
            let task = &mut self.tasks[index];
            match crash {
                None => again[0].push(index),
                Some(_) if has_errors || task.member.source.is_hard_to_move => {
                    again.push(vec![index]);
                }
                Some(crash) => {
                    task.outcome.compilation = Compilation::Crashed(normalized(crash, self.root));
                }
            }
        }
        again
    }

    /// Batches of one for these slots, unless this is one already.
    pub fn set_apart(&mut self, slots: &[usize]) -> Vec<Batch> {
        let mut chosen = self.remaining();
        chosen.retain(|&(slot, _)| self.batch.len() > 1 && slots.contains(&slot));
        self.gone.extend(chosen.iter().map(|&(slot, _)| slot));
        chosen.into_iter().map(|(_, index)| vec![index]).collect()
    }

    /// An ill-formed function fails the whole module. Its name spares the links of a search.
    pub fn blame_loading(&mut self, report: &str) -> Vec<Batch> {
        let (ending, named) = (ending::parse(&without_prefixes(report)), slots_named(report));
        let culprit = self.remaining().into_iter().find(|&(slot, index)| {
            named == BTreeSet::from([slot]) && !self.tasks[index].member.source.is_hard_to_move
        });
        match (culprit, ending) {
            (Some((slot, index)), ending @ Ending::Invalid { .. }) => {
                self.tasks[index].outcome.run = Some(Run { ending, output: String::new() });
                self.gone.insert(slot);
                vec![self.rest()]
            }
            _ => halves(&self.rest()),
        }
    }

    pub fn blame(&mut self, failure: Failure) -> Vec<Batch> {
        let verdict = match failure {
            Failure::Errors(errors) => return self.reject(&errors),
            Failure::Crashes { crashes, last_entered } => {
                return self.blame_crashes(crashes, last_entered);
            }
            // Halving would wait out the limit again at every level.
            _ if self.batch.len() > 1 => return self.rest().into_iter().map(|i| vec![i]).collect(),
            Failure::TimedOut => Compilation::TimedOut,
            Failure::Exhausted(reason) | Failure::Killed(reason) => Compilation::Exhausted(reason),
        };
        self.settle(BTreeMap::from([(0, verdict)]))
    }

    fn reject(&mut self, errors: &[Message]) -> Vec<Batch> {
        let mut by_slot: BTreeMap<usize, Vec<&Message>> = BTreeMap::new();
        for error in errors {
            by_slot.entry(owner(self.plan, error).unwrap_or(usize::MAX)).or_default().push(error);
        }
        let unowned = by_slot.remove(&usize::MAX).unwrap_or_default();
        if by_slot.is_empty() {
            if self.give_up_calls(&unowned) {
                return vec![self.rest()];
            } else if self.batch.len() > 1 {
                return halves(&self.rest());
            }
            by_slot.insert(0, unowned);
        }
        let verdicts = by_slot.into_iter().map(|(slot, errors)| {
            let program = self.tasks[self.batch[slot]].member.source.program;
            let errors =
                errors.iter().map(|error| diagnostic(self.plan, self.root, error, program));
            (slot, Compilation::Rejected(errors.collect()))
        });
        self.settle(verdicts.collect())
    }

    /// Takes out of the driver each `box` that it may not call, such as a suspending one.
    fn give_up_calls(&mut self, errors: &[&Message]) -> bool {
        let mut has_changed = false;
        for error in errors {
            let file = file_of(self.plan, error);
            let slot = file.and_then(|file| driver::slot_on_line(&file.placed.text, error.line));
            if let Some(&index) = slot.and_then(|slot| self.batch.get(slot)) {
                has_changed |= std::mem::take(&mut self.tasks[index].member.is_callable);
            }
        }
        has_changed
    }

    fn blame_crashes(
        &mut self,
        crashes: Vec<LocatedCrash>,
        last_entered: Option<usize>,
    ) -> Vec<Batch> {
        let mut verdicts = BTreeMap::new();
        for located in crashes {
            let culprit = if self.batch.len() == 1 { Some(0) } else { suspect(&located) };
            if let Some(slot) =
                culprit.filter(|&slot| slot < self.batch.len() && !self.gone.contains(&slot))
            {
                let crash = normalized(located.crash, self.root);
                verdicts.entry(slot).or_insert(Compilation::Crashed(crash));
            }
        }
        // What a crash left behind may be the cause, so then no other program is blamed.
        if self.has_survived_a_crash {
            return vec![self.rest()];
        } else if verdicts.is_empty() {
            // A guess is tried alone. Halving the rest bounds the cost of guessing wrong.
            let mut rest = self.rest();
            let entered = last_entered.and_then(|slot| self.batch.get(slot));
            let guess = rest.iter().position(|it| Some(it) == entered).map(|at| rest.remove(at));
            return guess.map(|index| vec![index]).into_iter().chain(halves(&rest)).collect();
        }
        let again = self.settle(verdicts);
        let crashed = |task: &&Task| matches!(task.outcome.compilation, Compilation::Crashed(_));
        let is_common =
            self.tasks.iter().filter(crashed).count() >= MANY_CRASHES.max(self.tasks.len() / 8);
        if is_common { again.iter().flat_map(|batch| halves(batch)).collect() } else { again }
    }

    /// Gives slots their verdicts, except where moving the program may be the cause: those are
    /// tried again in their own packages. The rest go again together.
    pub fn settle(&mut self, mut verdicts: BTreeMap<usize, Compilation>) -> Vec<Batch> {
        let mut again = vec![Vec::new()];
        for (slot, index) in self.remaining() {
            let task = &mut self.tasks[index];
            match verdicts.remove(&slot) {
                None => again[0].push(index),
                Some(_) if self.batch.len() > 1 && task.member.source.is_hard_to_move => {
                    again.push(vec![index]);
                }
                Some(verdict) => task.outcome.compilation = verdict,
            }
        }
        again
    }
}
