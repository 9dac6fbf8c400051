//! Projects a type argument, or gives a type parameter a variance or a bound.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "variance", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    Some(part.becomes_any(match part.kind() {
        _ if part.children().len() != 1 => return None,
        "type_projection" => &["*", "in #", "out #"],
        "type_parameter" => &["in #", "out #", "# : Any", "# : Number?", "# : Comparable<#>"],
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a: A<B> = c", "val a: A<*> = c");
        TWEAK.check("class A<T>", "class A<out T>");
        TWEAK.check("class A<T>", "class A<T : Comparable<T>>");
    }
}
