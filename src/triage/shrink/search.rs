//! The phases of a search, and what it makes of the answers.

use super::base::Base;
use super::batch::{Batch, Memory};
use super::candidates::{Candidate, Key};
use super::change::{Change, Pass};
use super::goal::{Answer, Costs, Goal};
use super::passes::names;
use super::probabilities::Probabilities;
use super::tracked::{Read, Size, Tracked, reading};
use super::tuning::LARGEST_BATCH;
use crate::skeleton::Skeleton;
use crate::syntax::{Parse, Program, Span};
use crate::triage::outline::{Layout, Outline};
use anyhow::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Formatting and dropping what is unreachable, which nearly always works.
    Prune,
    Format,
    Shrink,
    /// Dropping what is unused, however little that gains.
    Sweep,
    Rename,
    Finished,
}

pub struct Search {
    goal: Goal,
    costs: Costs,
    best: Tracked,
    skeleton: Option<Skeleton>,
    phase: Phase,
    layout: Layout,
    may_format_again: bool,
    keeps_names: bool,
    memory: Memory,
    /// Something was accepted since the failed changes last became stale.
    has_progressed: bool,
}

impl Search {
    /// Each of `suspects` is a part of the program that the bug is thought to need.
    pub fn new(program: Program, suspects: &[Vec<Span>], goal: Goal, costs: Costs) -> Self {
        let best = Tracked::new(program);
        Self {
            goal,
            costs,
            memory: Memory {
                probabilities: Probabilities::new(&best, suspects),
                ..Memory::default()
            },
            best,
            skeleton: None,
            phase: Phase::Prune,
            layout: Layout::Compact,
            may_format_again: true,
            keeps_names: false,
            has_progressed: false,
        }
    }

