//! Gives a declaration a modifier that its kind can have.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "add-modifier", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let words = match part.kind() {
        "function_declaration" => {
            "inline suspend tailrec operator infix open override abstract private protected internal"
        }
        "class_declaration" => "open abstract sealed data inner inline annotation private internal",
        "property_declaration" => "const lateinit open override inline private protected internal",
        "parameter" if part.is_in(&["function_value_parameters"]) => "vararg noinline crossinline",
        "class_parameter" => "vararg open override private",
        "function_type" => "suspend",
        _ => return None,
    };
    let new = words.split(' ').filter(|word| !part.has_modifier(word));
    Some(new.map(|word| part.preceded_by(format!("{word} "))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f() {}", "inline fun f() {}");
        TWEAK.check("class A(val a: Int)", "data class A(val a: Int)");
        TWEAK.check("fun f(a: Int) {}", "fun f(vararg a: Int) {}");
    }
}
