//! Writes an operator as the call that it stands for.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "operator-call", edits };

const BINARY: [(&str, &str); 7] = [
    ("+", "plus"),
    ("-", "minus"),
    ("*", "times"),
    ("/", "div"),
    ("%", "rem"),
    ("..", "rangeTo"),
    ("==", "equals"),
];
const UNARY: [(&str, &str); 3] = [("-", "unaryMinus"), ("+", "unaryPlus"), ("!", "not")];

fn edits(part: Part) -> Option<Vec<Edit>> {
    let function = |table: &[(&str, &'static str)], operator: Part| {
        table.iter().find(|(sign, _)| *sign == operator.text()).map(|&(_, name)| name)
    };
    let call = |on: Part, name: &str, with: &str| format!("{}.{name}({with})", on.tight());
    let text = match (part.kind(), &part.tokens()[..]) {
        ("prefix_expression", &[operator, a]) => call(a, function(&UNARY, operator)?, ""),
        ("indexing_expression", &[a, indices]) => {
            call(a, "get", indices.text().strip_prefix('[')?.strip_suffix(']')?)
        }
        ("comparison_expression", &[a, operator, b]) => {
            format!("{} {} 0", call(a, "compareTo", b.text()), operator.text())
        }
        ("check_expression", &[a, operator, b]) if operator.text() == "in" => {
            call(b, "contains", a.text())
        }
        ("infix_expression", &[a, name, b]) => call(a, name.text(), b.text()),
        (_, &[a, operator, b]) if part.is_value() => {
            call(a, function(&BINARY, operator)?, b.text())
        }
        _ => return None,
    };
    Some(vec![part.becomes(text)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a = b * c + d", "val a = (b * c).plus(d)");
        TWEAK.check("val a = b[1]", "val a = b.get(1)");
        TWEAK.check("val a = b >= c", "val a = b.compareTo(c) >= 0");
        TWEAK.check("val a = b in c", "val a = c.contains(b)");
        TWEAK.check("val a = -b", "val a = b.unaryMinus()");
    }
}
