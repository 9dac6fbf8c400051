//! Undoing the steps that made a mutant.

use super::Draft;
use crate::skeleton::{Entry, Step};
use crate::syntax::{Edit, Program, Span};
use crate::triage::outline::Outline;
use std::collections::BTreeSet;

/// Indices into a mutant's steps.
type Kept = BTreeSet<usize>;

/// Looks for the fewest steps that keep a bug. Most bugs need one or two.
pub struct StepSearch {
    program: Program,
    steps: Vec<Step>,
    kept: Kept,
    tried: BTreeSet<Kept>,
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
        let kept: Kept = (0..steps.len()).collect();
        let tried = BTreeSet::from([kept.clone()]);
        Self { program: entry.program.clone(), steps, kept, tried, spare: Kept::new() }
    }

    /// At most `most` sets to try, the likeliest to end the search first; none when it has ended.
    pub fn next_batch(&mut self, most: usize) -> Vec<(Kept, Draft)> {
        let singles = self.kept.iter().map(|&step| self.with_enclosing(step));
        let without_spare = &self.kept - &self.spare;
        let all_but_one = self.kept.iter().map(|&step| &self.kept - &Kept::from([step]));
        let small: Vec<Kept> = singles.chain([Kept::new()]).collect();
        let large: Vec<Kept> = [without_spare].into_iter().chain(all_but_one).collect();
        for sets in [small, large] {
            let untried: Vec<Kept> =
                sets.into_iter().filter(|set| self.tried.insert(set.clone())).take(most).collect();
            let batch: Vec<_> = untried
                .into_iter()
                .filter_map(|set| Some((set.clone(), self.draft(&set)?)))
                .collect();
            if !batch.is_empty() {
                return batch;
            }
        }
        vec![]
    }

    /// Takes in the sets of a batch that kept the bug.
    pub fn accept(&mut self, successes: &[Kept]) {
        for set in successes.iter().filter(|set| set.len() + 1 == self.kept.len()) {
            self.spare.extend(&self.kept - set);
        }
        if let Some(smallest) = successes.iter().min_by_key(|set| set.len()) {
            self.kept = smallest.clone();
        }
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
        Draft::new(self.program.clone()).edited(&edits)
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
