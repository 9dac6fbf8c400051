//! The one way to change a program's text. Edits nest, and the result knows where it came from.

use super::Span;
use std::cmp::Reverse;

/// `span` becomes `text`, then `kept` with the edits inside it, then `after`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    pub kept: Option<Span>,
    pub after: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), kept: None, after: String::new() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    pub fn wrap(span: Span, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { span, text: before.into(), kept: Some(span), after: after.into() }
    }

    /// The bytes of new text.
    pub fn added(&self) -> usize {
        self.text.len() + self.after.len()
    }
}

/// A text after some edits.
#[derive(Debug, Default)]
pub struct Edited {
    pub text: String,
    /// In text order, outer before inner. An edit inside text that another drops has none.
    pub placements: Vec<Placement>,
    /// The parts of `text`: where each began in the old text, its length, and whether it is a copy.
    pieces: Vec<(usize, usize, bool)>,
}

/// Where an edit ended up in the new text.
#[derive(Debug, Clone, Copy)]
pub struct Placement {
    /// Its index among the edits.
    pub edit: usize,
    pub span: Span,
    pub kept: Option<Span>,
}

impl Edited {
    /// Applies `edits`, given in any order. Insertions at one offset keep their order, and stay
    /// outside an edit that starts or ends there. Of two other edits with one span, the later goes
    /// round the earlier. `None` if two cross or one is out of bounds.
    pub fn new<'e>(source: &str, edits: impl IntoIterator<Item = &'e Edit>) -> Option<Self> {
        let mut sorted: Vec<(usize, &Edit)> = edits.into_iter().enumerate().collect();
        sorted.sort_by_key(|&(index, Edit { span, .. })| {
            (span.start, (!span.is_empty()).then_some(Reverse((span.end, index))))
        });
        let mut edited = Self::default();
        edited.write(source, Span::new(0, source.len()), &sorted)?;
        Some(edited)
    }

    /// For each byte, its offset in the old text. New text takes that of the text it replaced.
    pub fn origins(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().flat_map(|&(start, length, is_copy)| {
            (0..length).map(move |offset| if is_copy { start + offset } else { start })
        })
    }

    fn write(&mut self, source: &str, within: Span, mut edits: &[(usize, &Edit)]) -> Option<()> {
        let mut copied = within.start;
        while let [(index, edit), rest @ ..] = edits {
            let inside = rest.iter().take_while(|(_, next)| next.span.start < edit.span.end);
            let (inside, later) = rest.split_at(inside.count());
            source.get(edit.span.range())?;
            inside.iter().all(|(_, inner)| edit.span.contains(inner.span)).then_some(())?;
            self.push(source.get(copied..edit.span.start)?, copied, true);
            let (placement, start) = (self.placements.len(), self.text.len());
            self.placements.push(Placement { edit: *index, span: Span::at(start), kept: None });
            self.push(&edit.text, edit.span.start, false);
            if let Some(kept) = edit.kept {
                let start = self.text.len();
                self.write(source, kept, inside)?;
                self.placements[placement].kept = Some(Span::new(start, self.text.len()));
                self.push(&edit.after, kept.end, false);
            }
            self.placements[placement].span.end = self.text.len();
            (copied, edits) = (edit.span.end, later);
        }
        self.push(source.get(copied..within.end)?, copied, true);
        Some(())
    }

    fn push(&mut self, text: &str, origin: usize, is_copy: bool) {
        self.text.push_str(text);
        self.pieces.push((origin, text.len(), is_copy));
    }
}

/// The text after `edits`; `None` unless every one of them takes effect.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Option<String> {
    let edited = Edited::new(text, edits)?;
    (edited.placements.len() == edits.len()).then_some(edited.text)
}

/// Where `span` is after `edits`, which keep nothing. An insertion at either end stays outside it.
pub fn moved(span: Span, edits: &[Edit]) -> Span {
    let shifted = |offset: usize, is_end: bool| {
        let before = (edits.iter())
            .filter(|edit| edit.span.end <= offset && !(is_end && edit.span.start == offset));
        before.fold(offset, |offset, edit| offset + edit.added() - edit.span.len())
    };
    Span::new(shifted(span.start, false), shifted(span.end, !span.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_apply_in_text_order() {
        let edits =
            [Edit::insert(3, ")"), Edit::replace(Span::new(0, 1), "x"), Edit::insert(0, "(")];
        assert_eq!(apply_edits("a+b", &edits).as_deref(), Some("(x+b)"));
    }

    #[test]
    fn overlapping_or_misplaced_edits_are_refused() {
        let overlapping = [Edit::delete(Span::new(0, 2)), Edit::delete(Span::new(1, 3))];
        assert_eq!(apply_edits("a+b", &overlapping), None);
        assert_eq!(apply_edits("é", &[Edit::insert(1, "x")]), None);
    }

    #[test]
    fn edits_nest_and_know_their_places() {
        let edits = [
            Edit::replace(Span::new(2, 3), "g(2)"),
            Edit::wrap(Span::new(2, 3), "-", ""),
            Edit::wrap(Span::new(0, 4), "h(", ")"),
            Edit::insert(0, "x; "),
        ];
        let Edited { text, placements, .. } = Edited::new("f(1)", &edits).unwrap();
        assert_eq!(text, "x; h(f(-g(2)))");
        let written = Vec::from_iter(placements.iter().map(|placed| &text[placed.span.range()]));
        assert_eq!(written, ["x; ", "h(f(-g(2)))", "-g(2)", "g(2)"]);
        assert_eq!(&text[placements[1].kept.unwrap().range()], "f(-g(2))");
    }

    #[test]
    fn an_edit_inside_dropped_text_has_no_place() {
        let edits = [Edit::insert(1, "x"), Edit::delete(Span::new(0, 2))];
        let edited = Edited::new("a+b", &edits).unwrap();
        assert_eq!((&*edited.text, edited.placements.len()), ("b", 1));
        assert_eq!(apply_edits("a+b", &edits), None);
    }

    #[test]
    fn new_text_comes_from_what_it_replaced() {
        let edited = Edited::new("a+b+c", &[Edit::replace(Span::new(1, 4), "--")]).unwrap();
        assert_eq!(Vec::from_iter(edited.origins()), [0, 1, 1, 4]);
    }
}
