//! Changes that nest, and the steps that record where they end up.

use crate::skeleton::Step;
use crate::syntax::Span;
use std::cmp::Reverse;

/// `span` becomes `before`, then `kept` with the patches inside it, then `after`.
#[derive(Debug, Clone)]
pub struct Patch {
    pub span: Span,
    pub before: String,
    pub kept: Option<Span>,
    pub after: String,
    pub kind: &'static str,
    pub place: String,
}

impl Patch {
    pub fn replace(span: Span, text: String, kind: &'static str, place: &str) -> Self {
        Self { span, before: text, kept: None, after: String::new(), kind, place: place.into() }
    }

    pub fn wrap(
        span: Span,
        (before, after): (&str, &str),
        kind: &'static str,
        place: &str,
    ) -> Self {
        Self {
            kept: Some(span),
            after: after.into(),
            ..Self::replace(span, before.into(), kind, place)
        }
    }

    /// The most bytes that it adds.
    pub fn growth(&self) -> usize {
        self.before.len() + self.after.len()
    }
}

/// The patched text, with a step for each patch, outer before inner. Of two patches with one span
/// the later goes round the earlier. A patch inside text that another drops is left out.
pub fn apply(text: &str, patches: &[Patch], mutator: &str) -> Option<(String, Vec<Step>)> {
    let mut sorted: Vec<(usize, &Patch)> = patches.iter().enumerate().collect();
    sorted.sort_by_key(|(order, Patch { span, .. })| match span.is_empty() {
        true => (span.start, None, *order),
        false => (span.start, Some(Reverse(span.end)), patches.len() - order),
    });
    let mut writer = Writer { text, mutator, output: String::new(), steps: vec![] };
    writer.write(Span::new(0, text.len()), &sorted)?;
    Some((writer.output, writer.steps))
}

struct Writer<'a> {
    text: &'a str,
    mutator: &'a str,
    output: String,
    steps: Vec<Step>,
}

impl Writer<'_> {
    fn write(&mut self, within: Span, mut patches: &[(usize, &Patch)]) -> Option<()> {
        let mut copied = within.start;
        while let [(_, patch), rest @ ..] = patches {
            let inside =
                rest.iter().take_while(|(_, next)| next.span.start < patch.span.end).count();
            self.output += self.text.get(copied..patch.span.start)?;
            let (index, start) = (self.steps.len(), self.output.len());
            self.steps.push(Step {
                mutator: self.mutator.into(),
                kind: patch.kind.into(),
                place: patch.place.clone(),
                undo: Some(self.text.get(patch.span.range())?.into()),
                ..Step::default()
            });
            self.output += &patch.before;
            if let Some(kept) = patch.kept {
                let inner_start = self.output.len();
                self.write(kept, &rest[..inside])?;
                self.steps[index].inner = Some(Span::new(inner_start, self.output.len()));
            }
            self.output += &patch.after;
            self.steps[index].span = Span::new(start, self.output.len());
            (copied, patches) = (patch.span.end, &rest[inside..]);
        }
        self.output += self.text.get(copied..within.end)?;
        Some(())
    }
}

/// The blanks that start the line of `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_point_into_the_patched_text() {
        let patches = [
            Patch::replace(Span::new(2, 3), "g(2)".into(), "call", ""),
            Patch::wrap(Span::new(2, 3), ("-", ""), "operator", ""),
            Patch::wrap(Span::new(0, 4), ("h(", ")"), "call", ""),
            Patch::replace(Span::at(0), "x; ".into(), "call", ""),
        ];
        let (text, steps) = apply("f(1)", &patches, "fill").unwrap();
        assert_eq!(text, "x; h(f(-g(2)))");
        let written: Vec<_> = steps.iter().map(|step| &text[step.span.range()]).collect();
        assert_eq!(written, ["x; ", "h(f(-g(2)))", "-g(2)", "g(2)"]);
        assert_eq!(&text[steps[1].inner.unwrap().range()], "f(-g(2))");
        assert_eq!(steps[3].undo.as_deref(), Some("1"));
    }
}
