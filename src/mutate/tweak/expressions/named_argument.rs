//! Names a call's arguments, in their order or in reverse.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "named-argument", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    let (callee, list) = part.as_call()?;
    let called = callee.as_member().map_or(callee.text(), |(_, name)| name);
    let declared = part.file().with_descendants().find(|declared| {
        declared.is(&["function_declaration", "class_declaration"])
            && declared.name() == Some(called)
    })?;
    let parameters =
        declared.child("function_value_parameters").or(declared.child("primary_constructor"))?;
    let names = parameters.children().into_iter().filter(|it| it.kind().ends_with("parameter"));
    let name = |(argument, parameter): (Part, Part)| match argument.child("=") {
        Some(_) => Some(argument.text().to_owned()),
        None => Some(format!("{} = {}", parameter.name()?, argument.text())),
    };
    let mut named: Vec<String> =
        list.children().into_iter().zip(names).map(name).collect::<Option<_>>()?;
    let in_order = list.becomes(format!("({})", named.join(", ")));
    named.reverse();
    Some(vec![in_order, list.becomes(format!("({})", named.join(", ")))])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("fun f(a: T, b: T): T = f(1, 2)", "fun f(a: T, b: T): T = f(b = 2, a = 1)");
        TWEAK.check("class A(val a: T)\nval b = A(1)", "class A(val a: T)\nval b = A(a = 1)");
    }
}
