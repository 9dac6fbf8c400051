//! Types in Kotlin's notation.

use super::{Argument, Nullability, Shape, Type, Variance};
use std::fmt;

/// Writes `ty`, leaving classes and type parameters, without their `?`, to `named`.
pub(super) fn notation(ty: &Type, named: &dyn Fn(&Type) -> Option<String>) -> Option<String> {
    let list = |types: &[Type]| -> Option<String> {
        Some(types.iter().map(|ty| notation(ty, named)).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let Shape::Function(function) = &ty.shape else {
        let suffix = match ty.nullability {
            Nullability::Nullable => "?",
            Nullability::DefinitelyNotNull => " & Any",
            Nullability::Plain | Nullability::Platform => "",
        };
        return Some(named(ty)? + suffix);
    };
    let mut text = String::from(if function.is_suspend { "suspend " } else { "" });
    if !function.contexts.is_empty() {
        text += &format!("context({}) ", list(&function.contexts)?);
    }
    if let Some(receiver) = &function.receiver {
        let written = notation(receiver, named)?;
        let is_compound = receiver.nullability == Nullability::DefinitelyNotNull
            || (receiver.as_function().is_some() && !receiver.is_nullable());
        text += &if is_compound { format!("({written}).") } else { format!("{written}.") };
    }
    text += &format!("({}) -> {}", list(&function.parameters)?, notation(&function.result, named)?);
    Some(if ty.is_nullable() { format!("({text})?") } else { text })
}

/// `<A, out B, *>`, or nothing for no arguments.
pub(super) fn argument_list(
    arguments: &[Argument],
    write: &dyn Fn(&Type) -> Option<String>,
) -> Option<String> {
    let written = arguments.iter().map(|argument| match argument {
        Argument::Star => Some("*".to_owned()),
        Argument::Type(Variance::Invariant, ty) => write(ty),
        Argument::Type(Variance::In, ty) => Some(format!("in {}", write(ty)?)),
        Argument::Type(Variance::Out, ty) => Some(format!("out {}", write(ty)?)),
    });
    let written = written.collect::<Option<Vec<_>>>()?;
    Some(if written.is_empty() { String::new() } else { format!("<{}>", written.join(", ")) })
}

/// The short form, for people. [`TypeWriter`](super::TypeWriter) writes source.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let short = |ty: &Type| {
            let name = match &ty.shape {
                Shape::Class { id, arguments } => {
                    id.relative_name().to_owned()
                        + &argument_list(arguments, &|ty| Some(ty.to_string()))?
                }
                Shape::Parameter(id) => id.name.to_string(),
                Shape::Intersection(parts) => {
                    parts.iter().map(Type::to_string).collect::<Vec<_>>().join(" & ")
                }
                Shape::Function(_) | Shape::Unknown => "<unknown>".to_owned(),
            };
            Some(if ty.nullability == Nullability::Platform { name + "!" } else { name })
        };
        f.write_str(&notation(self, &short).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_read_as_in_kotlin() {
        let entry = Type::generic("kotlin/collections/Map.Entry", [Type::int(), Type::any()]);
        let function = Type::function(vec![entry.nullable()], Type::unit()).nullable();
        assert_eq!(function.to_string(), "((Map.Entry<Int, Any>?) -> Unit)?");
        assert_eq!(Type::class("<local>/A#12").to_string(), "A");
    }
}
