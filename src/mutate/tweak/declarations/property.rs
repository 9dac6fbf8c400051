//! Turns `val` and `var` into each other, or an initialiser into a getter or a delegate.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "property", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if part.kind() == "binding_pattern_kind" {
        return Some(part.becomes_any(&["val", "var"]));
    }
    let equals = part.child("=").filter(|_| part.kind() == "property_declaration")?;
    let value = part.children().pop().filter(|value| value.is_value())?;
    let (span, text) = (Span::new(equals.span().start, value.span().end), value.text());
    let mut forms = vec![format!("by lazy {{ {text} }}")];
    if !part.is_in(&["statements"]) {
        forms.extend([format!("get() = {text}"), format!("= {text}; get() = field")]);
    }
    Some(forms.into_iter().map(|form| Edit::replace(span, form)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = 1", "var a = 1");
        TWEAK.check("val a = 1", "val a by lazy { 1 }");
        TWEAK.check("val a = 1", "val a get() = 1");
    }
}
