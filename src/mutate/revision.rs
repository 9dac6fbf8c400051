//! A mutant in the making, for the mutators that change text one edit after another.

use super::{MAX_MUTANT_BYTES, Mutant};
use crate::skeleton::Step;
use crate::syntax::{Edit, Program, Span};

pub struct Revision {
    mutator: &'static str,
    mutant: Mutant,
    most_bytes: usize,
    is_changed: bool,
}

impl Revision {
    pub fn of(mutator: &'static str, program: &Program) -> Self {
        Self::continuing(mutator, Mutant { program: program.clone(), steps: vec![] })
    }

    pub fn continuing(mutator: &'static str, mutant: Mutant) -> Self {
        let most_bytes = MAX_MUTANT_BYTES.max(mutant.program.text().len());
        Self { mutator, mutant, most_bytes, is_changed: false }
    }

    pub fn program(&self) -> &Program {
        &self.mutant.program
    }

    /// Makes the edit a step. `None` if it changes nothing, or changes the program's directives.
    pub fn apply(&mut self, edit: Edit, kind: &str, place: &str) -> Option<()> {
        let old = self.program();
        let undo = old.slice(edit.span).to_owned();
        let program = old.edited(std::slice::from_ref(&edit)).filter(|new| {
            undo != edit.text
                && new.text().len() <= self.most_bytes
                && (new.flags(), new.platforms()) == (old.flags(), old.platforms())
                && new.files().len() == old.files().len()
        })?;
        let span = Span::new(edit.span.start, edit.span.start + edit.text.len());
        self.mutant.steps.iter_mut().for_each(|step| follow(step, edit.span, span));
        self.mutant.steps.push(Step {
            mutator: self.mutator.into(),
            kind: kind.into(),
            place: place.into(),
            span,
            inner: None,
            undo: Some(undo),
        });
        (self.mutant.program, self.is_changed) = (program, true);
        Some(())
    }

    pub fn finish(self) -> Option<Mutant> {
        let program = self.program().without_self_check().ok()?;
        (self.is_changed && program.text().len() <= self.most_bytes)
            .then_some(Mutant { program, ..self.mutant })
    }
}

/// Moves an earlier step along with the edit that turned `old` into `new`. A step whose ends the
/// edit took away can no longer be undone by itself.
fn follow(step: &mut Step, old: Span, new: Span) {
    let moved = |span: Span| {
        let shifted = |offset: usize| offset + new.end - old.end;
        match span {
            _ if span.end <= old.start => Some(span),
            _ if span.start >= old.end => Some(Span::new(shifted(span.start), shifted(span.end))),
            _ => span.contains(old).then(|| Span::new(span.start, shifted(span.end))),
        }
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
        let Mutant { program, steps } = revision.finish().unwrap();
        assert_eq!(program.text(), "val b = 5 + f(44)\n// TCE_NOT_SELF_CHECKING\n");
        let shown: Vec<_> =
            steps.iter().map(|step| (program.slice(step.span), step.undo.as_deref())).collect();
        assert_eq!(
            shown,
            [("f(44)", Some("2")), ("b = 5", None), ("44", Some("3")), ("b = 5", Some("a = 100"))]
        );
    }
}
