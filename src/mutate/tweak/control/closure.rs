//! Computes a value in a lambda, an anonymous function or an object.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "closure", edits };

const CLOSURES: [&str; 5] =
    ["run { # }", "({ # })()", "(fun() = #)()", "#.let { it }", "object { val v = # }.v"];

fn edits(part: Part) -> Option<Vec<Edit>> {
    part.is_value().then(|| part.becomes_any(&CLOSURES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = 1", "val a = (fun() = 1)()");
        TWEAK.check("val a = f(b)", "val a = f(object { val v = b }.v)");
    }
}
