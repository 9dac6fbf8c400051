//! The one value that a program has of each type. Every argument and result is such a sample.

use super::writer::{Writer, numbered};
use crate::hierarchy::model::{Stages, Switch};
use crate::hierarchy::values;
use crate::types::Type;

/// None is the zero that a lost value would turn into.
const LITERALS: [(&str, &str); 15] = [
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
    ("UInt", "6u"),
    ("ULong", "7uL"),
    ("Unit", "Unit"),
    ("Any", "\"any\""),
];

impl Writer<'_> {
    /// The sample of a concrete type.
    pub fn sample(&mut self, ty: &Type) -> String {
        self.sample_unless(ty, Switch::PassesNull)
    }

    /// The sample of a type over the slots, as a class with these stages must write it.
    pub fn sample_at(&mut self, ty: &Type, stages: Stages) -> String {
        let sample = self.sample(&self.model.concrete(ty));
        let own = self.model.at(ty, stages);
        if !own.mentions_parameters() || sample == "null" && own.is_nullable() {
            return sample;
        }
        format!("{sample} as {}", self.named(&own))
    }

    /// The name of a top-level value, which is declared once.
    pub fn share(&mut self, stem: &str, ty: String, value: String) -> String {
        if let Some((name, ..)) = self.shared.iter().find(|it| (&it.1, &it.2) == (&ty, &value)) {
            return name.clone();
        }
        let name = numbered(stem, self.shared.iter().filter(|it| it.0.starts_with(stem)).count());
        self.shared.push((name.clone(), ty, value));
        name
    }

    fn sample_unless(&mut self, ty: &Type, nulls: Switch) -> String {
        if ty.is_nullable() && self.model.has(nulls) {
            return "null".into();
        }
        if let Some((_, literal)) = LITERALS.iter().find(|it| Some(it.0) == ty.builtin_name()) {
            return (*literal).into();
        }
        // What a collection holds must be what its members are asked about.
        let is_held = ty.class_id().is_some_and(|id| id.package() == "kotlin.collections");
        let nulls =
            if is_held && !ty.is_class(values::LIST) { nulls } else { Switch::PassesNestedNull };
        let parts = Vec::from_iter(ty.parts().into_iter().map(|it| self.sample_unless(it, nulls)));
        let (named, contents) = (self.named(&ty.non_null()), parts.join(" to "));
        let arguments = Vec::from_iter(named.parts().iter().map(ToString::to_string)).join(", ");
        let made = |maker: &str| format!("{maker}<{arguments}>({contents})");
        // These are equal only to themselves.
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
            _ => return format!("{named}({contents})"),
        };
        self.share(stem, named.to_string(), value)
    }
}
