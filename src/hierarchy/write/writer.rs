//! The names of a program's classes, and its types in Kotlin.

use crate::hierarchy::model::*;
use crate::hierarchy::resolve::Resolved;
use crate::hierarchy::values;
use crate::types::Type;

/// None is a name that a type parameter or a value class has.
const INTERFACE_NAMES: [&str; 8] = ["I", "J", "K", "L", "M", "N", "O", "P"];
const CLASS_NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "H", "Q"];

/// It notes what the text so far has used, so that nothing else is declared.
pub struct Writer<'a> {
    pub resolved: &'a Resolved,
    pub model: &'a Hierarchy,
    /// The underlying type of each value class.
    value_classes: Vec<Type>,
    has_generic_value_class: bool,
    /// The top-level values, each after those that it is made of: name, type and initialiser.
    pub shared: Vec<(String, String, String)>,
    pub java_callers: Vec<String>,
    pub uses_log: bool,
    pub uses_pause: bool,
    pub uses_await: bool,
}

impl<'a> Writer<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        Self {
            resolved,
            model: &resolved.model,
            value_classes: vec![],
            has_generic_value_class: false,
            shared: vec![],
            java_callers: vec![],
            uses_log: false,
            uses_pause: false,
            uses_await: false,
        }
    }

    pub fn name(&self, id: NodeId) -> String {
        let is_interface = self.resolved.node(id).kind.is_interface();
        let earlier = self.model.own_nodes().take_while(|(other, _)| *other < id);
        let rank = earlier.filter(|(_, node)| node.kind.is_interface() == is_interface).count();
        let names = if is_interface { INTERFACE_NAMES } else { CLASS_NAMES };
        names.get(rank).map_or_else(|| format!("C{id}"), |&name| name.into())
    }

    /// The class that holds the log and the top-level values, as Java knows it.
    pub fn facade(&self) -> &'static str {
        if self.has_two_modules() { "LibKt" } else { "MainKt" }
    }

    pub fn has_two_modules(&self) -> bool {
        self.model.own_nodes().any(|(id, _)| self.model.is_in_first_module(id))
    }

    /// The type with a name for each of its value classes.
    pub fn named(&mut self, ty: &Type) -> Type {
        self.has_generic_value_class |= ty.is_class(values::GENERIC_VALUE_CLASS);
        let Some(underlying) = values::underlying(ty) else {
            return ty.map_parts(&mut |part| self.named(part));
        };
        let underlying = self.named(underlying);
        let index =
            self.value_classes.iter().position(|it| *it == underlying).unwrap_or_else(|| {
                self.value_classes.push(underlying);
                self.value_classes.len() - 1
            });
        Type::class(&numbered("V", index)).with_nullability(ty.nullability)
    }

    pub fn value_class_declarations(&self) -> Vec<String> {
        let plain = self.value_classes.iter().enumerate();
        let plain = plain.map(|(index, ty)| format!("{}(val x: {ty})", numbered("V", index)));
        let generic = self.has_generic_value_class.then(|| "G<T>(val x: T)".to_owned());
        generic.into_iter().chain(plain).map(|it| format!("@JvmInline value class {it}")).collect()
    }

    /// A type over the slots, as a class with these stages writes it.
    pub fn ty(&mut self, ty: &Type, stages: Stages) -> String {
        self.named(&self.model.at(ty, stages)).to_string()
    }

    /// A node's type, as a class with these stages writes it.
    pub fn reference(&mut self, id: NodeId, stages: Stages) -> String {
        let node = self.resolved.node(id);
        if let Origin::Library(ty) = &node.origin {
            return self.ty(ty, stages);
        }
        let (name, arguments) = (self.name(id), self.type_arguments(node, stages));
        match node.kind {
            Kind::Inner => format!("Outer{name}{arguments}.{name}"),
            _ => name + &arguments,
        }
    }

    fn type_arguments(&mut self, of: &Node, stages: Stages) -> String {
        let arguments = self.model.arguments(of, stages);
        angled(arguments.iter().map(|it| self.named(it).to_string()).collect())
    }

    /// An instance of a named class.
    pub fn instance(&mut self, id: NodeId, stages: Stages) -> String {
        let node = self.resolved.node(id);
        let (name, arguments) = (self.name(id), self.type_arguments(node, stages));
        match (&node.kind, self.model.enum_of(id)) {
            (_, Some(class)) => format!("{}.{name}", self.name(class)),
            (Kind::Object, _) => name,
            (Kind::Inner, _) => format!("Outer{name}{arguments}().{name}()"),
            (Kind::Data, _) => format!("{name}{arguments}(0)"),
            (Kind::Value(underlying), _) => {
                format!("{name}{arguments}({})", self.sample(underlying))
            }
            _ => format!("{name}{arguments}()"),
        }
    }
}

/// `V`, `V2`, `V3`.
pub fn numbered(stem: &str, index: usize) -> String {
    if index == 0 { stem.into() } else { format!("{stem}{}", index + 1) }
}

pub fn angled(items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!("<{}>", items.join(", ")) }
}

/// A class body, with the space before it. One short member stays on the line.
pub fn braced(members: &[String]) -> String {
    match members {
        [only] if !only.contains('\n') => format!(" {{ {only} }}"),
        _ => {
            let lines = members.iter().flat_map(|member| member.lines());
            format!(" {{\n{}}}", lines.map(|line| format!("    {line}\n")).collect::<String>())
        }
    }
}
