//! Keeping reduction off the text that a mutant's steps put round its parent's.

use super::tracked::{Read, Tracked};
use crate::syntax::{Edit, Span};
use crate::triage::outline::{Outline, name_of};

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
    pub(super) fn new(tracked: &Tracked, sides: &[Span], read: &mut Read) -> Option<Self> {
        let is_side =
            |offset| sides.iter().any(|side| side.range().contains(&tracked.origin(offset)));
        let is_wrapper: Vec<bool> = (0..tracked.program.text().len()).map(is_side).collect();
        let mut wrappers = Self { is_frozen: is_wrapper.clone(), is_wrapper };
        let bare = wrappers.unwrap(&Tracked::new(tracked.program.clone()))?;
        let tree = read(&bare.program)?;
        let outline = Outline::new(&tree);
        let dead = outline.unreachable(|declaration| name_of(declaration) == "box");
        for helper in dead.into_iter().filter(|declaration| declaration.is_top_level()) {
            let span = helper.code_span();
            span.range().for_each(|offset| wrappers.is_frozen[bare.origin(offset)] = true);
        }
        Some(wrappers)
    }

    pub fn unwrap(&self, tracked: &Tracked) -> Option<Tracked> {
        let mut spans: Vec<Span> = Vec::new();
        for offset in
            (0..tracked.program.text().len()).filter(|&at| self.is_wrapper[tracked.origin(at)])
        {
            match spans.last_mut().filter(|span| span.end == offset) {
                Some(span) => span.end += 1,
                None => spans.push(Span::new(offset, offset + 1)),
            }
        }
        tracked.edited(&Vec::from_iter(spans.into_iter().map(Edit::delete)))
    }

    /// Whether changing this text could alter what a wrapper does. Whole declarations may go.
    pub(super) fn forbids(&self, tracked: &Tracked, outline: &Outline, span: Span) -> bool {
        let is_whole =
            outline.declarations.iter().any(|it| it.is_top_level() && it.code_span() == span);
        !is_whole
            && outline.tokens_in(span).iter().any(|it| self.is_frozen[tracked.origin(it.start)])
    }
}
