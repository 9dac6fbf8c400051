//! Telling which programs of a failed batch are at fault, and which are to be tried again.

use super::grouping::{Batch, halves};
use crate::compiler::build::Artifact;
use crate::compiler::host::{Dropout, Failure, LocatedCrash, Message};
use crate::compiler::plan::{Member, driver, slots_named, without_prefixes};
use crate::compiler::tuning::{CRASHING_PART, MANY_CRASHES};
use crate::compiler::{Compilation, Crash, Ending, Outcome, Run};
use std::collections::{BTreeMap, BTreeSet};

/// A program on its way to an outcome.
pub struct Pending<'a> {
    pub member: Member<'a>,
    pub outcome: Outcome,
}

/// A batch that has just been tried. The methods that settle programs return what to try next.
pub struct Attribution<'a, 'b> {
    batch: &'a [usize],
    artifact: &'a Artifact,
    pub all: &'a mut [Pending<'b>],
    /// The slots that have left the batch.
    gone: BTreeSet<usize>,
    has_survived_a_crash: bool,
}

/// The slot that a crash names, unless it names several.
fn suspect(LocatedCrash { crash, path }: &LocatedCrash) -> Option<usize> {
    let texts = crash.causes.iter().map(|cause| &cause.message).chain([path]);
    let named: BTreeSet<usize> = texts.flat_map(|text| slots_named(text)).collect();
    named.first().copied().filter(|_| named.len() == 1)
}

