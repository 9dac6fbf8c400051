//! Puts code in a `try`, a `catch` or a `finally`.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "try-block", edits };

const OF_VALUES: [&str; 3] = [
    "(try { # } finally { })",
    "(try { # } catch (e: Exception) { throw e })",
    "(try { throw Exception() } catch (e: Exception) { # })",
];
const OF_STATEMENTS: [&str; 3] =
    ["try { # } catch (e: Throwable) { }", "try { } finally { # }", "try { # } finally { # }"];

fn edits(part: Part) -> Option<Vec<Edit>> {
    if part.is_action() {
        return Some(part.becomes_any(&OF_STATEMENTS));
    }
    part.is_value().then(|| part.becomes_any(&OF_VALUES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = f(1)", "val a = f((try { 1 } finally { }))");
        TWEAK.check("fun f() { a = 1 }", "fun f() { try { } finally { a = 1 } }");
    }
}
