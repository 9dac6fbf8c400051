//! Adds one of the file's classes or interfaces to a class's supertypes.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "supertype", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if !part.is(&["class_declaration", "object_declaration", "object_literal", "companion_object"])
    {
        return None;
    }
    let mut header = part.tokens().into_iter();
    let last = header.rfind(|it| !it.is(&["class_body", "enum_class_body", "type_constraints"]))?;
    let separator = if last.kind() == "delegation_specifier" { ", " } else { " : " };
    let others = part.file().find("class_declaration").filter(|other| other.span() != part.span());
    let supertype = |other: Part| {
        let count = other.child("type_parameters").map_or(0, |list| list.children().len());
        let arguments = format!("<{}>", vec!["Any"; count].join(", "));
        let arguments = if count == 0 { "" } else { &arguments };
        let call = if other.child("interface").is_some() { "" } else { "()" };
        Some(format!("{}{arguments}{call}", other.name()?))
    };
    let supertypes = others.filter_map(supertype).chain(["Any()".into(), "Throwable()".into()]);
    Some(supertypes.map(|supertype| last.followed_by(format!("{separator}{supertype}"))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("open class A\nclass B {}", "open class A\nclass B : A() {}");
        TWEAK.check("interface I<T>\nobject B : A()", "interface I<T>\nobject B : A(), I<Any>");
    }
}
