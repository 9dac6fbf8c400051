//! Turns a class, an interface or an object into another of them.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "class-kind", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let keyword = ["class", "interface", "object"].iter().find_map(|word| part.child(word))?;
    let kinds = ["class", "interface", "object", "enum class", "fun interface", "companion object"];
    let count = kinds.len() - usize::from(!part.is_in(&["class_body"]));
    part.kind().ends_with("_declaration").then(|| keyword.becomes_any(&kinds[..count]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("class A {}", "object A {}");
        TWEAK.check("class A {\n    object B\n}", "class A {\n    companion object B\n}");
    }
}
