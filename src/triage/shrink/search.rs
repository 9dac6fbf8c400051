//! Which changes to try next, and what to make of the answers.
//!
//! A compile costs a thousand times what a candidate does, so the search ranks every possible change
//! by its likely gain, skips those that cannot compile, and remembers each answer.

use super::base::{Base, declared_names};
use super::change::{Change, Pass};
use super::draft::NOT_SELF_CHECKING;
use super::{
    Draft, Size, Wrappers, declarations, deletions, expressions, inlining, meaning, names,
};
use crate::skeleton::Skeleton;
use crate::syntax::{Edit, Program, Span};
use crate::triage::outline::{Outline, formatting};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const LARGEST_BATCH: usize = 32;
const BATCH_BYTES: usize = 16_000;

/// What the search may change.
#[derive(Debug, Clone)]
pub enum Goal {
    /// The bug shows in compiling or loading, so what `box()` returns is given up. `hints` are words
    /// from the compiler's message, which often names the declaration at fault.
    Compile { hints: BTreeSet<String> },
    /// A witness says whether a candidate is right.
    Run,
    /// The witness is the candidate without these wrappers.
    Unwrap(Wrappers),
    /// There is no witness.
    KeepMeaning,
}

#[derive(Debug, Clone)]
pub struct Candidate {
    pub draft: Draft,
    size: Size,
    /// Of the one change that made it.
    source: Option<(Pass, Key)>,
}

/// A change, wherever other changes have moved it to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Key {
    pass: Pass,
    places: Vec<(usize, usize, String)>,
    /// What the change leaves unused goes too.
    cleans_up: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Formatting and dropping what is unreachable, which nearly always works.
    Prune,
    Format,
    Shrink,
    Rename,
    Finished,
}

pub struct Search {
    goal: Goal,
    /// Each candidate that keeps the bug costs its batch another compile, or a time-out.
    is_success_costly: bool,
    best: Draft,
    skeleton: Option<Skeleton>,
    phase: Phase,
    formats: bool,
    answers: HashMap<Key, bool>,
    /// Something was accepted since the failed changes were last forgotten.
    has_progressed: bool,
    tried: HashSet<blake3::Hash>,
    /// Successes and tries.
    record: BTreeMap<Pass, (f64, f64)>,
    batch_size: usize,
}