    /// For a program whose names are short and telling already.
    pub fn keep_names(&mut self) {
        self.keeps_names = true;
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether the batch at hand only formats the original and drops what it never reaches.
    pub fn is_opening(&self) -> bool {
        matches!(self.phase, Phase::Prune | Phase::Format)
    }

    /// Leaves only what is unused to drop, and the names to shorten.
    pub fn hurry(&mut self) {
        if self.phase == Phase::Shrink {
            self.phase = Phase::Sweep;
        }
    }

    /// The smallest first; empty once no change is left to try. Each batch must be answered before
    /// the next.
    pub fn next_candidates(&mut self, parse: &mut Parse) -> Result<Vec<Candidate>> {
        let Some(tree) = parse(&self.best.program)? else { return Ok(vec![]) };
        reading(parse, |read| self.next_batch(&Outline::new(&tree), read))
    }

    fn next_batch(&mut self, outline: &Outline, read: &mut Read) -> Vec<Candidate> {
        while self.phase != Phase::Finished {
            let mut batch = match self.phase {
                Phase::Prune | Phase::Format => Vec::from_iter(self.opening(outline, read)),
                Phase::Sweep => self.sweep(outline, read),
                Phase::Rename if self.keeps_names => vec![],
                _ => self.choose(outline, read),
            };
            if !batch.is_empty() {
                batch.sort_by_key(|candidate| candidate.size);
                return batch;
            }
            self.phase = match self.phase {
                Phase::Prune => Phase::Format,
                Phase::Shrink if std::mem::take(&mut self.has_progressed) => {
                    self.memory.stale.extend(self.memory.answers.drain().map(|(key, _)| key));
                    self.memory.probabilities.soften();
                    Phase::Shrink
                }
                // What could not be formatted may be gone by now.
                Phase::Shrink
                    if self.layout == Layout::Untouched
                        && std::mem::take(&mut self.may_format_again) =>
                {
                    self.layout = Layout::KeepLines;
                    Phase::Format
                }
                Phase::Format => Phase::Shrink,
                Phase::Shrink => Phase::Sweep,
                Phase::Sweep => Phase::Rename,
                Phase::Rename | Phase::Finished => Phase::Finished,
            };
        }
        vec![]
    }

    /// Returns the index of the new best candidate, if any.
    pub fn answer(&mut self, batch: &[Candidate], answers: &[Answer]) -> Option<usize> {
        for (candidate, &answer) in batch.iter().zip(answers) {
            let removes = candidate.key.as_ref().is_none_or(|key| key.pass.removes_code());
            if answer == Answer::Lost && removes {
                self.memory.probabilities.blame(&self.best, &candidate.tracked);
            }
            if let Some(key) = &candidate.key {
                let is_success = answer != Answer::Invalid && (removes || answer != Answer::Lost);
                self.memory.probabilities.count(key.pass, is_success);
                self.memory.answers.insert(key.clone(), answer);
            }
        }
        let winner = answers.iter().position(|&answer| answer == Answer::Kept);
        match (self.phase, winner) {
            (Phase::Sweep, None) => self.phase = Phase::Rename,
            (Phase::Prune, None) => self.phase = Phase::Format,
            (Phase::Format, None) => (self.phase, self.layout) = (Phase::Shrink, Layout::Untouched),
            (Phase::Prune | Phase::Format, Some(_)) => self.phase = Phase::Shrink,
            // Names seldom matter, but shorter ones let lines be joined, as other changes may have.
            (Phase::Rename, None)
                if self.layout == Layout::Compact && answers == [Answer::Lost] =>
            {
                (self.phase, self.layout) = (Phase::Shrink, Layout::KeepLines);
                self.memory.answers.clear();
                self.memory.probabilities.soften();
            }
            _ => self.has_progressed |= winner.is_some(),
        }
        let winner = winner?;
        if let Some(key) = &batch[winner].key {
            self.memory.answers.remove(key);
        }
        (self.best, self.skeleton) = (batch[winner].tracked.clone(), None);
        Some(winner)
    }

    /// The types of the best program, which let the next changes fit.
    pub fn set_skeleton(&mut self, skeleton: Option<Skeleton>) {
        self.skeleton = skeleton;
    }

    /// For when one compile turns out to answer for every candidate after all.
    pub fn expect_every_answer(&mut self) {
        self.costs.is_success_costly = false;
    }

    fn opening(&self, outline: &Outline, read: &mut Read) -> Option<Candidate> {
        if self.phase == Phase::Format {
            return self.goal.finish(&self.best, outline, self.layout);
        }
        let pruned = self.best.edited(&self.goal.pruning(&self.best, outline)?)?;
        self.goal.finish(&pruned, &Outline::new(&read(&pruned.program)?), self.layout)
    }

    /// Each unused part is tried once: all that are left together, and each alone.
    fn sweep(&mut self, outline: &Outline, read: &mut Read) -> Vec<Candidate> {
        let mut changes = self.goal.leftovers(&self.best, outline);
        let key = |change: &Change| Key {
            pass: Pass::Leftover,
            places: Vec::from_iter(
                change
                    .edits
                    .iter()
                    .take(1)
                    .map(|it| (self.best.origin(it.span.start), 0, String::new())),
            ),
            cleans_up: false,
        };
        let has_failed = |it: &Change| {
            matches!(self.memory.answers.get(&key(it)), Some(Answer::Lost | Answer::Invalid))
        };
        changes.retain(|change| !has_failed(change));
        changes.truncate(LARGEST_BATCH - 1);
        let together = Vec::from_iter(changes.iter().flat_map(|it| it.edits.clone()));
        let alone = changes.iter().map(|change| (&change.edits, Some(key(change))));
        let mut batch = Vec::new();
        for (edits, key) in alone.chain((changes.len() > 1).then_some((&together, None))) {
            let mut made = || {
                let tracked = self.best.edited(edits)?;
                let tree = read(&tracked.program)
                    .filter(|it| !it.has_errors() || outline.tree.has_errors())?;
                self.goal.finish(&tracked, &Outline::new(&tree), self.layout)
            };
            let made = made().filter(|it| it.size < Size::of(&self.best.program));
            batch.extend(made.map(|candidate| Candidate { key, ..candidate }));
        }
        batch
    }

    fn choose(&mut self, outline: &Outline, read: &mut Read) -> Vec<Candidate> {
        let is_renaming = self.phase == Phase::Rename;
        let changes = match is_renaming {
            true => names::changes(outline, !matches!(self.goal, Goal::Compile)),
            false => self.goal.changes(&self.best, outline, self.skeleton.as_ref()),
        };
        let base = &Base::new(outline, &self.memory.probabilities.risks(&self.best));
        let Self { goal, best, memory, .. } = self;
        let (costs, layout) = (self.costs, self.layout);
        Batch { goal, costs, layout, is_renaming, best, base, memory, read }.choose(&changes)
    }
}
