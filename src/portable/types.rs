//! What a static type says about portability.

use crate::types::{Argument, Shape, Type};

const SIGNED_INTEGERS: [&str; 4] = ["Byte", "Short", "Int", "Long"];
const UNSIGNED_INTEGERS: [&str; 4] = ["UByte", "UShort", "UInt", "ULong"];

/// The name of a standard class without its package, such as `Int` or `Map.Entry`.
pub fn standard_name(ty: &Type) -> Option<&str> {
    let Shape::Class { id, .. } = &ty.shape else { return None };
    id.0.strip_prefix("kotlin/")?.rsplit('/').next()
}

fn is_integer(name: &str) -> bool {
    SIGNED_INTEGERS.contains(&name) || UNSIGNED_INTEGERS.contains(&name)
}

/// Whether every value of this type gives the same text on every platform. Floats, arrays,
/// functions and `Any` do not; a program's own classes are not vouched for.
pub fn renders_portably(ty: &Type) -> bool {
    let (Some(name), Shape::Class { arguments, .. }) = (standard_name(ty), &ty.shape) else {
        return false;
    };
    match name.trim_start_matches("Mutable") {
        "String" | "Char" | "Boolean" | "Unit" | "Nothing" | "StringBuilder" => true,
        "IntRange" | "LongRange" | "CharRange" | "UIntRange" | "ULongRange" => true,
        "List" | "ArrayList" | "Set" | "Map" | "Pair" | "Triple" | "IndexedValue" => arguments
            .iter()
            .all(|argument| matches!(argument, Argument::Type(_, ty) if renders_portably(ty))),
        name => is_integer(name),
    }
}

/// Whether `===` on this type means the same everywhere. A program's value classes cannot be
/// operands of `===` at all.
pub fn has_stable_identity(ty: &Type) -> bool {
    match standard_name(ty) {
        Some(name) => name.ends_with("Array") && !name.starts_with('U') || name == "Nothing",
        None => matches!(&ty.shape, Shape::Class { id, .. } if !id.0.starts_with("java/")),
    }
}

/// Whether values of this type, or its elements, are held in boxes whose class it does not tell.
pub fn is_general(ty: &Type) -> bool {
    ty.contains(&|part| {
        matches!(part.shape, Shape::Parameter(_) | Shape::Intersection(_) | Shape::Unknown)
            || matches!(part.builtin_name(), Some("Any" | "Number" | "Comparable"))
    })
}

pub fn is_scalar(ty: &Type) -> bool {
    ty.is_primitive() || ty.is_unsigned() || ty.is_string()
}

/// Whether platforms disagree on what is an instance of the library class with this dotted name.
pub fn is_platform_class(name: &str) -> bool {
    const PREFIXES: [&str; 9] = [
        "Function",
        "SuspendFunction",
        "Mutable",
        "Linked",
        "Hash",
        "KFunction",
        "KProperty",
        "KMutable",
        "KCallable",
    ];
    let simple = name.rsplit('.').next().unwrap_or_default();
    (name.starts_with("kotlin.") || name.starts_with("java."))
        && (simple.ends_with("Array")
            || PREFIXES.iter().any(|prefix| simple.starts_with(prefix))
            || ["ArrayList", "RandomAccess", "Cloneable", "Comparable", "Number"].contains(&simple))
}
