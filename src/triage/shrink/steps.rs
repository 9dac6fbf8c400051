//! Undoing the steps that made a mutant.

use super::goal::{Answer, Costs};
use super::passes::deletions::delete_all;
use super::tracked::{Read, Tracked, reading};
use super::tuning::LARGEST_BATCH;
use super::wrappers::Wrappers;
use crate::skeleton::{Entry, Step};
use crate::syntax::{Edit, Parse, Program, Span};
use crate::triage::outline::{Outline, name_of};
use anyhow::Result;
use std::collections::BTreeSet;

/// Indices into a mutant's steps.
type Kept = BTreeSet<usize>;

/// Looks for the fewest steps that keep a bug. Most bugs need one or two, at one place.
pub struct StepSearch {
    program: Program,
    steps: Vec<Step>,
    kept: Kept,
    /// The sets that lose the bug. So would their subsets.
    failed: Vec<Kept>,
    /// Steps that went without harm one at a time.
    spare: Kept,
    /// Once the search has ended, the mutant with only the steps that are kept.
    result: Option<(Tracked, Option<Wrappers>)>,
}

impl StepSearch {
    pub fn new(entry: &Entry) -> Self {
        let text = entry.program.text();
        let is_undoable = |step: &&Step| {
            text.get(step.span.range()).is_some()
                && step.inner.map_or(step.undo.is_some(), |inner| step.span.contains(inner))
        };
        let steps: Vec<Step> = entry.lineage.steps.iter().filter(is_undoable).cloned().collect();
        Self {
            program: entry.program.clone(),
            kept: (0..steps.len()).collect(),
            steps,
            failed: vec![],
            spare: Kept::new(),
            result: None,
        }
    }

    /// The next sets to try, the smallest first; none when the search has ended.
    pub fn next_candidates(
        &mut self,
        costs: Costs,
        parse: &mut Parse,
    ) -> Result<Vec<(Kept, Tracked)>> {
        if self.steps.is_empty() {
            return Ok(vec![]);
        }
        let Some(tree) = parse(&self.program)? else { return Ok(vec![]) };
        // The bug may lie in what the mutant never uses, so that stays.
        let unused = Outline::new(&tree).unreachable(|declaration| name_of(declaration) == "box");
        let unused = BTreeSet::from_iter(unused.into_iter().map(name_of));
        reading(parse, |read| {
            let batch = self.next_batch(costs, &unused, read);
            if batch.is_empty() {
                self.result = self.keeping(&self.kept, &unused, read).map(|tracked| {
                    let sides: Option<Vec<[Span; 2]>> =
                        self.kept().into_iter().map(sides).collect();
                    let sides = sides.filter(|sides| !sides.is_empty());
                    let wrappers =
                        sides.and_then(|sides| Wrappers::new(&tracked, &sides.concat(), read));
                    (tracked, wrappers)
                });
            }
            batch
        })
    }

    fn next_batch(
        &self,
        costs: Costs,
        unused: &BTreeSet<&str>,
        read: &mut Read,
    ) -> Vec<(Kept, Tracked)> {
        let nests = self.kept.iter().map(|&step| self.nest(step));
        let singles = self.kept.iter().map(|&step| self.with_enclosing(step));
        let all_but_one = self.kept.iter().map(|&step| &self.kept - &Kept::from([step]));
        let mut tiers: Vec<BTreeSet<Kept>> = vec![
            nests.collect(),
            singles.chain([Kept::new()]).collect(),
            BTreeSet::from([&self.kept - &self.spare]),
            all_but_one.collect(),
        ];
        if costs.favour_large_batches() {
            tiers = vec![tiers.into_iter().flatten().collect()];
        }
        for tier in tiers {
            let is_open = |set: &Kept| {
                *set != self.kept && !self.failed.iter().any(|failed| set.is_subset(failed))
            };
            let mut sets: Vec<Kept> = tier.into_iter().filter(is_open).collect();
            sets.sort_by_key(Kept::len);
            let programs = sets
                .into_iter()
                .filter_map(|set| Some((set.clone(), self.keeping(&set, unused, read)?)));
            let batch: Vec<_> = programs.take(LARGEST_BATCH).collect();
            if !batch.is_empty() {
                return batch;
            }
        }
        vec![]
    }

