//! Calls a function or reads a property through a callable reference.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "reference", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let is_callee =
        part.parent()?.as_call().is_some_and(|(callee, _)| callee.span() == part.span());
    let reference = match part.as_member() {
        Some((receiver, name)) => format!("{}::{name}", receiver.tight()),
        None if part.kind() == "simple_identifier" => format!("::{}", part.text()),
        None => return None,
    };
    let forms: &[&str] = match is_callee {
        true => &["(#)", "(#).invoke"],
        false if part.is_value() => &["#.get()"],
        false => return None,
    };
    Some(forms.iter().map(|form| part.becomes(form.replace('#', &reference))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = f(1)", "val a = (::f)(1)");
        TWEAK.check("val a = b.f()", "val a = (b::f).invoke()");
        TWEAK.check("val a = b.c", "val a = b::c.get()");
    }
}
