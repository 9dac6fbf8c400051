//! Writes an `if` as a `when`, or puts a value in a branch.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "branch", edits };

const BRANCHES: [&str; 3] =
    ["(if (true) # else TODO())", "(if (false) null!! else #)", "when (val w = #) { else -> w }"];

fn edits(part: Part) -> Option<Vec<Edit>> {
    let text = match (part.kind(), &part.children()[..]) {
        ("if_expression", &[test, yes]) => format!("when {{ {} -> {} }}", test.text(), yes.text()),
        ("if_expression", &[test, yes, no]) => {
            format!("when ({}) {{ true -> {}; false -> {} }}", test.text(), yes.text(), no.text())
        }
        _ => return part.is_value().then(|| part.becomes_any(&BRANCHES)),
    };
    Some(vec![part.becomes(text)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = if (b) 1 else 2", "val a = when (b) { true -> 1; false -> 2 }");
        TWEAK.check("val a = 1", "val a = (if (true) 1 else TODO())");
    }
}
