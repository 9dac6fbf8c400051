//! Deletes or repeats a line of text, or swaps it with the next.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "lines", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let (before, rest) = part.program.text().split_at(part.span().start);
    let start = before.trim_end_matches([' ', '\t']);
    if !start.is_empty() && !start.ends_with('\n') {
        return None;
    }
    let mut lines = rest.split_inclusive('\n');
    let (line, next) = (lines.next()?, lines.next().unwrap_or_default());
    let span = |length| Span::new(before.len(), before.len() + length);
    Some(vec![
        Edit::delete(span(line.len())),
        part.preceded_by(line),
        Edit::replace(span(line.len() + next.len()), format!("{next}{line}")),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = 1\nval b = 2", "val b = 2");
        TWEAK.check("val a = 1\nval b = 2", "val b = 2\nval a = 1");
    }
}
