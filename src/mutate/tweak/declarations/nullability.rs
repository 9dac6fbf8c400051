//! Makes a type nullable, or not.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "nullability", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    Some(vec![match part.kind() {
        _ if !part.is_type() => return None,
        "nullable_type" => part.becomes(part.text().trim_end_matches('?')),
        "function_type" => part.becomes(format!("({})?", part.text())),
        _ => part.followed_by("?"),
    }])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a: Int = 1", "val a: Int? = 1");
        TWEAK.check("fun f(a: List<T?>) {}", "fun f(a: List<T>) {}");
        TWEAK.check("fun f(a: () -> T) {}", "fun f(a: (() -> T)?) {}");
    }
}