impl<'a, 'b> Attribution<'a, 'b> {
    pub fn new(batch: &'a [usize], artifact: &'a Artifact, all: &'a mut [Pending<'b>]) -> Self {
        Self { batch, artifact, all, gone: BTreeSet::new(), has_survived_a_crash: false }
    }

    pub fn holds(&self, slot: usize) -> bool {
        slot < self.batch.len() && !self.gone.contains(&slot)
    }

    /// The slots that are still in the batch, each with the index of its program.
    pub fn remaining(&self) -> Vec<(usize, usize)> {
        self.batch.iter().copied().enumerate().filter(|&(slot, _)| self.holds(slot)).collect()
    }

    fn rest(&self) -> Batch {
        self.remaining().into_iter().map(|(_, index)| index).collect()
    }

    /// Whether moving the program in `slot` under a package could be what breaks it.
    fn doubts_the_move(&self, slot: usize) -> bool {
        self.batch.len() > 1 && self.all[self.batch[slot]].member.prepared.is_hard_to_move
    }

    /// The slot of the program whose file an error is in.
    fn owner(&self, error: &Message) -> Option<usize> {
        Some(self.artifact.plan.layout.file_at(&error.path)?.origin?.slot)
    }

    /// Whether nothing ties the failure to a program.
    pub fn could_be_the_set_up(&self, failure: &Failure) -> bool {
        match failure {
            Failure::Errors(errors) => errors.iter().all(|error| self.owner(error).is_none()),
            Failure::Crashes { crashes, .. } => crashes.iter().all(|it| suspect(it).is_none()),
            Failure::TimedOut | Failure::Exhausted(_) | Failure::Killed(_) => true,
        }
    }

    /// Settles the dropouts that crashed. The rejected ones go again for their diagnostics.
    pub fn set_aside(&mut self, dropouts: Vec<Dropout>, failure: Option<&Failure>) -> Vec<Batch> {
        // The compiler also throws to stop after an error, which is no crash.
        let has_errors = matches!(failure, Some(Failure::Errors(_)));
        let mut again = vec![Vec::new()];
        for Dropout { slot, thrown } in dropouts {
            self.has_survived_a_crash |= !thrown.is_empty();
            let Some(&index) = self.batch.get(slot).filter(|_| self.gone.insert(slot)) else {
                continue;
            };
            if thrown.is_empty() {
                again[0].push(index);
            } else if has_errors || self.doubts_the_move(slot) {
                again.push(vec![index]);
            } else {
                let crash = Crash { causes: thrown, after_frontend: true };
                self.all[index].outcome.compilation = self.artifact.crashed(crash);
            }
        }
        again
    }

    /// Batches of one for these slots, unless this is one already.
    pub fn set_apart(&mut self, slots: &[usize]) -> Vec<Batch> {
        let is_chosen = |&&slot: &&usize| self.batch.len() > 1 && self.gone.insert(slot);
        slots.iter().filter(is_chosen).map(|&slot| vec![self.batch[slot]]).collect()
    }

    /// An ill-formed function fails the whole module. Its name spares the links of a search.
    /// The slots before `first` have run.
    pub fn blame_loading(&mut self, first: usize, run: Run) -> Vec<Batch> {
        self.gone.extend(0..first);
        if let Ending::Invalid { detail, .. } = &run.ending
            && let [slot] = Vec::from_iter(slots_named(detail))[..]
            && self.holds(slot)
            && !self.doubts_the_move(slot)
        {
            self.all[self.batch[slot]].outcome.run = Some(run.map_text(without_prefixes));
            self.gone.insert(slot);
            return vec![self.rest()];
        }
        halves(&self.rest())
    }

    pub fn blame(&mut self, failure: Failure) -> Vec<Batch> {
        match failure {
            Failure::Errors(errors) => self.reject(errors),
            Failure::Crashes { crashes, last_entered } => self.blame_crashes(crashes, last_entered),
            // Halving would wait out the limit again at every level.
            _ if self.batch.len() > 1 => self.rest().into_iter().map(|index| vec![index]).collect(),
            _ => self.settle(BTreeMap::from([(0, self.artifact.verdict(failure))])),
        }
    }

    fn reject(&mut self, errors: Vec<Message>) -> Vec<Batch> {
        let (mut by_slot, mut unowned) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for error in errors {
            self.owner(&error)
                .map_or(&mut unowned, |it| by_slot.entry(it).or_default())
                .push(error);
        }
        if by_slot.is_empty() {
            if self.stop_calling(&unowned) {
                return vec![self.rest()];
            } else if self.batch.len() > 1 {
                return halves(&self.rest());
            }
            by_slot.insert(0, unowned);
        }
        let verdict = |(slot, errors)| (slot, self.artifact.verdict(Failure::Errors(errors)));
        self.settle(by_slot.into_iter().map(verdict).collect())
    }

    /// Takes out of the driver each `box` that it may not call, such as a suspending one.
    fn stop_calling(&mut self, errors: &[Message]) -> bool {
        let mut has_changed = false;
        for error in errors {
            let file = self.artifact.plan.layout.file_at(&error.path);
            let slot = file.and_then(|file| driver::slot_on_line(&file.placed.text, error.line));
            if let Some(&index) = slot.and_then(|slot| self.batch.get(slot)) {
                has_changed |= std::mem::take(&mut self.all[index].member.is_callable);
            }
        }
        has_changed
    }

    fn blame_crashes(
        &mut self,
        crashes: Vec<LocatedCrash>,
        last_entered: Option<usize>,
    ) -> Vec<Batch> {
        // What a crash left behind may be the cause, so then no other program is blamed.
        if self.has_survived_a_crash {
            return vec![self.rest()];
        }
        let mut verdicts = BTreeMap::new();
        for located in crashes {
            let culprit = if self.batch.len() == 1 { Some(0) } else { suspect(&located) };
            if let Some(slot) = culprit.filter(|&slot| self.holds(slot)) {
                verdicts.entry(slot).or_insert(self.artifact.crashed(located.crash));
            }
        }
        if verdicts.is_empty() {
            // A guess is tried alone. Halving the rest bounds the cost of guessing wrong.
            let guess = Vec::from_iter(last_entered.filter(|&slot| self.holds(slot)));
            return [self.set_apart(&guess), halves(&self.rest())].concat();
        }
        let again = self.settle(verdicts);
        let crashed = |it: &&Pending| matches!(it.outcome.compilation, Compilation::Crashed(_));
        let is_common = self.all.iter().filter(crashed).count()
            >= MANY_CRASHES.max(self.all.len() / CRASHING_PART);
        if is_common { again.iter().flat_map(|batch| halves(batch)).collect() } else { again }
    }

    /// Gives slots their verdicts, except where moving the program may be the cause: those are
    /// tried again in their own packages. The rest go again together.
    pub fn settle(&mut self, mut verdicts: BTreeMap<usize, Compilation>) -> Vec<Batch> {
        let mut again = vec![Vec::new()];
        for (slot, index) in self.remaining() {
            match verdicts.remove(&slot) {
                None => again[0].push(index),
                Some(_) if self.doubts_the_move(slot) => again.push(vec![index]),
                Some(verdict) => self.all[index].outcome.compilation = verdict,
            }
        }
        again
    }
}
