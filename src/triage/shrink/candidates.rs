//! From the changes that a goal allows to programs that are worth a compile.

use super::base::{Base, declared_names};
use super::change::{Change, Pass};
use super::draft::NOT_SELF_CHECKING;
use super::{Draft, Goal, Size, declarations, deletions, expressions, inlining, meaning, names};
use crate::skeleton::Skeleton;
use crate::syntax::{Edit, Span};
use crate::triage::outline::{Layout, Outline, formatting};

impl Goal {
    /// Every change to `draft` but renaming.
    pub(super) fn changes(
        &self,
        draft: &Draft,
        outline: &Outline,
        skeleton: Option<&Skeleton>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        if matches!(self, Self::KeepMeaning) {
            meaning::changes(outline, &mut changes);
        } else {
            if matches!(self, Self::Compile) {
                deletions::slices(outline, &mut changes);
                changes.extend(names::retire_box(outline));
            }
            deletions::changes(outline, &mut changes);
            declarations::changes(outline, &mut changes);
            inlining::changes(outline, &mut changes);
            expressions::changes(outline, skeleton, matches!(self, Self::Compile), &mut changes);
        }
        self.allowed(draft, outline, changes)
    }

    /// The edits that drop what `box()` never reaches.
    pub(super) fn pruning(&self, draft: &Draft, outline: &Outline) -> Option<Vec<Edit>> {
        let changes = match self {
            Self::KeepMeaning => self.changes(draft, outline, None),
            _ => self.allowed(draft, outline, Vec::from_iter(deletions::unreachable(outline))),
        };
        changes.into_iter().find(|change| change.pass == Pass::Unreachable).map(|it| it.edits)
    }

    fn allowed(&self, draft: &Draft, outline: &Outline, mut changes: Vec<Change>) -> Vec<Change> {
        if let Self::Unwrap(wrappers) = self {
            let is_free = |edit: &Edit| !wrappers.forbids(draft, outline, edit.span);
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

    /// Whether `draft` is no smaller than the base, or uses a name whose declaration is gone.
    pub(super) fn is_hopeless(&self, base: &Base, draft: &Draft, pass: Pass) -> bool {
        let outline = Outline::new(&draft.program);
        let declared = declared_names(&outline);
        let is_lost = |word: &str| base.declared.contains(word) && !declared.contains(word);
        let needs_box = !matches!(self, Self::Compile) && base.declared.contains("box");
        // A crash in the frontend may come before the error, and nothing else compiles a wrapper.
        let may_lose_name = pass == Pass::MentionedDeclaration && !matches!(self, Self::Unwrap(_));
        (!may_lose_name && outline.words(outline.all()).any(is_lost))
            || (needs_box && !declared.contains("box"))
            || Size::of(&outline) >= base.size
    }

    pub(super) fn without_newly_unused(&self, base: &Base, draft: &Draft) -> Option<Draft> {
        let outline = Outline::new(&draft.program);
        let is_wanted = |name: &str| name == "box" || base.unused.contains(name);
        let mut dead = outline.unreachable(|declaration| is_wanted(outline.name(declaration)));
        match self {
            Self::KeepMeaning => dead = meaning::without_effects(&outline, dead),
            Self::Unwrap(wrappers) => {
                dead.retain(|d| !wrappers.forbids(draft, &outline, outline.span(d.tokens.clone())));
            }
            _ => {}
        }
        draft.edited(&deletions::delete_all(&outline, dead))
    }

    /// Formats the draft, and says in it that `box()` need not return `OK` if that may have changed.
    pub(super) fn finish(&self, mut draft: Draft, layout: Layout) -> Option<(Draft, Size)> {
        if matches!(self, Self::Compile) {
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
        let edits = formatting(&outline, layout);
        Some((draft.edited(&edits)?, Size::of(&outline)))
    }
}
