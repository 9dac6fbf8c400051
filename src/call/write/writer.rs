//! Names, types and values, as one call's declaration and its caller write them.

use crate::call::model::*;
use crate::specimen::{Samples, numbered};
use crate::types::{Nullability, Type};

pub struct Writer<'a> {
    pub model: &'a Model,
    pub samples: Samples,
    pub top_level: Vec<String>,
}

/// The body that a call is made in.
pub struct Body {
    /// An input that has the carried type.
    pub carried: Option<String>,
    pub is_suspend: bool,
    /// It ends by returning a value of the carried type.
    pub returns: bool,
}

impl Body {
    /// One without inputs, such as `box()`.
    pub const NONE: Self = Self { carried: None, is_suspend: false, returns: false };
}

/// A call, with its place among the model's.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub call: &'a Call,
    pub index: usize,
}

impl At<'_> {
    pub fn name(self, stem: &str) -> String {
        numbered(stem, self.index)
    }

    pub fn callee(self) -> String {
        self.name(match self.call.callee {
            Callee::Function => "f",
            Callee::Property(_) => "p",
            Callee::Constructor(_) => "C",
        })
    }

    /// What the callee's own code calls an input.
    pub fn input(self, at: usize) -> String {
        match self.call.inputs[at].role {
            Role::Receiver => format!("this@{}", self.callee()),
            _ => self.name(["a", "b", "c", "d", "e"].get(at).unwrap_or(&"z")),
        }
    }

    /// The input that it gives back, as a value.
    pub fn returned(self) -> Option<String> {
        let at = self.call.returned()?;
        Some(self.input(at) + if self.call.inputs[at].role.is_vararg() { "[0]" } else { "" })
    }
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, samples: Samples::default(), top_level: vec![] }
    }

    pub fn ty(&mut self, ty: &Type) -> String {
        self.samples.named(ty).to_string()
    }

    /// The sample of an input's own type, or of the carried one.
    pub fn sample(&mut self, ty: Option<&Type>) -> String {
        self.samples.sample(ty.unwrap_or(&self.model.carried), self.model.nulls)
    }

    /// The carried type in the callee's declaration.
    pub fn view(&self, at: At) -> Type {
        let View::Parameter(.., mark) = at.call.view else { return self.model.seen(at.call) };
        Type::class(&at.name("T")).with_nullability(match mark {
            Mark::Plain => Nullability::Plain,
            Mark::Nullable => Nullability::Nullable,
            Mark::DefinitelyNotNull => Nullability::DefinitelyNotNull,
        })
    }

    /// The declaration of the view's type parameter, if the home has it or else if the callee does.
    pub fn type_parameters(&mut self, at: At, of_home: bool) -> String {
        let View::Parameter(owner, bound, _) = at.call.view else { return String::new() };
        let name = at.name("T");
        let bound = match bound {
            _ if (owner == Owner::Home) != of_home => return String::new(),
            Bound::Absent => String::new(),
            Bound::NotNull => " : Any".into(),
            Bound::Carried => format!(" : {}", self.ty(&self.model.carried)),
            Bound::Comparable => format!(" : Comparable<{name}>"),
        };
        format!("<{}{name}{bound}>", if owner == Owner::Reified { "reified " } else { "" })
    }

    /// What the caller gives for those.
    pub fn type_arguments(&mut self, at: At, of_home: bool) -> String {
        let carried = &self.model.carried;
        match at.call.view {
            View::Parameter(owner, _, mark) if (owner == Owner::Home) == of_home => {
                let is_widened = mark == Mark::DefinitelyNotNull;
                format!(
                    "<{}>",
                    self.ty(&if is_widened { carried.nullable() } else { carried.clone() })
                )
            }
            _ => String::new(),
        }
    }
}

/// A type as it stands before a dot.
pub fn as_receiver(ty: String) -> String {
    let is_compound = ty.contains(" & ") || ty.starts_with('(') && !ty.starts_with("((");
    if is_compound { format!("({ty}).") } else { ty + "." }
}
