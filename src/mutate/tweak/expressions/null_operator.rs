//! Adds `?.`, `!!` or `?:`.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "null-operator", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    match part.kind() {
        "navigation_suffix" => Some(part.child(".")?.becomes_any(&["?.", "!!."])),
        _ => part.is_value().then(|| part.becomes_any(&["#!!", "(null ?: #)", "(# ?: TODO())"])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = b.c", "val a = b?.c");
        TWEAK.check("val a = f(b)", "val a = f(b!!)");
        TWEAK.check("val a = b", "val a = (null ?: b)");
    }
}
