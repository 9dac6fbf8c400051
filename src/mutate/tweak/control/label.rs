//! Labels a loop and its jumps, or returns a value through a label.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "label", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if !part.is(&["for_statement", "while_statement", "do_while_statement"]) {
        let forms = ["run l@{ return@l # }", "(l@ #)"];
        return part.is_value().then(|| part.becomes_any(&forms));
    }
    let jumps = part.find("jump_expression").filter(|it| matches!(it.text(), "break" | "continue"));
    let edits = jumps.map(|jump| jump.followed_by("@l")).chain([part.preceded_by("l@ ")]);
    Some(vec![part.joined(&Vec::from_iter(edits))?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f() { while (a) { break } }", "fun f() { l@ while (a) { break@l } }");
        TWEAK.check("val a = 1", "val a = run l@{ return@l 1 }");
    }
}
