//! The one value that a program has of each type, and the declarations that those values need.

use super::types::{DECLARED, LIST, underlying};
use crate::types::Type;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// None is the zero that a lost value would turn into.
const LITERALS: [(&str, &str); 17] = [
    ("Boolean", "true"),
    ("Byte", "2.toByte()"),
    ("Char", "'c'"),
    ("CharSequence", "\"s\""),
    ("Double", "1.5"),
    ("Float", "2.5f"),
    ("Int", "1"),
    ("Long", "3L"),
    ("Short", "4.toShort()"),
    ("String", "\"s\""),
    ("UByte", "5.toUByte()"),
    ("UShort", "8.toUShort()"),
    ("UInt", "6u"),
    ("ULong", "7uL"),
    ("Unit", "Unit"),
    ("Any", "\"any\""),
    ("Nothing", "null"),
];

/// Where a sample is `null` if its type allows that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nulls {
    pub outermost: bool,
    pub nested: bool,
}

/// It notes what the text so far has used, so that nothing else is declared.
#[derive(Default)]
pub struct Samples {
    /// Ends every name that it makes up.
    suffix: String,
    /// The underlying type of each value class.
    value_classes: Vec<Type>,
    /// Indices into [`DECLARED`].
    declared: BTreeSet<usize>,
    /// Each after those that it is made of: name, type and initialiser.
    shared: Vec<(String, String, String)>,
}

impl Samples {
    pub fn with_suffix(suffix: String) -> Self {
        Self { suffix, ..Self::default() }
    }

    /// The type with a name for each class that the program has to declare.
    pub fn named(&mut self, ty: &Type) -> Type {
        let name = if let Some(underlying) = underlying(ty) {
            let underlying = self.named(underlying);
            let known = self.value_classes.iter().position(|it| *it == underlying);
            let index = known.unwrap_or_else(|| {
                self.value_classes.push(underlying);
                self.value_classes.len() - 1
            });
            Type::class(&(numbered("V", index) + &self.suffix))
        } else if let Some(index) = DECLARED.iter().position(|(id, _)| ty.is_class(id)) {
            self.declared.insert(index);
            let arguments = Vec::from_iter(ty.parts().into_iter().map(|it| self.named(it)));
            Type::generic(&format!("{}{}", DECLARED[index].0, self.suffix), arguments)
        } else {
            return ty.map_parts(&mut |part| self.named(part));
        };
        name.with_nullability(ty.nullability)
    }

    pub fn classes(&self) -> Vec<String> {
        let suffix = &self.suffix;
        let fixed = self.declared.iter().map(|&index| DECLARED[index].1.replace('#', suffix));
        let plain = self.value_classes.iter().enumerate().map(|(index, ty)| {
            format!("@JvmInline value class {}{suffix}(val x: {ty})", numbered("V", index))
        });
        fixed.chain(plain).collect()
    }

    /// The declarations of the values that are equal only to themselves.
    pub fn values(&self) -> impl Iterator<Item = String> {
        self.shared.iter().map(|(name, ty, value)| format!("val {name}: {ty} = {value}"))
    }

    /// The name of a value that is declared once.
    pub fn share(&mut self, stem: &str, ty: String, value: String) -> String {
        if let Some((name, ..)) = self.shared.iter().find(|it| (&it.1, &it.2) == (&ty, &value)) {
            return name.clone();
        }
        let earlier = self.shared.iter().filter(|it| it.0.starts_with(stem)).count();
        let name = numbered(stem, earlier) + &self.suffix;
        self.shared.push((name.clone(), ty, value));
        name
    }

    /// The sample of a concrete type.
    pub fn sample(&mut self, ty: &Type, nulls: Nulls) -> String {
        if ty.is_nullable() && nulls.outermost {
            return "null".into();
        }
        if let Some((_, literal)) = LITERALS.iter().find(|it| Some(it.0) == ty.builtin_name()) {
            return (*literal).into();
        }
        // What a collection holds must be what its members are asked about.
        let is_held = ty.class_id().is_some_and(|id| id.package() == "kotlin.collections");
        let nulls = match is_held && !ty.is_class(LIST) {
            true => nulls,
            false => Nulls { outermost: nulls.nested, ..nulls },
        };
        let parts = Vec::from_iter(ty.parts().into_iter().map(|it| self.sample(it, nulls)));
        let (named, contents) = (self.named(&ty.non_null()), parts.join(" to "));
        let arguments = Vec::from_iter(named.parts().iter().map(ToString::to_string)).join(", ");
        let made = |maker: &str| format!("{maker}<{arguments}>({contents})");
        let (stem, value) = match named.class_id().map_or("", |id| id.simple_name()) {
            "" => ("function", format!("{{ {contents} }}")),
            "Array" => ("array", made("arrayOf")),
            "IntArray" => ("array", "intArrayOf(1)".into()),
            "Entry" | "MutableEntry" => ("entry", made("mutableMapOf") + ".entries.first()"),
            name if name.ends_with("Iterator") => {
                ("cursor", made("mutableListOf") + ".listIterator()")
            }
            "Result" => return made("Result.success"),
            "Set" | "MutableSet" => return made("mutableSetOf"),
            "Map" | "MutableMap" => return made("mutableMapOf"),
            _ if is_held => return made("mutableListOf"),
            _ if parts.is_empty() => return format!("{named}.HIGH"),
            _ => return format!("{named}({contents})"),
        };
        self.share(stem, named.to_string(), value)
    }
}

/// `V`, `V2`, `V3`.
pub fn numbered(stem: &str, index: usize) -> String {
    if index == 0 { stem.into() } else { format!("{stem}{}", index + 1) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::specimen::{ARRAY, GENERIC_VALUE_CLASS, value_class};

    #[test]
    fn a_sample_brings_the_declarations_that_it_needs() {
        let array = Type::generic(ARRAY, [Type::int().nullable()]);
        let ty = Type::generic(GENERIC_VALUE_CLASS, [value_class(array)]).nullable();
        let mut samples = Samples::with_suffix("_1".into());
        assert_eq!(samples.sample(&ty, Nulls { outermost: true, nested: false }), "null");
        assert!(samples.classes().is_empty());
        let sample = samples.sample(&ty, Nulls { outermost: false, nested: true });
        assert_eq!(sample, "G_1<V_1>(V_1(array_1))");
        assert!(samples.values().eq(["val array_1: Array<Int?> = arrayOf<Int?>(null)"]));
        let classes = ["G_1<T>(val x: T)", "V_1(val x: Array<Int?>)"];
        assert_eq!(samples.classes(), classes.map(|it| format!("@JvmInline value class {it}")));
    }
}
