//! Changes a written type, or leaves it to be inferred.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "retype", edits };

const TYPES: [&str; 10] =
    ["Any", "Nothing", "Unit", "Int", "Long", "Double", "UInt", "Array<#>", "List<#>", "() -> #"];

fn edits(part: Part) -> Option<Vec<Edit>> {
    let mut edits = part.is_type().then(|| part.becomes_any(&TYPES))?;
    let declaration = part.parent()?;
    if declaration.is(&["variable_declaration", "function_declaration"]) {
        let colon = declaration.child(":")?.span();
        edits.push(Edit::delete(Span::new(colon.start, part.span().end)));
    }
    Some(edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f(a: T) {}", "fun f(a: Array<T>) {}");
        TWEAK.check("val a: Long = 1", "val a = 1");
    }
}
