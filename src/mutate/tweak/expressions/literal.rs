//! Puts a boundary value in the place of a literal.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "literal", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let values: &[&str] = match part.kind() {
        _ if !part.is_value() => return None,
        "integer_literal" | "hex_literal" => {
            &["0", "(-1)", "128", "65536", "Int.MAX_VALUE", "Int.MIN_VALUE", "1L", "1u"]
        }
        "long_literal" => &["0L", "(-1L)", "2147483648L", "Long.MAX_VALUE", "Long.MIN_VALUE"],
        "real_literal" => &["0.0", "(-0.0)", "0.0f", "Double.NaN", "Double.POSITIVE_INFINITY"],
        "character_literal" => &["'\\u0000'", "'\\uFFFF'"],
        "boolean_literal" => &["true", "false", "null"],
        "string_literal" => &["\"\"", "\"${#}\"", "null"],
        _ => return None,
    };
    Some(part.becomes_any(values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = 1", "val a = Int.MIN_VALUE");
        TWEAK.check("val a = 1.5", "val a = Double.NaN");
        TWEAK.check(r#"val a = "b""#, r#"val a = "${"b"}""#);
    }
}
