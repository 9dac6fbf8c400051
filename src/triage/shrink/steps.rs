//! Undoing the steps that made a mutant.

use super::deletions::delete_all;
use super::{Answer, Costs, Draft};
use crate::skeleton::{Entry, Step};
use crate::syntax::{Edit, Program, Span};
use crate::triage::outline::Outline;
use std::collections::BTreeSet;

const LARGEST_BATCH: usize = 48;

/// Indices into a mutant's steps.
type Kept = BTreeSet<usize>;

/// Looks for the fewest steps that keep a bug. Most bugs need one or two, at one place.
pub struct StepSearch {
    program: Program,
    steps: Vec<Step>,
    /// The names of what the mutant never uses: the bug may lie there.
    unused: BTreeSet<String>,
    kept: Kept,
    /// The sets that lose the bug. So would their subsets.
    failed: Vec<Kept>,
    /// Steps that went without harm one at a time.
    spare: Kept,
}

impl StepSearch {
    pub fn new(entry: &Entry) -> Self {
        let text = entry.program.text();
        let is_undoable = |step: &&Step| {
            text.get(step.span.range()).is_some()
                && step.inner.map_or(step.undo.is_some(), |inner| step.span.contains(inner))
        };
        let steps: Vec<Step> = entry.lineage.steps.iter().filter(is_undoable).cloned().collect();
        let outline = Outline::new(&entry.program);
        let unused = outline.unreachable(|declaration| outline.name(declaration) == "box");
        Self {
            program: entry.program.clone(),
            unused: unused.into_iter().map(|unused| outline.name(unused).into()).collect(),
            kept: (0..steps.len()).collect(),
            steps,
            failed: vec![],
            spare: Kept::new(),
        }
    }

    /// The next sets to try, the smallest first; none when the search has ended.
    pub fn next_batch(&mut self, costs: Costs) -> Vec<(Kept, Draft)> {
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
            let drafts = sets.into_iter().filter_map(|set| Some((set.clone(), self.draft(&set)?)));
            let batch: Vec<_> = drafts.take(LARGEST_BATCH).collect();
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
        let Some(draft) = self.draft(&self.kept) else { return vec![] };
        let in_draft = |span: Span| {
            let inside = |offset: &usize| span.range().contains(&draft.origin(*offset));
            let mut offsets = (0..draft.program.text().len()).filter(inside);
            let first = offsets.next()?;
            Some(Span::new(first, offsets.next_back().unwrap_or(first) + 1))
        };
        let own = |step: &Step| sides(step).map_or(vec![step.span], Vec::from);
        let spans = |step| own(step).into_iter().filter_map(in_draft).collect();
        self.kept().into_iter().map(spans).collect()
    }

    pub fn kept(&self) -> Vec<&Step> {
        self.kept.iter().map(|&step| &self.steps[step]).collect()
    }

    /// The mutant with only the steps that are needed, and its wrappers if those are all it has.
    pub fn result(&self) -> (Program, Option<Wrappers>) {
        let Some(draft) = self.draft(&self.kept) else { return (self.program.clone(), None) };
        let sides: Option<Vec<[Span; 2]>> = self.kept().into_iter().map(sides).collect();
        let sides = sides.filter(|sides| !sides.is_empty()).map(|sides| sides.concat());
        let wrappers = sides.and_then(|sides| Wrappers::new(&draft, &sides));
        (draft.program, wrappers)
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

    fn draft(&self, kept: &Kept) -> Option<Draft> {
        let undone = self.steps.iter().enumerate().filter(|(index, _)| !kept.contains(index));
        let mut edits: Vec<Edit> = undone
            .flat_map(|(_, step)| match sides(step) {
                Some(sides) => sides.map(Edit::delete).to_vec(),
                None => vec![Edit::replace(step.span, step.undo.clone().unwrap_or_default())],
            })
            .collect();
        edits.sort_by_key(|edit| (edit.span.start, usize::MAX - edit.span.end));
        edits.dedup_by(|inner, outer| inner.span.start < outer.span.end);
        let draft = Draft::new(self.program.clone()).edited(&edits)?;
        // The helpers of the undone steps go too. An initialiser may have effects, so it stays.
        let outline = Outline::new(&draft.program);
        let dead = outline.unreachable(|declaration| {
            let name = outline.name(declaration);
            let is_stored = outline.text(declaration.keyword).starts_with("va")
                && declaration.receiver.is_empty();
            name == "box"
                || self.unused.contains(name)
                || is_stored
                || !outline.is_top_level(declaration)
        });
        draft.edited(&delete_all(&outline, dead))
    }
}

fn sides(step: &Step) -> Option<[Span; 2]> {
    let inner = step.inner?;
    Some([Span::new(step.span.start, inner.start), Span::new(inner.end, step.span.end)])
}

/// The text that steps which keep the meaning put round a program's own. As long as it is left
/// alone, the program without it is a witness, even where every backend has the bug.
#[derive(Debug, Clone)]
pub struct Wrappers {
    /// By offset in the program that reduction starts from.
    is_wrapper: Vec<bool>,
    /// The wrappers, and the declarations that only they use.
    is_frozen: Vec<bool>,
}

impl Wrappers {
    fn new(draft: &Draft, sides: &[Span]) -> Option<Self> {
        let is_side =
            |offset| sides.iter().any(|side| side.range().contains(&draft.origin(offset)));
        let is_wrapper: Vec<bool> = (0..draft.program.text().len()).map(is_side).collect();
        let mut wrappers = Self { is_frozen: is_wrapper.clone(), is_wrapper };
        let bare = wrappers.unwrap(&Draft::new(draft.program.clone()))?;
        let outline = Outline::new(&bare.program);
        let dead = outline.unreachable(|declaration| outline.name(declaration) == "box");
        for helper in dead.into_iter().filter(|declaration| outline.is_top_level(declaration)) {
            let span = outline.span(helper.tokens.clone());
            span.range().for_each(|offset| wrappers.is_frozen[bare.origin(offset)] = true);
        }
        Some(wrappers)
    }

    pub fn unwrap(&self, draft: &Draft) -> Option<Draft> {
        let mut spans: Vec<Span> = Vec::new();
        for offset in
            (0..draft.program.text().len()).filter(|&at| self.is_wrapper[draft.origin(at)])
        {
            match spans.last_mut().filter(|span| span.end == offset) {
                Some(span) => span.end += 1,
                None => spans.push(Span::new(offset, offset + 1)),
            }
        }
        draft.edited(&Vec::from_iter(spans.into_iter().map(Edit::delete)))
    }

    /// Whether changing this text could alter what a wrapper does. Whole declarations may go.
    pub(super) fn forbids(&self, draft: &Draft, outline: &Outline, span: Span) -> bool {
        let tokens = outline.within(span);
        let is_whole =
            outline.declarations.iter().any(|d| d.tokens == tokens && outline.is_top_level(d));
        let is_frozen = |token| self.is_frozen[draft.origin(outline.span(token..token + 1).start)];
        !is_whole && tokens.into_iter().any(is_frozen)
    }
}
