//! From the changes that a goal allows to programs that are worth a compile.

use super::base::{Base, declared_names};
use super::change::{Change, Pass};
use super::goal::Goal;
use super::passes::{declarations, deletions, details, expressions, inlining, meaning, names};
use super::tracked::{NOT_SELF_CHECKING, Read, Size, Tracked};
use crate::skeleton::Skeleton;
use crate::syntax::{Edit, Node, Span, Tree};
use crate::triage::outline::{Layout, Outline, formatting, name_of};

#[derive(Debug, Clone)]
pub struct Candidate {
    pub tracked: Tracked,
    pub(super) size: Size,
    /// Of the one change that made it.
    pub(super) key: Option<Key>,
}

/// A change, wherever other changes have moved it to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub pass: Pass,
    pub places: Vec<(usize, usize, String)>,
    /// What the change leaves unused goes too.
    pub cleans_up: bool,
}

impl Goal {
    /// Every change to `tracked` but renaming.
    pub(super) fn changes(
        &self,
        tracked: &Tracked,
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
            details::changes(outline, &mut changes);
            inlining::changes(outline, &mut changes);
            expressions::changes(outline, skeleton, matches!(self, Self::Compile), &mut changes);
        }
        self.allowed(tracked, outline, changes)
    }

    /// The edits that drop what `box()` never reaches.
    pub(super) fn pruning(&self, tracked: &Tracked, outline: &Outline) -> Option<Vec<Edit>> {
        let changes = match self {
            Self::KeepMeaning => self.changes(tracked, outline, None),
            _ => self.allowed(tracked, outline, Vec::from_iter(deletions::unreachable(outline))),
        };
        changes.into_iter().find(|change| change.pass == Pass::Unreachable).map(|it| it.edits)
    }

    /// The deletions of what is unused. One that keeps the meaning leaves what may have effects.
    pub(super) fn leftovers(&self, tracked: &Tracked, outline: &Outline) -> Vec<Change> {
        let is_inert = |it: &Node| {
            it.kind() == "IMPORT_DIRECTIVE"
                // A namesake may override it, or call it through `super`.
                || outline.mentions(name_of(*it)).iter().all(|name| it.span().contains(name.span()))
                    && !it.has_modifier("override")
                    && !it.has_modifier("operator")
                    // A namesake may override it, or reach it through `super`.
                    && outline.declarations_named(name_of(*it)).count() == 1
                    && !meaning::without_effects(outline, vec![*it]).is_empty()
        };
        let (inert, others): (Vec<_>, Vec<_>) =
            deletions::leftovers(outline).into_iter().partition(|group| group.iter().all(is_inert));
        let deletion = |group| Change::new(Pass::Leftover, deletions::delete_all(group));
        let mut others = Vec::from_iter(others.into_iter().map(deletion));
        match self {
            Self::KeepMeaning => others.clear(),
            Self::Compile => others.extend(deletions::unused_results(outline)),
            _ => {}
        }
        // Even the helpers of a wrapper can do without what is inert.
        inert.into_iter().map(deletion).chain(self.allowed(tracked, outline, others)).collect()
    }

    fn allowed(
        &self,
        tracked: &Tracked,
        outline: &Outline,
        mut changes: Vec<Change>,
    ) -> Vec<Change> {
        if let Self::Unwrap(wrappers) = self {
            let is_free = |edit: &Edit| !wrappers.forbids(tracked, outline, edit.span);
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

    /// Whether a program is no smaller than the base, has a new syntax error, uses a name whose
    /// declaration is gone, or has lost a result type that newer releases demand.
    pub(super) fn is_hopeless(&self, base: &Base, outline: &Outline, pass: Pass) -> bool {
        let declared = declared_names(outline);
        let mut lost = base.declared.difference(&declared);
        let needs_box = !matches!(self, Self::Compile) && base.declared.contains("box");
        // A crash in the frontend may come before the error, and nothing else compiles a wrapper.
        let may_lose_name = pass == Pass::MentionedDeclaration && !matches!(self, Self::Unwrap(_));
        (!may_lose_name && lost.any(|name| outline.has_name(name)))
            || (needs_box && !declared.contains("box"))
            || (outline.tree.has_errors() && !base.outline.tree.has_errors())
            || lacks_a_result_type(outline) && !lacks_a_result_type(base.outline)
            || Size::of(outline.program) >= base.size
    }

    pub(super) fn without_newly_unused(
        &self,
        base: &Base,
        (tracked, tree): (Tracked, Tree),
        read: &mut Read,
    ) -> Option<(Tracked, Tree)> {
        let outline = Outline::new(&tree);
        let is_wanted = |name: &str| name == "box" || base.unused.contains(name);
        let mut dead = outline.unreachable(|declaration| is_wanted(name_of(declaration)));
        match self {
            Self::KeepMeaning => dead = meaning::without_effects(&outline, dead),
            Self::Unwrap(wrappers) => {
                dead.retain(|it| !wrappers.forbids(&tracked, &outline, it.code_span()))
            }
            _ => {}
        }
        if dead.is_empty() {
            return Some((tracked, tree.clone()));
        }
        let tracked = tracked.edited(&deletions::delete_all(dead))?;
        read(&tracked.program).map(|tree| (tracked, tree))
    }

    /// Formats a program, and says in it that `box()` need not return `OK` if that may have changed.
    pub(super) fn finish(
        &self,
        tracked: &Tracked,
        outline: &Outline,
        layout: Layout,
    ) -> Option<Candidate> {
        let mut tracked = tracked.edited(&formatting(outline, layout))?;
        let (text, line) = (tracked.program.text(), format!("{NOT_SELF_CHECKING}\n"));
        let edit = match (text.find(&line), outline.entry) {
            _ if !matches!(self, Self::Compile) => None,
            (None, Some(_)) => Some(Edit::insert(text.len(), line)),
            (Some(at), None) => Some(Edit::delete(Span::new(at, at + line.len()))),
            _ => None,
        };
        if let Some(edit) = edit {
            tracked = tracked.edited(&[edit])?;
        }
        Some(Candidate { size: Size::of(&tracked.program), tracked, key: None })
    }
}

/// From Kotlin 2.5 on, an expression body with a `return` needs its type written.
fn lacks_a_result_type(outline: &Outline) -> bool {
    let jumps = outline.tree.nodes().filter(|it| it.kind() == "RETURN" && it.label().is_none());
    let mut functions = jumps.filter_map(|jump| jump.ancestors().find(|it| it.kind() == "FUN"));
    functions.any(|function| function.value().is_some() && !function.declares_type())
}
