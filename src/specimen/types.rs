//! The types: how each is made, simplified and named in a shape.

use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;

/// Stands for a value class over its one argument, until the writer has given that class a name.
const VALUE_CLASS: &str = "/value";
pub const GENERIC_VALUE_CLASS: &str = "/G";
const OVER_NULLABLE: &str = "/Maybe";
const OVER_BOUNDED: &str = "/Sure";
const ENUM: &str = "/Level";
/// The classes that a program declares if it uses them. The suffix of their names goes at `#`.
pub(super) const DECLARED: [(&str, &str); 4] = [
    (GENERIC_VALUE_CLASS, "@JvmInline value class G#<T>(val x: T)"),
    (OVER_NULLABLE, "@JvmInline value class Maybe#<T>(val x: T?)"),
    (OVER_BOUNDED, "@JvmInline value class Sure#<T : Any>(val x: T)"),
    (ENUM, "enum class Level# { LOW, HIGH }"),
];
pub const ARRAY: &str = "kotlin/Array";
pub const INT_ARRAY: &str = "kotlin/IntArray";
pub const LIST: &str = "kotlin/collections/List";
pub const RESULT: &str = "kotlin/Result";

/// Which types a program may have.
#[derive(Debug, Clone, Copy)]
pub struct Palette {
    pub has_value_classes: bool,
    /// Only those that Java writes as Kotlin does, which rules out declared variance.
    pub is_for_java: bool,
}

fn builtin(name: &str) -> Type {
    Type::class(&format!("kotlin/{name}"))
}

fn one_of(names: &[&str], random: &mut impl Rng) -> Type {
    builtin(names[random.random_range(0..names.len())])
}

pub fn value_class(underlying: Type) -> Type {
    Type::generic(VALUE_CLASS, [underlying])
}

pub fn underlying(ty: &Type) -> Option<&Type> {
    ty.parts().pop().filter(|_| ty.is_class(VALUE_CLASS))
}

/// Whether the JVM gives a member with this type in its signature another name.
pub fn is_mangled(ty: &Type) -> bool {
    let is_value = ty.is_class(VALUE_CLASS) || ty.is_class(RESULT) || is_generic_value_class(ty);
    is_value || ty.non_null().is_unsigned()
}

fn is_generic_value_class(ty: &Type) -> bool {
    [GENERIC_VALUE_CLASS, OVER_NULLABLE, OVER_BOUNDED].iter().any(|id| ty.is_class(id))
}

pub fn is_value_class_over_object(ty: &Type) -> bool {
    let is_object = |it: &Type| it.is_class("kotlin/Any") || is_value_class_over_object(it);
    is_generic_value_class(ty) || ty.is_class(RESULT) || underlying(ty).is_some_and(is_object)
}

pub fn is_java_type(ty: &Type) -> bool {
    let is_variant = ty.as_function().is_some() || ty.is_class(RESULT) || ty.is_class(LIST);
    underlying(ty).is_some() || !is_variant && ty.parts().into_iter().all(is_java_type)
}

impl Palette {
    /// A concrete type, with at most `depth` types round its innermost.
    pub fn any(self, depth: usize, random: &mut impl Rng) -> Type {
        let nests = depth > 0;
        let ty = match random.random_range(0..20) {
            0..=5 if self.has_value_classes && nests => {
                value_class(Self { is_for_java: false, ..self }.underlying(depth - 1, random))
            }
            6 if self.has_value_classes => one_of(&["UInt", "ULong", "UByte"], random),
            7..=9 if nests => self.wrap(self.any(depth - 1, random), random),
            0 | 10 => Type::unit(),
            1 | 11 | 12 => Type::any(),
            2 | 3 | 13 | 14 => Type::string(),
            15 => Type::class(INT_ARRAY),
            4 | 16 | 17 => Type::int(),
            _ => one_of(&["Long", "Byte", "Short", "Char", "Boolean", "Double", "Float"], random),
        };
        if random.random_ratio(1, 5) { ty.nullable() } else { ty }
    }

    pub fn underlying(self, depth: usize, random: &mut impl Rng) -> Type {
        Some(self.any(depth, random)).filter(is_underlying).unwrap_or_else(Type::any)
    }

    /// A generic type of the library or the program, applied to `inner`.
    pub fn wrap(self, inner: Type, random: &mut impl Rng) -> Type {
        let mut all = vec![Type::generic(ARRAY, [inner.clone()])];
        all.extend([Type::generic(LIST, [inner.clone()]), Type::function(vec![], inner.clone())]);
        if self.has_value_classes {
            let ids = [RESULT, RESULT, GENERIC_VALUE_CLASS, GENERIC_VALUE_CLASS];
            all.extend(ids.map(|id| Type::generic(id, [inner.clone()])));
        }
        all.retain(|ty| !self.is_for_java || is_java_type(ty));
        all.choose(random).cloned().unwrap_or(inner)
    }
}

