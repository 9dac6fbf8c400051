//! The names of a program's classes, and its types and values in Kotlin.

use crate::hierarchy::model::*;
use crate::hierarchy::resolve::Resolved;
use crate::specimen::{Nulls, Samples};
use crate::types::Type;

/// None is a name that a type parameter or a value class has.
const INTERFACE_NAMES: [&str; 8] = ["I", "J", "K", "L", "M", "N", "O", "P"];
const CLASS_NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "H", "Q"];

/// It notes what the text so far has used, so that nothing else is declared.
pub struct Writer<'a> {
    pub resolved: &'a Resolved,
    pub model: &'a Hierarchy,
    pub samples: Samples,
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
            samples: Samples::default(),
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
        self.samples.named(ty)
    }

    /// The sample of a concrete type. Every argument and result is one.
    pub fn sample(&mut self, ty: &Type) -> String {
        let [outermost, nested] =
            [Switch::PassesNull, Switch::PassesNestedNull].map(|it| self.model.has(it));
        self.samples.sample(ty, Nulls { outermost, nested })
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

pub fn angled(items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!("<{}>", items.join(", ")) }
}
