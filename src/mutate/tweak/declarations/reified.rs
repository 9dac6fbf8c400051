//! Reifies a type parameter of a function, which becomes inline.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "reified", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let keyword = part.child("fun").filter(|_| part.kind() == "function_declaration")?;
    let inline = (!part.has_modifier("inline")).then(|| keyword.preceded_by("inline "));
    let reify = |parameter: Part| {
        let edits = inline.clone().into_iter().chain([parameter.preceded_by("reified ")]);
        part.joined(&Vec::from_iter(edits))
    };
    let parameters = part.child("type_parameters")?.children().into_iter();
    Some(parameters.filter(|it| !it.text().contains("reified ")).filter_map(reify).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun <S, T> f() {}", "inline fun <S, reified T> f() {}");
        TWEAK.check("inline fun <T> f() {}", "inline fun <reified T> f() {}");
    }
}