/// A type that some backend represents in a way of its own, more often than not.
pub fn unusual(depth: usize, random: &mut impl Rng) -> Type {
    let palette = Palette { has_value_classes: true, is_for_java: false };
    let inner = (depth > 0).then(|| unusual(depth - 1, random));
    let ty = match (random.random_range(0..20), inner) {
        (0..=5, Some(inner)) => value_class(inner),
        (6..=8, Some(inner)) => palette.wrap(inner, random),
        (9, Some(inner)) => Type::generic(OVER_NULLABLE, [inner]),
        (10, Some(inner)) => Type::generic(OVER_BOUNDED, [inner]),
        (11 | 12, _) => one_of(&["UInt", "ULong", "UByte", "UShort"], random),
        (13, _) => Type::unit(),
        (14, _) if random.random() => Type::class(ENUM),
        (14, _) => Type::nothing().nullable(),
        _ => palette.any(0, random),
    };
    let ty = if random.random_ratio(1, 4) { ty.nullable() } else { ty };
    if is_well_formed(&ty) { ty } else { unusual(depth, random) }
}

/// Whether Kotlin allows each of its arguments where it stands.
pub fn is_well_formed(ty: &Type) -> bool {
    let fits = |part: &Type| match () {
        _ if ty.is_class(VALUE_CLASS) => is_underlying(part),
        _ if ty.is_class(OVER_BOUNDED) => !part.is_nullable(),
        _ => !(ty.is_class(ARRAY) && part.non_null().is_nothing()),
    };
    ty.parts().into_iter().all(|part| fits(part) && is_well_formed(part))
}

pub fn is_underlying(ty: &Type) -> bool {
    !ty.non_null().is_unit() && !ty.non_null().is_nothing() && !ty.mentions_parameters()
}

/// The bounds that `parameter` can have if it is to stand for `leaf`.
pub fn bounds(leaf: &Type, parameter: Type) -> Vec<Type> {
    let plain = leaf.non_null();
    let mut all = vec![Type::any()];
    all.extend((plain.is_signed_integer() || plain.is_floating()).then(|| builtin("Number")));
    all.extend(plain.is_string().then(|| builtin("CharSequence")));
    if plain.is_primitive() || plain.is_string() || is_mangled(&plain) {
        all.push(plain);
    }
    if leaf.is_nullable() {
        return all[1..].iter().map(Type::nullable).collect();
    }
    let is_ordered = leaf.is_primitive() || leaf.is_string() || leaf.is_unsigned();
    all.extend(is_ordered.then(|| Type::generic("kotlin/Comparable", [parameter])));
    all
}

/// Types that are plainer than `ty`. `String` is the plainest, and `Int` the next.
pub fn simpler(ty: &Type) -> Vec<Type> {
    if ty.is_string() {
        return vec![];
    }
    let mut all = vec![Type::string(), Type::int(), ty.non_null()];
    all.extend(ty.parts().into_iter().cloned());
    let mut alike = Vec::new();
    if let [part] = ty.parts()[..] {
        let is_named = underlying(ty).is_some();
        let parts = simpler(part).into_iter().filter(|it| !is_named || is_underlying(it));
        alike.extend(parts.map(|part| ty.map_parts(&mut |_| part.clone())));
    }
    if is_mangled(ty) && underlying(ty).is_none() {
        alike.extend(
            [Type::string(), Type::int(), Type::any(), Type::any().nullable()].map(value_class),
        );
    }
    if !ty.non_null().is_string() && underlying(ty).is_none() && ty.is_nullable() {
        alike.push(Type::string());
    }
    alike.extend(ty.non_null().is_primitive().then(Type::int));
    alike.extend(ty.non_null().is_unsigned().then(|| builtin("UInt")));
    all.extend(alike.iter().map(|other| other.with_nullability(ty.nullability)));
    all.retain(|other| other != ty && !other.is_nothing() && is_well_formed(other));
    all
}

/// What sets a type apart from `String`, from the general to the particular.
pub fn traits(ty: &Type) -> Vec<String> {
    let plain = ty.non_null();
    let mut all = Vec::from_iter(ty.is_nullable().then(|| "nullable".to_owned()));
    all.extend(is_mangled(ty).then(|| "value class".into()));
    if let Some(inner) = underlying(ty) {
        all.extend(traits(inner).iter().map(|word| format!("value class over {word}")));
        return all;
    }
    all.extend(match () {
        _ if plain.is_primitive() => Some("primitive".into()),
        _ if plain.is_unsigned() => Some("unsigned".into()),
        _ if plain.as_function().is_some() => Some("function".into()),
        _ if is_generic_value_class(&plain) => Some("generic value class".into()),
        _ if plain.is_class(ENUM) => Some("enum".into()),
        _ if plain.is_string() => None,
        _ => plain.class_id().map(|id| id.simple_name().to_owned()),
    });
    all
}
