//! Gives a parameter a default value, or leaves out a call's last argument.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "default-argument", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if part.kind() == "value_arguments" {
        let mut arguments = part.children();
        let last = arguments.pop()?.span();
        let start = arguments.last().map_or(last.start, |before| before.span().end);
        return Some(vec![Edit::delete(Span::new(start, last.end))]);
    }
    let is_parameter = part.is(&["parameter", "class_parameter"])
        && part.is_in(&["function_value_parameters", "primary_constructor"]);
    let has_default = part.program.text()[part.span().end..].trim_start().starts_with('=');
    let ty = part.children().pop().filter(|ty| is_parameter && !has_default && ty.is_type())?;
    let literal = match ty.text() {
        "Int" | "Long" | "Short" | "Byte" | "Any" => "1",
        "Double" => "1.0",
        "Boolean" => "true",
        "String" => "\"OK\"",
        _ if ty.kind() == "nullable_type" => "null",
        _ if ty.kind() == "function_type" => "{ TODO() }",
        _ => "TODO()",
    };
    let earlier = part.parent()?.children().into_iter().filter(|other| {
        other.span() < part.span()
            && other.children().pop().is_some_and(|it| it.text() == ty.text())
    });
    let values = earlier.filter_map(Part::name).chain([literal]);
    Some(values.map(|value| part.followed_by(format!(" = {value}"))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f(a: T?) {}", "fun f(a: T? = null) {}");
        TWEAK.check("fun f(a: T, b: T) {}", "fun f(a: T, b: T = a) {}");
        TWEAK.check("val a = f(1, 2)", "val a = f(1)");
    }
}
