//! Finds the places where a value becomes text, and what kind of text that can be.

use super::names::renders_its_operands;
use super::source::{Source, children};
use super::types::{renders_portably, standard_name};
use crate::skeleton::{Construct, Place, Skeleton, Target};
use crate::syntax::Span;
use crate::types::{CallableKind, Class, ClassKind, Declarations, Modifier, Shape, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Text {
    Float,
    /// The platform's own words for an object, an array or an exception.
    Default,
    Function,
    Unit,
    /// The static type does not tell.
    Open,
}

/// Deeper types than this count as open, which also ends recursive data classes.
const MAX_DEPTH: usize = 5;

/// The places that can make this kind of text.
pub fn places(source: &Source, wanted: Text) -> Vec<Span> {
    let Some(skeleton) = source.skeleton else {
        return if wanted == Text::Open { untyped_places(source) } else { vec![] };
    };
    let renders = |ty: &Type| kinds(ty, &skeleton.declarations, MAX_DEPTH).contains(&wanted);
    let operands = rendered_operands(source, skeleton).into_iter();
    operands.filter(|(_, ty)| renders(ty)).map(|(span, _)| span).collect()
}

/// The places where the text of a general type is a receiver, so that only pieces of it may show.
pub fn dissected(source: &Source) -> Vec<Span> {
    let Some(skeleton) = source.skeleton else { return vec![] };
    let mut operands = places(source, Text::Open);
    operands.retain(|&operand| {
        let mut round = skeleton.holes_round(operand).map(|hole| &skeleton.holes[hole]);
        round.find(|hole| hole.span != operand).is_some_and(|text| text.place == Place::Receiver)
    });
    operands
}

pub fn floats(source: &Source) -> Vec<Span> {
    if !source.has_floats() {
        return vec![];
    }
    let parsed = source.uses(&[
        "kotlin.text.toDouble",
        "kotlin.text.toFloat",
        "toDoubleOrNull",
        "toFloatOrNull",
    ]);
    [places(source, Text::Float), places(source, Text::Open), parsed].concat()
}

fn untyped_places(source: &Source) -> Vec<Span> {
    let calls = ["toString", "print", "println", "append", "joinToString", "contentToString"];
    let entries = source.nodes(&["interpolated_expression", "interpolated_identifier"]);
    let sums = source
        .nodes(&["additive_expression", "assignment"])
        .filter(|&sum| children(sum).any(|part| ["+", "+="].contains(&part.kind())));
    entries.chain(sums).map(Span::from).chain(source.words(&calls)).collect()
}

fn rendered_operands(source: &Source, skeleton: &Skeleton) -> Vec<(Span, Type)> {
    let mut operands = Vec::new();
    for (index, hole) in skeleton.holes.iter().enumerate() {
        if matches!(hole.place, Place::TemplateEntry | Place::ShortTemplateEntry) {
            operands.push((hole.span, hole.ty.clone()));
        }
        if matches!(hole.construct, Construct::Operator | Construct::Assignment) {
            let parts: Vec<_> =
                skeleton.children(index).map(|part| &skeleton.holes[part]).collect();
            if let [left, right] = parts[..]
                && left.ty.builtin_name() == Some("String")
                && source.program.slice(Span::new(left.span.end, right.span.start)).contains('+')
            {
                operands.push((right.span, right.ty.clone()));
            }
        }
    }
    for reference in &skeleton.references {
        let name = match &reference.target {
            Target::Library(name) if renders_its_operands(name) => &**name,
            Target::Callable(_) if source.program.slice(reference.span) == "toString" => "toString",
            _ => continue,
        };
        let call = skeleton.holes_round(reference.span).next();
        let Some(call) = call.filter(|_| !reference.is_declaration) else { continue };
        let by_element = name.contains(".joinTo") || name.contains(".content");
        let parts: Vec<_> = skeleton.children(call).map(|part| &skeleton.holes[part]).collect();
        if name.ends_with("toString") && parts.is_empty() {
            operands.push((reference.span, Type::any()));
        }
        operands.extend(
            parts.iter().map(|part| {
                (part.span, if by_element { element(&part.ty) } else { part.ty.clone() })
            }),
        );
    }
    operands
}

/// What joining renders of a container, or of the function that transforms its elements.
fn element(ty: &Type) -> Type {
    if let Some(function) = ty.as_function() {
        return function.result.clone();
    }
    match (ty.arguments(), ty.builtin_name().and_then(|name| name.strip_suffix("Array"))) {
        ([argument], _) => argument.ty().cloned().unwrap_or_else(Type::any),
        (_, Some(primitive)) => Type::class(&format!("kotlin/{primitive}")),
        _ => ty.clone(),
    }
}

fn kinds(ty: &Type, declarations: &Declarations, depth: usize) -> Vec<Text> {
    let (Shape::Class { id, arguments }, 1..) = (&ty.shape, depth) else {
        return vec![if ty.as_function().is_some() { Text::Function } else { Text::Open }];
    };
    if let Some(class) = declarations.classes.iter().find(|class| class.id == *id) {
        return kinds_of_class(class, declarations, depth);
    }
    let of_arguments = || {
        let each = arguments.iter().flat_map(|argument| match argument.ty() {
            Some(ty) => kinds(ty, declarations, depth - 1),
            None => vec![Text::Open],
        });
        each.collect()
    };
    match standard_name(ty).unwrap_or_default().trim_start_matches("Mutable") {
        "Unit" => vec![Text::Unit],
        "Float" | "Double" => vec![Text::Float],
        "Any" | "Number" | "Comparable" | "Iterable" | "Collection" | "Result" => vec![Text::Open],
        "CharSequence" | "Enum" | "Appendable" => vec![],
        "List" | "ArrayList" | "Set" | "Map" | "Map.Entry" | "Pair" | "Triple" | "IndexedValue"
        | "LinkedHashMap" | "LinkedHashSet" | "ArrayDeque" => of_arguments(),
        name if name.ends_with("Progression") || renders_portably(ty) => vec![],
        name if name.starts_with('K') => vec![Text::Function],
        _ if id.simple_name() == "StringBuilder" => vec![],
        _ if id.simple_name() == "ArrayList" => of_arguments(),
        _ => vec![Text::Default],
    }
}

fn kinds_of_class(class: &Class, declarations: &Declarations, depth: usize) -> Vec<Text> {
    let has = |modifier| class.modifiers.contains(&modifier);
    let members =
        || declarations.callables.iter().filter(|member| member.owner.as_ref() == Some(&class.id));
    let words_itself = members().any(|member| {
        &*member.name == "toString" && !member.modifiers.contains(&Modifier::Synthetic)
    });
    if words_itself || class.kind == ClassKind::Enum {
        return vec![];
    }
    if has(Modifier::Data) || has(Modifier::Value) {
        let primary =
            members().filter(|m| m.kind == CallableKind::Constructor { is_primary: true });
        let parameters = primary.flat_map(|constructor| &constructor.parameters);
        return parameters.flat_map(|found| kinds(&found.ty, declarations, depth - 1)).collect();
    }
    let is_extensible = class.kind == ClassKind::Interface
        || [Modifier::Open, Modifier::Abstract, Modifier::Sealed].into_iter().any(has);
    let inherits = class.supertypes.iter().any(|supertype| {
        supertype.builtin_name().is_none() && kinds(supertype, declarations, depth - 1).is_empty()
    });
    match (inherits, is_extensible) {
        (true, _) => vec![],
        (_, true) => vec![Text::Open],
        _ => vec![Text::Default],
    }
}