    /// Returns the index of the new best set, if any.
    pub fn answer(&mut self, sets: &[Kept], answers: &[Answer]) -> Option<usize> {
        for (set, answer) in sets.iter().zip(answers) {
            match answer {
                Answer::Lost | Answer::Invalid => self.failed.push(set.clone()),
                Answer::Kept if set.len() + 1 == self.kept.len() => {
                    self.spare.extend(&self.kept - set);
                }
                Answer::Kept | Answer::Valid => {}
            }
        }
        let winner = answers.iter().position(|&answer| answer == Answer::Kept)?;
        self.kept = sets[winner].clone();
        Some(winner)
    }

    /// Whether undoing any of the steps leaves the program's meaning as it is.
    pub fn has_only_wrappers(&self) -> bool {
        self.steps.iter().all(|step| step.inner.is_some())
    }

    /// For each step that is needed, its own text in [`Self::result`].
    pub fn suspects(&self) -> Vec<Vec<Span>> {
        let Some((tracked, _)) = &self.result else { return vec![] };
        let in_tracked = |span: Span| {
            let inside = |offset: &usize| span.range().contains(&tracked.origin(*offset));
            let mut offsets = (0..tracked.program.text().len()).filter(inside);
            let first = offsets.next()?;
            Some(Span::new(first, offsets.next_back().unwrap_or(first) + 1))
        };
        let own = |step: &Step| sides(step).map_or(vec![step.span], Vec::from);
        let spans = |step| own(step).into_iter().filter_map(in_tracked).collect();
        self.kept().into_iter().map(spans).collect()
    }

    pub fn kept(&self) -> Vec<&Step> {
        self.kept.iter().map(|&step| &self.steps[step]).collect()
    }

    /// The mutant with only the steps that are needed, and its wrappers if those are all it has.
    pub fn result(&self) -> (Program, Option<Wrappers>) {
        match &self.result {
            Some((tracked, wrappers)) => (tracked.program.clone(), wrappers.clone()),
            None => (self.program.clone(), None),
        }
    }

    /// The innermost of the steps at this one's place, with all that lie round it.
    fn nest(&self, step: usize) -> Kept {
        let span = |step: &usize| self.steps[*step].span;
        let inside = self.kept.iter().filter(|other| span(&step).contains(span(other)));
        let innermost = inside.map(span).min_by_key(|span| span.len()).unwrap_or(span(&step));
        self.kept.iter().copied().filter(|outer| span(outer).contains(innermost)).collect()
    }

    /// A step that replaced its text takes those inside it along when it goes.
    fn with_enclosing(&self, step: usize) -> Kept {
        let encloses = |&outer: &usize| {
            self.steps[outer].inner.is_none()
                && self.steps[outer].span.contains(self.steps[step].span)
        };
        self.kept.iter().copied().filter(encloses).chain([step]).collect()
    }

    /// The mutant with the other steps undone.
    fn keeping(&self, kept: &Kept, unused: &BTreeSet<&str>, read: &mut Read) -> Option<Tracked> {
        let undone = self.steps.iter().enumerate().filter(|(index, _)| !kept.contains(index));
        let mut edits: Vec<Edit> = undone
            .flat_map(|(_, step)| match sides(step) {
                Some(sides) => sides.map(Edit::delete).to_vec(),
                None => vec![Edit::replace(step.span, step.undo.clone().unwrap_or_default())],
            })
            .collect();
        edits.sort_by_key(|edit| (edit.span.start, usize::MAX - edit.span.end));
        edits.dedup_by(|inner, outer| inner.span.start < outer.span.end);
        let tracked = Tracked::new(self.program.clone()).edited(&edits)?;
        // The helpers of the undone steps go too. An initialiser may have effects, so it stays.
        let tree = read(&tracked.program)?;
        let dead = Outline::new(&tree).unreachable(|declaration| {
            let name = name_of(declaration);
            let is_stored = declaration.kind() == "PROPERTY" && declaration.receiver().is_none();
            name == "box" || unused.contains(name) || is_stored || !declaration.is_top_level()
        });
        tracked.edited(&delete_all(dead))
    }
}

fn sides(step: &Step) -> Option<[Span; 2]> {
    let inner = step.inner?;
    Some([Span::new(step.span.start, inner.start), Span::new(inner.end, step.span.end)])
}
