//! The standard library as an index.

use super::{Callable, CallableKind, Class, ClassId, Modifier, Name, Type};
use std::collections::HashMap;

/// A class, or `None` for a type parameter, which stands for any class.
pub type Classifier = Option<ClassId>;

/// Callables of one name, as indices for [`Library::callable`].
pub type Overloads = Vec<usize>;

#[derive(Debug, Default)]
pub struct Library {
    pub(super) classes: HashMap<ClassId, Class>,
    pub(super) callables: Vec<Callable>,
    /// Whether generated code may call the callable with the same index.
    pub(super) is_usable: Vec<bool>,
    pub(super) by_owner: HashMap<ClassId, Vec<usize>>,
    pub(super) by_name: HashMap<Name, Vec<usize>>,
    /// Usable callables under their result's class and each class above it.
    pub(super) by_result: HashMap<Classifier, Vec<Overloads>>,
    /// The same, under what they take first as well.
    pub(super) by_operand_and_result: HashMap<(Classifier, Classifier), Vec<Overloads>>,
}

impl Library {
    pub fn class(&self, id: &ClassId) -> Option<&Class> {
        self.classes.get(id)
    }

    pub fn callable(&self, index: usize) -> &Callable {
        &self.callables[index]
    }

    /// What the class declares on any platform, usable or not.
    pub fn members(&self, class: &ClassId) -> impl Iterator<Item = &Callable> + use<'_> {
        self.by_owner.get(class).into_iter().flatten().map(|&index| &self.callables[index])
    }

    /// All that a call by this name may resolve to on any platform, usable or not.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Callable> + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.callables[index])
    }

    /// The usable callables whose result is of this class or one below it, by name.
    pub fn producing(&self, result: &Classifier) -> &[Overloads] {
        self.by_result.get(result).map_or(&[], Vec::as_slice)
    }

    /// Those of [`producing`](Self::producing) whose [`Callable::first_operand`] is `operand`.
    pub fn converting(&self, operand: &Classifier, result: &Classifier) -> &[Overloads] {
        self.by_operand_and_result
            .get(&(operand.clone(), result.clone()))
            .map_or(&[], Vec::as_slice)
    }
}

impl Callable {
    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.kind, CallableKind::Constructor { .. })
    }

    /// Whether it is used without parentheses.
    pub fn is_value(&self) -> bool {
        matches!(self.kind, CallableKind::Val | CallableKind::Var | CallableKind::EnumEntry)
    }

    /// The class of which it needs an instance.
    pub fn dispatch_class(&self) -> Option<&ClassId> {
        let is_static = self.is_constructor()
            || self.kind == CallableKind::EnumEntry
            || self.has(Modifier::Static);
        self.owner.as_ref().filter(|_| !is_static)
    }

    /// The classifier of its receiver, or else of its first parameter.
    pub fn first_operand(&self) -> Option<Classifier> {
        let ty = match (&self.receiver, self.dispatch_class()) {
            (Some(receiver), _) => receiver,
            (None, Some(class)) => return Some(Some(class.clone())),
            (None, None) => &self.parameters.first()?.ty,
        };
        ty.as_function().is_none().then(|| ty.class_id().cloned())
    }

    /// Its receiver's, parameters' and result's types.
    pub fn signature_types(&self) -> impl Iterator<Item = &Type> {
        let parameters = self.parameters.iter().map(|parameter| &parameter.ty);
        self.receiver.iter().chain(parameters).chain([&self.result])
    }

    /// `kotlin.collections.List.get`.
    pub fn dotted_name(&self) -> String {
        match &self.owner {
            Some(owner) => format!("{}.{}", owner.dotted(), self.name),
            None if self.package.is_empty() => self.name.to_string(),
            None => format!("{}.{}", self.package, self.name),
        }
    }
}