impl Search {
    pub fn new(program: Program, goal: Goal, is_success_costly: bool) -> Self {
        Self {
            goal,
            is_success_costly,
            best: Draft::new(program),
            skeleton: None,
            phase: Phase::Prune,
            formats: true,
            answers: HashMap::new(),
            has_progressed: false,
            tried: HashSet::new(),
            record: BTreeMap::new(),
            batch_size: if is_success_costly { 2 } else { LARGEST_BATCH },
        }
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether the batch at hand only formats the original and drops what it never reaches.
    pub fn is_opening(&self) -> bool {
        matches!(self.phase, Phase::Prune | Phase::Format)
    }

    /// Empty once no change is left to try. Each batch must be answered before the next.
    pub fn next_batch(&mut self) -> Vec<Candidate> {
        while self.phase != Phase::Finished {
            let best = self.best.clone();
            let outline = Outline::new(&best.program);
            let batch = match self.phase {
                Phase::Prune | Phase::Format => Vec::from_iter(self.opening(&outline)),
                _ => self.choose(&outline),
            };
            if !batch.is_empty() {
                return batch;
            }
            self.phase = match self.phase {
                Phase::Prune => Phase::Format,
                // A change that failed may work now that others have been made.
                Phase::Shrink if std::mem::take(&mut self.has_progressed) => {
                    self.answers.clear();
                    Phase::Shrink
                }
                Phase::Format => Phase::Shrink,
                Phase::Shrink => Phase::Rename,
                Phase::Rename | Phase::Finished => Phase::Finished,
            };
        }
        vec![]
    }

    /// Takes in which candidates kept the bug. Returns the index of the new best one, if any.
    pub fn answer(&mut self, batch: &[Candidate], kept_bug: &[bool]) -> Option<usize> {
        for (candidate, &success) in batch.iter().zip(kept_bug) {
            if let Some((pass, key)) = &candidate.source {
                self.answers.insert(key.clone(), success);
                let (successes, tries) = self.record.entry(*pass).or_default();
                (*successes, *tries) = (*successes + f64::from(u8::from(success)), *tries + 1.0);
            }
        }
        let successes = (0..batch.len()).filter(|&index| kept_bug[index]);
        if self.is_success_costly {
            self.batch_size = match successes.clone().count() {
                0 => self.batch_size * 2,
                count => batch.len() / count.pow(2).min(4),
            }
            .clamp(2, LARGEST_BATCH);
        }
        let winner = successes.min_by_key(|&index| batch[index].size);
        match (self.phase, winner) {
            (Phase::Prune, None) => self.phase = Phase::Format,
            (Phase::Format, None) => (self.phase, self.formats) = (Phase::Shrink, false),
            (Phase::Prune | Phase::Format, Some(_)) => self.phase = Phase::Shrink,
            _ => self.has_progressed |= winner.is_some(),
        }
        let winner = winner?;
        if let Some((_, key)) = &batch[winner].source {
            self.answers.remove(key);
        }
        (self.best, self.skeleton) = (batch[winner].draft.clone(), None);
        Some(winner)
    }

    /// The types of the best program, which let the next changes fit.
    pub fn set_skeleton(&mut self, skeleton: Option<Skeleton>) {
        self.skeleton = skeleton;
    }

    fn opening(&self, outline: &Outline) -> Option<Candidate> {
        let edits = match self.phase {
            Phase::Prune => {
                self.changes(outline)
                    .into_iter()
                    .find(|change| change.pass == Pass::Unreachable)?
                    .edits
            }
            _ => vec![],
        };
        let (draft, size) = self.finish(self.best.edited(&edits)?)?;
        Some(Candidate { draft, size, source: None })
    }

    fn changes(&self, outline: &Outline) -> Vec<Change> {
        let mut changes = Vec::new();
        let is_static = matches!(self.goal, Goal::Compile { .. });
        match (self.phase, &self.goal) {
            (Phase::Rename, _) => names::changes(outline, !is_static, &mut changes),
            (_, Goal::KeepMeaning) => meaning::changes(outline, &mut changes),
            (Phase::Prune, _) => changes.extend(deletions::unreachable(outline)),
            _ => {
                if is_static {
                    deletions::slices(outline, &mut changes);
                    changes.extend(names::retire_box(outline));
                }
                deletions::changes(outline, &mut changes);
                declarations::changes(outline, &mut changes);
                inlining::changes(outline, &mut changes);
                expressions::changes(outline, self.skeleton.as_ref(), &mut changes);
            }
        }
        if let (Goal::Unwrap(wrappers), false) = (&self.goal, self.phase == Phase::Rename) {
            let is_free = |edit: &Edit| !wrappers.forbids(&self.best, outline, edit.span);
            for change in &mut changes {
                if change.pass == Pass::Unreachable {
                    change.edits.retain(is_free);
                }
            }
            changes.retain(|change| change.edits.iter().all(is_free));
        }
        changes.retain(|change| !change.edits.is_empty());
        changes
    }

    /// First the changes that worked beside the last winner, together; then the most promising.
    fn choose(&mut self, outline: &Outline) -> Vec<Candidate> {
        let base = Base::new(outline);
        let changes = self.changes(outline);
        let mut ranked: Vec<(f64, &Change, Key)> = Vec::new();
        for change in &changes {
            let (direct, with_unused) = base.gain(change);
            let chance = self.chance(outline, change);
            // A slice's root has just lost its callers, and must not go after them.
            if change.pass == Pass::Slice {
                ranked.push((chance * direct, change, self.key(change, false)));
                continue;
            }
            ranked.push((chance * with_unused, change, self.key(change, true)));
            if with_unused > direct && !matches!(self.goal, Goal::KeepMeaning) {
                ranked.push((chance * direct / 2.0, change, self.key(change, false)));
            }
        }
        ranked.retain(|(_, _, key)| self.answers.get(key) != Some(&false));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (proven, untried): (Vec<_>, Vec<_>) =
            ranked.into_iter().partition(|(_, _, key)| self.answers.contains_key(key));

        let mut batch = self.combinations(&base, proven.iter().map(|(_, change, _)| *change));
        if self.is_success_costly && !batch.is_empty() {
            return batch;
        }
        let mut bytes = 0;
        let mut proven_singles = 0;
        for (_, change, key) in proven.into_iter().chain(untried) {
            let is_proven = self.answers.contains_key(&key);
            if batch.len() >= self.batch_size || (bytes > BATCH_BYTES && batch.len() > 1) {
                break;
            } else if is_proven && proven_singles > 0 {
                continue;
            }
            match self.candidate(&base, &change.edits, key.cleans_up, change.pass) {
                Some(candidate) => {
                    bytes += candidate.draft.program.text().len();
                    proven_singles += usize::from(is_proven);
                    batch.push(Candidate { source: Some((change.pass, key)), ..candidate });
                    if change.pass == Pass::RenameAll {
                        break;
                    }
                }
                None => drop(self.answers.insert(key, false)),
            }
        }
        batch
    }

    /// All of the changes that do not clash, and where a try is cheap, ever shorter runs of them.
    fn combinations<'c>(
        &mut self,
        base: &Base,
        proven: impl Iterator<Item = &'c Change>,
    ) -> Vec<Candidate> {
        let mut edits: Vec<Edit> = Vec::new();
        let mut ends = Vec::new();
        for change in proven {
            let clashes = |new: &Edit| {
                edits
                    .iter()
                    .any(|old| old.span.overlaps(new.span) || (old == new && !new.span.is_empty()))
            };
            if !change.edits.iter().any(clashes) {
                edits.extend(change.edits.clone());
                ends.push(edits.len());
            }
        }
        let counts = std::iter::successors(Some(ends.len()), |count| Some(count * 2 / 3));
        let most = if self.is_success_costly { 1 } else { LARGEST_BATCH };
        let counts = counts.take_while(|&count| count > 1);
        let combined = counts.filter_map(|count| {
            self.candidate(base, &edits[..ends[count - 1]], true, Pass::Statements)
        });
        combined.take(most).collect()
    }

