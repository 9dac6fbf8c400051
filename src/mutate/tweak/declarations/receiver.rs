//! Makes a function's first parameter its extension receiver, in the calls too.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::{Edit, Span};

pub const TWEAK: Tweak = Tweak { name: "receiver", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let name = part.child("simple_identifier").filter(|_| part.child("receiver_type").is_none())?;
    let list = part.child("function_value_parameters")?;
    let first = *list.children().first().filter(|first| first.kind() == "parameter")?;
    let ty = first.children().pop()?;
    let receiver = if ty.kind() == "function_type" { ty.tight() } else { ty.text().into() };
    let mut edits = vec![name.preceded_by(receiver + "."), without_first(list)?];
    let names = part.child("function_body")?.find("simple_identifier");
    let uses =
        names.filter(|it| Some(it.text()) == first.name() && !it.is_in(&["navigation_suffix"]));
    edits.extend(uses.map(|used| used.becomes(format!("this@{}", name.text()))));
    for (callee, arguments) in part.file().find("call_expression").filter_map(Part::as_call) {
        if callee.text() == name.text() && !part.span().contains(callee.span()) {
            let value = arguments.children().first()?.children().pop()?;
            edits.extend([callee.preceded_by(value.tight() + "."), without_first(arguments)?]);
        }
    }
    Some(vec![part.joined(&edits)?])
}

fn without_first(list: Part) -> Option<Edit> {
    let second = list.child(",").and_then(|comma| {
        list.tokens().into_iter().find(|next| next.span().start >= comma.span().end)
    });
    let end = second.or_else(|| list.child(")"))?.span().start;
    Some(Edit::delete(Span::new(list.span().start + 1, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check(
            "fun f(a: Int, b: Int) = a + b\nval c = f(1, 2)",
            "fun Int.f(b: Int) = this@f + b\nval c = 1.f(2)",
        );
    }
}
