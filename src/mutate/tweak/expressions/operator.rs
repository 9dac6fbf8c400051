//! Puts a kindred operator in the place of another.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "operator", edits };

const FAMILIES: [&[&str]; 7] = [
    &["+", "-", "*", "/", "%", ".."],
    &["==", "!=", "===", "!==", "<", ">", "<=", ">="],
    &["=", "+=", "-=", "*=", "/=", "%="],
    &["&&", "||"],
    &["++", "--"],
    &["as", "as?"],
    &["until", "downTo", "step", "shl", "shr", "ushr", "and", "or", "xor"],
];

fn edits(part: Part) -> Option<Vec<Edit>> {
    let is_operation = part.kind().ends_with("_expression") || part.kind() == "assignment";
    let operator = *part.tokens().get(1).filter(|_| is_operation)?;
    let family = FAMILIES.iter().find(|family| family.contains(&operator.text()))?;
    Some(operator.becomes_any(family))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = b + c", "val a = b % c");
        TWEAK.check("fun f() { a = 1 }", "fun f() { a += 1 }");
        TWEAK.check("val a = 1 until 2", "val a = 1 downTo 2");
    }
}
