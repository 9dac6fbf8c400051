//! The places where a value becomes text, and what kind of text that can be.

use crate::portable::flow::is_unused;
use crate::portable::names::renders_its_operands;
use crate::portable::site::{Site, Test};
use crate::portable::source::{Source, can_be_wrapped};
use crate::portable::types::{renders_portably, standard_name};
use crate::skeleton::{Construct, Place, Target};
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

/// The sites that can make this kind of text.
pub fn places(source: &Source, wanted: Text) -> Vec<Site> {
    let renders = |ty: &Type| kinds(ty, &source.skeleton.declarations, MAX_DEPTH).contains(&wanted);
    let operand = |hole: usize| {
        let code = source.hole(hole);
        let is_shown = renders(&code.ty) && !code.must_be_constant;
        // A compiler may write a constant or a Unit otherwise once it has been through a call.
        let shows_operand = !code.is_constant && !code.ty.is_unit();
        let test = if can_be_wrapped(code) || code.construct == Construct::Lambda {
            Test::Render { shows_operand }
        } else {
            Test::None
        };
        is_shown.then(|| Site::new(code.span, test))
    };
    let mut sites = Vec::new();
    for (hole, code) in source.skeleton.holes.iter().enumerate() {
        if matches!(code.place, Place::TemplateEntry | Place::ShortTemplateEntry) {
            sites.extend(operand(hole));
        }
        let operands = source.operands(hole);
        if ["+", "+="].contains(&source.operator(hole)) {
            let is_string = source
                .operand_types(hole)
                .next()
                .is_some_and(|it| it.builtin_name() == Some("String"));
            sites.extend(operands.get(1).filter(|_| is_string).and_then(|&right| operand(right)));
            continue;
        }
        let Some(name) = renderer(source, hole) else { continue };
        if code.construct == Construct::Call
            && code.ty.builtin_name() != Some("String")
            && !name.contains(".joinTo")
        {
            sites.extend(operands.into_iter().filter_map(operand));
            continue;
        }
        let by_element = name.contains(".joinTo") || name.contains(".content");
        let transform =
            source.operand_types(hole).find(|ty| by_element && ty.as_function().is_some());
        let is_shown = match transform {
            Some(transform) => renders(&element(transform)),
            None if operands.is_empty() => renders(&Type::any()),
            None if by_element => source.operand_types(hole).any(|ty| renders(&element(ty))),
            None => source.operand_types(hole).any(renders),
        };
        if is_shown && !is_unused(source, hole) {
            sites.push(source.value_site(hole));
        }
    }
    sites
}

/// The name of the function by which a hole turns its operands into text.
fn renderer<'a>(source: &Source<'a>, hole: usize) -> Option<&'a str> {
    source.targets(hole).find_map(|target| match target {
        Target::Library(name) if renders_its_operands(name) => Some(&**name),
        Target::Callable(index) if &*source.callable(*index).name == "toString" => Some("toString"),
        _ => None,
    })
}

pub fn floats(source: &Source) -> Vec<Site> {
    if !source.has_floats() {
        return vec![];
    }
    let parsers =
        &["kotlin.text.toDouble", "kotlin.text.toFloat", "toDoubleOrNull", "toFloatOrNull"];
    let parsed = source.calls(parsers).map(|hole| source.value_site(hole)).collect();
    [places(source, Text::Float), places(source, Text::Open), parsed].concat()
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