    fn chance(&self, outline: &Outline, change: &Change) -> f64 {
        /// How many tries the prior is worth.
        const TRUST: f64 = 6.0;
        let (successes, tries) = self.record.get(&change.pass).copied().unwrap_or_default();
        let chance = (successes + TRUST * change.pass.prior()) / (tries + TRUST);
        let (Goal::Compile { hints }, Pass::Slice, Some(anchor)) =
            (&self.goal, change.pass, change.anchor)
        else {
            return chance;
        };
        let root = outline.declarations.iter().find(|d| d.keyword == outline.within(anchor).start);
        if root.is_some_and(|root| hints.contains(outline.name(root))) { 1.0 } else { chance }
    }

    fn key(&self, change: &Change, cleans_up: bool) -> Key {
        let place = |span: Span, text: &str| {
            (self.best.origin(span.start), self.best.origin(span.end.max(1) - 1), text.to_owned())
        };
        let places = match change.anchor {
            Some(anchor) => vec![place(anchor, "")],
            None => change.edits.iter().map(|edit| place(edit.span, &edit.text)).collect(),
        };
        Key { pass: change.pass, places, cleans_up }
    }

    /// `None` if the result is no smaller, has been tried, or uses a name whose declaration is gone.
    fn candidate(
        &mut self,
        base: &Base,
        edits: &[Edit],
        cleans_up: bool,
        pass: Pass,
    ) -> Option<Candidate> {
        let mut draft = self.best.edited(edits)?;
        if cleans_up && self.phase == Phase::Shrink {
            draft = self.without_newly_unused(base, &draft)?;
        }
        let outline = Outline::new(&draft.program);
        let declared = declared_names(&outline);
        let is_lost = |word: &str| base.declared.contains(word) && !declared.contains(word);
        let needs_box = !matches!(self.goal, Goal::Compile { .. }) && base.declared.contains("box");
        let is_hopeless = (pass != Pass::MentionedDeclaration
            && outline.words(outline.all()).any(is_lost))
            || (needs_box && !declared.contains("box"));
        if is_hopeless || Size::of(&outline) >= base.size {
            return None;
        }
        let (draft, size) = self.finish(draft)?;
        self.tried.insert(draft.program.hash()).then_some(Candidate { draft, size, source: None })
    }

    fn without_newly_unused(&self, base: &Base, draft: &Draft) -> Option<Draft> {
        let outline = Outline::new(&draft.program);
        let is_wanted = |name: &str| name == "box" || base.unused.contains(name);
        let mut dead = outline.unreachable(|declaration| is_wanted(outline.name(declaration)));
        match &self.goal {
            Goal::KeepMeaning => dead = meaning::without_effects(&outline, dead),
            Goal::Unwrap(wrappers) => {
                dead.retain(|d| !wrappers.forbids(draft, &outline, outline.span(d.tokens.clone())));
            }
            _ => {}
        }
        draft.edited(&deletions::delete_all(&outline, dead))
    }

    /// Formats the draft, and says in it that `box()` need not return `OK` if that may have changed.
    fn finish(&self, mut draft: Draft) -> Option<(Draft, Size)> {
        if let Goal::Compile { .. } = self.goal {
            let has_box = Outline::new(&draft.program).top_level_function("box").is_some();
            let text = draft.program.text();
            match text.find(NOT_SELF_CHECKING) {
                None if has_box => {
                    draft = draft.edited(&[Edit::insert(text.len(), NOT_SELF_CHECKING)])?
                }
                Some(at) if !has_box => {
                    draft = draft
                        .edited(&[Edit::delete(Span::new(at, at + NOT_SELF_CHECKING.len()))])?;
                }
                _ => {}
            }
        }
        let outline = Outline::new(&draft.program);
        let edits = if self.formats { formatting(&outline) } else { vec![] };
        Some((draft.edited(&edits)?, Size::of(&outline)))
    }
}
