//! Changes a pair of brackets for another kind, or drops it.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "brackets", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let inside =
        part.text().strip_prefix(['(', '[', '{', '<'])?.strip_suffix([')', ']', '}', '>'])?;
    let pairs = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), (" ", "")];
    Some(pairs.map(|(open, close)| part.becomes(format!("{open}{inside}{close}"))).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = f(1)", "val a = f[1]");
        TWEAK.check("val a = f(1)", "val a = f{1}");
    }
}
