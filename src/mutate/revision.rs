//! Edits recorded as a mutant's steps: many at once as patches, or one after another in a revision.

use super::{Mutant, size_limit};
use crate::skeleton::Step;
use crate::syntax::{Edit, Edited, Program, Span, moved};

/// An edit of the parent, with the step that it is.
#[derive(Debug, Clone)]
pub struct Patch {
    pub edit: Edit,
    /// The step's kind and place.
    pub step: Option<(String, String)>,
    /// It makes no sense without other patches, so it cannot be undone alone.
    is_entangled: bool,
}

impl Patch {
    pub fn new(edit: Edit) -> Self {
        Self { edit, step: None, is_entangled: false }
    }

    pub fn around(span: Span, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self::new(Edit::wrap(span, before, after))
    }

    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self::new(Edit::replace(span, text))
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::new(Edit::insert(offset, text))
    }

    pub fn step(self, kind: &str, place: &str) -> Self {
        Self { step: Some((kind.into(), place.into())), ..self }
    }

    pub fn entangled(self) -> Self {
        Self { is_entangled: true, ..self }
    }
}

/// The patched text with its steps, outer before inner.
pub fn apply_patches(text: &str, patches: &[Patch], mutator: &str) -> Option<(Edited, Vec<Step>)> {
    let edited = Edited::new(text, patches.iter().map(|patch| &patch.edit))?;
    let steps = edited.placements.iter().filter_map(|placed| {
        let Patch { edit, step, is_entangled } = &patches[placed.edit];
        let (kind, place) = step.clone()?;
        Some(Step {
            mutator: mutator.into(),
            kind,
            place,
            span: placed.span,
            inner: placed.kept.filter(|_| !is_entangled),
            undo: (!is_entangled).then(|| text[edit.span.range()].into()),
        })
    });
    let steps = steps.collect();
    Some((edited, steps))
}

pub struct Revision {
    mutator: &'static str,
    mutant: Mutant,
    most_bytes: usize,
    is_changed: bool,
}

impl Revision {
    pub fn of(mutator: &'static str, program: &Program) -> Self {
        Self::continuing(mutator, Mutant { program: program.clone(), steps: vec![], model: None })
    }

    pub fn continuing(mutator: &'static str, mutant: Mutant) -> Self {
        let most_bytes = size_limit(mutant.program.text().len());
        Self { mutator, mutant, most_bytes, is_changed: false }
    }

    pub fn program(&self) -> &Program {
        &self.mutant.program
    }

    /// Makes the edit a step. `None` if it changes nothing, or changes the program's directives.
    pub fn apply(&mut self, edit: Edit, kind: &str, place: &str) -> Option<()> {
        let old = self.program();
        let patch = [Patch::new(edit.clone()).step(kind, place)];
        let (edited, step) = apply_patches(old.text(), &patch, self.mutator)?;
        let program = Program::parse(edited.text).ok().filter(|new| {
            old.slice(edit.span) != edit.text
                && new.text().len() <= self.most_bytes
                && (new.flags(), new.platforms()) == (old.flags(), old.platforms())
                && new.files().len() == old.files().len()
        })?;
        self.mutant.steps.iter_mut().for_each(|earlier| follow(earlier, &edit, step[0].span));
        self.mutant.steps.extend(step);
        (self.mutant.program, self.is_changed) = (program, true);
        Some(())
    }

    pub fn finish(self) -> Option<Mutant> {
        let program = self.program().without_self_check().ok()?;
        (self.is_changed && program.text().len() <= self.most_bytes)
            .then_some(Mutant { program, ..self.mutant })
    }
}

/// Moves an earlier step along with an edit whose text is now at `new`. A step whose ends the edit
/// took away can no longer be undone by itself.
fn follow(step: &mut Step, edit: &Edit, new: Span) {
    let moved = |span: Span| match span {
        _ if span.end <= edit.span.start => Some(span),
        _ if span.overlaps(edit.span) && !span.contains(edit.span) => None,
        _ => Some(moved(span, std::slice::from_ref(edit))),
    };
    let span = moved(step.span);
    let inner = step.inner.and_then(moved).filter(|&inner| span.is_some_and(|s| s.contains(inner)));
    (step.span, step.inner) = (span.unwrap_or(new), inner);
    step.undo = step.undo.take().filter(|_| span.is_some());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn earlier_steps_follow_later_edits() {
        let mut revision = Revision::of("test", &Program::parse("val a = 1 + 2").unwrap());
        for (start, end, text) in
            [(12, 13, "f(3)"), (8, 9, "100"), (16, 17, "44"), (4, 11, "b = 5")]
        {
            revision.apply(Edit::replace(Span::new(start, end), text), "", "").unwrap();
        }
        assert_eq!(revision.apply(Edit::insert(0, "// TARGET_BACKEND: JS\n"), "", ""), None);
        let Mutant { program, steps, .. } = revision.finish().unwrap();
        assert_eq!(program.text(), "val b = 5 + f(44)\n// TCE_NOT_SELF_CHECKING\n");
        let shown: Vec<_> =
            steps.iter().map(|step| (program.slice(step.span), step.undo.as_deref())).collect();
        assert_eq!(
            shown,
            [("f(44)", Some("2")), ("b = 5", None), ("44", Some("3")), ("b = 5", Some("a = 100"))]
        );
    }
}
