//! Puts a statement in a loop, or a jump before it.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "loops", edits };

const LOOPS: [&str; 5] = [
    "for (i in 0..1) { # }",
    "for (i in 2 downTo 1 step 2) { #; continue }",
    "for ((i, c) in \"ab\".withIndex()) { # }",
    "while (true) { #; break }",
    "do { # } while (false)",
];

fn edits(part: Part) -> Option<Vec<Edit>> {
    let block = Some(part).filter(|part| part.is_action())?.parent()?.parent()?;
    let mut edits = part.becomes_any(&LOOPS);
    if block.is_in(&["for_statement", "while_statement", "do_while_statement"]) {
        edits.extend(["break; ", "continue; "].map(|jump| part.preceded_by(jump)));
    }
    Some(edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f() { g() }", "fun f() { do { g() } while (false) }");
        TWEAK.check("fun f() { for (a in b) { g() } }", "fun f() { for (a in b) { break; g() } }");
    }
}
