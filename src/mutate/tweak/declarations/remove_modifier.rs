//! Takes a modifier or an annotation away.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "remove-modifier", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let is_modifier = part.kind().ends_with("_modifier") || part.kind() == "annotation";
    let after = &part.program.text()[part.span().end..];
    let blanks = after.len() - after.trim_start_matches(' ').len();
    let span = Span::new(part.span().start, part.span().end + blanks);
    is_modifier.then(|| vec![Edit::delete(span)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("private inline fun f() {}", "private fun f() {}");
        TWEAK.check("class A<out T>", "class A<T>");
    }
}
