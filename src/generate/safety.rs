//! Which operands keep a library call from throwing, running long or differing between platforms.
//!
//! The index says what exists. These rules go by the library's naming conventions, so that they
//! hold for its next release as well.

use crate::portable::{is_unportable, renders_its_operands, renders_portably};
use crate::types::{Callable, Library, Parameter, Type};
use std::ops::RangeInclusive;

const DIVISIONS: [&str; 4] = ["div", "rem", "mod", "floorDiv"];
const RANGES: [&str; 5] = ["rangeTo", "rangeUntil", "until", "downTo", "step"];
/// Whatever the operands, these may throw, never end or tell of the platform. Starts of names.
const HAZARDS: &str = "next previous require check getValue setValue getOrThrow getOrImplicit \
    provideDelegate generateSequence constrainOnce coerceIn copyInto roundTo digitTo enumValue \
    valueOf decodeTo encodeTo equals fromClosedRange single hexTo toHex addSuppressed ulp \
    deleteAt deleteRange toChar endExclusive synchronized format intern codePoint offsetBy clone";
const HAZARDOUS_CLASSES: [&str; 6] =
    ["KotlinVersion", "DeepRecursive", "Iterator", "HexFormat", "Typography", "Char.Companion"];

/// What may be passed for a parameter or as a receiver.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    Any,
    Number(RangeInclusive<u8>),
    /// A literal collection or string with an element in it.
    NonEmpty,
    /// A new object, since the call changes it and the seed may be iterating over its own.
    Fresh,
    /// A function written on the spot, which an overload can be chosen by and which is inlined.
    Lambda,
}

/// Whether some values of its operands make the function with this dotted name throw or run long.
pub fn limits_its_operands(dotted: &str) -> bool {
    const STARTS: &str =
        "get set sub repeat take drop copyOf elementAt removeAt chunked windowed pad";
    let mut parts = dotted.rsplit('.');
    let name = parts.next().unwrap_or_default();
    let name = if name == "<init>" { parts.next().unwrap_or_default() } else { name };
    DIVISIONS.contains(&name)
        || RANGES.contains(&name)
        || name == "arrayOfNulls"
        || name.starts_with(char::is_uppercase)
            && (name.ends_with("Array") || name.ends_with("List"))
        || STARTS.split(' ').any(|start| name.starts_with(start))
}

/// Whether there are operands with which the call is safe.
pub fn is_safe(callable: &Callable, library: &Library) -> bool {
    let name = &*callable.name;
    let owner = callable.owner.as_ref().map_or("", |owner| owner.relative_name());
    let takes_positions = |parameter: &Parameter| {
        parameter.ty.class_id().is_some_and(|class| class.0.contains("Range"))
            || *parameter.name == *"indices"
    };
    let is_hopeless_partial = || {
        name.starts_with("to")
            || name.starts_with("remove")
            || callable.parameters.iter().any(|parameter| *parameter.name == *"predicate")
            || name.starts_with("firstNotNull")
    };
    !(HAZARDS.split_whitespace().any(|start| name.starts_with(start))
        || HAZARDOUS_CLASSES.iter().any(|class| owner.contains(class))
        || owner.starts_with("Abstract")
        || owner == "Any"
// It has an overload for each number of contexts, and nothing generated would use them.
|| name == "context"
        || ["Char", "inc", "dec"].contains(&name) && callable.owner.is_none()
        || name.starts_with("component") && callable.owner.is_none() && name != "component1"
        || callable.parameters.iter().any(takes_positions)
        || has_total_twin(callable, library) && is_hopeless_partial()
        || is_unportable(&callable.dotted_name()))
}

/// Whether the call gives the same result on every platform with operands of these types.
pub fn is_portable_with(callable: &Callable, operands: &[&Type]) -> bool {
    let is_text = |ty: &&Type| {
        renders_portably(ty)
            || ty.as_function().is_some_and(|function| renders_portably(&function.result))
    };
    !renders_its_operands(&callable.dotted_name())
        || operands.iter().all(is_text)
            && operands.first().is_none_or(|ty| ty.as_function().is_none())
}

/// `first` throws just where `firstOrNull` gives null.
fn has_total_twin(callable: &Callable, library: &Library) -> bool {
    let mut twins = library.named(&format!("{}OrNull", callable.name));
    twins.any(|twin| twin.first_operand() == callable.first_operand())
}

fn is_index(parameter: &Parameter) -> bool {
    parameter.ty.is_signed_integer()
        && ["ndex", "ffset"].iter().any(|part| parameter.name.contains(part))
}

fn makes_range(callable: &Callable) -> bool {
    RANGES.contains(&&*callable.name)
        || callable.is_constructor()
            && callable.result.class_id().is_some_and(|class| class.0.contains("Range"))
}

fn is_mutable(ty: &Type) -> bool {
    let name = ty.class_id().map_or("", |class| class.relative_name());
    ["Mutable", "ArrayList", "ArrayDeque", "Linked", "StringBuilder", "Appendable", "Iterator"]
        .iter()
        .any(|start| name.starts_with(start))
}

pub fn receiver(callable: &Callable, ty: &Type, library: &Library) -> Operand {
    let is_total = callable.name.contains("OrNull") || callable.name.contains("OrElse");
    let needs_element = has_total_twin(callable, library)
        || callable
            .parameters
            .iter()
            .any(|parameter| is_index(parameter) && !parameter.has_default)
        || *callable.name == *"component1" && callable.owner.is_none();
    if makes_range(callable) && *callable.name != *"step" {
        Operand::Number(if *callable.name == *"downTo" { 3..=6 } else { 0..=2 })
    } else if needs_element && !is_total {
        Operand::NonEmpty
    } else if is_mutable(ty)
        || callable.result.is_unit()
            && ty.class_id().is_some_and(|class| class.0.ends_with("Array"))
    {
        Operand::Fresh
    } else {
        Operand::Any
    }
}

pub fn argument(callable: &Callable, parameter: &Parameter) -> Operand {
    // A `Char` has to stay printable.
    let result = &callable.result;
    let is_arithmetic = result.is_primitive() && !result.is_char() || result.is_unsigned();
    match &*parameter.name {
        "radix" => Operand::Number(10..=16),
        "destination" | "buffer" => Operand::Fresh,
        "loadFactor" => Operand::Number(1..=1),
        _ if parameter.ty.as_function().is_some() => Operand::Lambda,
        _ if is_index(parameter) => Operand::Number(0..=0),
        _ if DIVISIONS.contains(&&*callable.name) => Operand::Number(1..=9),
        _ if *callable.name == *"downTo" => Operand::Number(0..=2),
        _ if makes_range(callable) => Operand::Number(2..=6),
        "element" | "value" => Operand::Any,
        // Any other `Int` that the library takes, outside arithmetic, counts something.
        _ if parameter.ty == Type::int() && !parameter.is_vararg && !is_arithmetic => {
            Operand::Number(1..=3)
        }
        _ => Operand::Any,
    }
}
