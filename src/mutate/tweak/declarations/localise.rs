//! Moves a top-level declaration into the body of a function.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "localise", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if !part.kind().ends_with("_declaration") || !part.is_in(&["source_file"]) {
        return None;
    }
    let bodies = part.file().find("function_body").filter_map(|body| body.child("{"));
    let move_to = |brace: Part| {
        part.joined(&[part.becomes(""), brace.followed_by(format!("\n{}\n", part.text()))])
    };
    Some(bodies.filter_map(move_to).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("class A\nfun f() {A()}", "\nfun f() {\nclass A\nA()}");
    }
}
