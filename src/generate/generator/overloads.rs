//! Whether a call, once written, resolves to the callable that was meant.
//!
//! This is overload resolution with type arguments erased. It errs towards seeing a rival.

use super::Generator;
use super::call::{Call, Callee};
use crate::types::{Callable, ClassId, Modifier, Shape, Type, Visibility};

impl Generator<'_> {
    /// Whether a parameter declared as `declared` may take a value of the type `actual`.
    pub(super) fn accepts(&self, declared: &Type, actual: &Type) -> bool {
        let table = &self.world.table;
        match (&declared.shape, &actual.shape) {
            (Shape::Parameter(_), _) => true,
            _ if !declared.mentions_parameters() && !actual.mentions_parameters() => {
                table.is_subtype(actual, declared)
            }
            _ if actual.is_nullable() && !declared.is_nullable() => false,
            _ if actual.is_class("kotlin/Nothing") || declared.is_class("kotlin/Any") => true,
            (Shape::Class { id, .. }, _) => table.inherits(actual, id),
            (Shape::Function(declared), Shape::Function(actual)) => {
                declared.inputs().count() == actual.inputs().count()
                    && self.accepts(&declared.result, &actual.result)
            }
            _ => false,
        }
    }

    pub(super) fn resolves(&self, call: &Call) -> bool {
        let meant = call.callee.callable();
        let implicit = self.site.receivers.iter().chain(&self.nesting.receivers);
        let receivers: Vec<Type> = match &call.receiver {
            Some(code) if call.is_safe => vec![code.ty.non_null()],
            Some(code) => vec![code.ty.clone()],
            None => implicit.cloned().collect(),
        };
        let name = if meant.is_constructor() {
            meant.result.class_id().map_or("", ClassId::simple_name)
        } else {
            &meant.name
        };
        if self.site.variable_names.contains(&name)
            && (call.receiver.is_none() || meant.receiver.is_some())
        {
            return false;
        }
        if meant.is_constructor() && self.world.declares(name) {
            return false;
        }
        let ancestors: Vec<Type> =
            receivers.iter().flat_map(|ty| self.world.table.ancestors(ty)).collect();
        let is_above = |class: &ClassId| ancestors.iter().any(|ty| ty.class_id() == Some(class));
        let is_in_reach = |rival: &Callable| match (&rival.receiver, rival.dispatch_class()) {
            _ if meant.is_constructor() => rival.owner == meant.owner,
            (Some(declared), _) => {
                declared
                    .class_id()
                    .is_none_or(|class| is_above(class) || declared.is_class("kotlin/Any"))
                    && receivers.iter().any(|actual| self.accepts(declared, actual))
            }
            (None, Some(class)) => is_above(class),
            (None, None) => {
                call.receiver.is_none() && (rival.owner.is_none() || rival.owner == meant.owner)
            }
        };
        self.namesakes(meant)
            .filter(|rival| rival.is_value() == meant.is_value() && is_in_reach(rival))
            .filter(|rival| self.is_applicable(rival, call))
            .all(|rival| self.is_harmless(rival, call))
    }

    /// The other callables of that name, in the program and in the library.
    pub(super) fn namesakes<'s>(
        &'s self,
        meant: &'s Callable,
    ) -> impl Iterator<Item = &'s Callable> {
        let table = &self.world.table;
        let own = table.program.callables.iter().filter(|other| other.name == meant.name);
        let is_own_constructor = meant.is_constructor() && meant.span.is_some();
        let library = table.library.named(&meant.name).filter(move |_| !is_own_constructor);
        own.chain(library).filter(move |other| !std::ptr::eq(*other, meant))
    }

    fn is_applicable(&self, rival: &Callable, call: &Call) -> bool {
        let meant = call.callee.callable();
        let (count, parameters) = (call.arguments.len(), &rival.parameters);
        let required = parameters.iter().filter(|it| !it.has_default && !it.is_vararg).count();
        let vararg = parameters.iter().position(|parameter| parameter.is_vararg);
        let spells_types = !meant.type_parameters.is_empty() && !meant.is_value();
        if spells_types && rival.type_parameters.len() != meant.type_parameters.len()
            || count < required
            || count > parameters.len() && vararg.is_none()
        {
            return false;
        }
        // Once a parameter is skipped, arguments go by name or as a trailing lambda.
        let mut positional =
            call.arguments.iter().enumerate().take_while(|(at, passed)| passed.parameter <= *at);
        positional.all(|(at, passed)| {
            self.accepts(&parameters[at.min(vararg.unwrap_or(at))].ty, &passed.code.ty)
                || at + 1 == count
                    && parameters.last().is_some_and(|last| {
                        last.ty.as_function().is_some() && self.accepts(&last.ty, &passed.code.ty)
                    })
        })
    }

    /// Whether the rival loses, or would do just as well.
    fn is_harmless(&self, rival: &Callable, call: &Call) -> bool {
        let meant = call.callee.callable();
        let is_member = |callable: &Callable| {
            callable.dispatch_class().is_some() && callable.receiver.is_none()
        };
        let is_own =
            |callable: &Callable| callable.span.is_some() || callable.has(Modifier::Synthetic);
        let are_both_library = matches!(call.callee, Callee::Library(_)) && !is_own(rival);
        if call.receiver.is_some() && is_member(meant) && !is_member(rival) {
            return true;
        }
        let is_override = rival.owner != meant.owner
            && is_member(meant)
            && is_member(rival)
            && rival.parameters.len() == meant.parameters.len()
            && (rival.has(Modifier::Override) || meant.has(Modifier::Override));
        if is_override {
            let is_below =
                rival.owner.as_ref().zip(meant.owner.as_ref()).is_some_and(|(own, above)| {
                    self.world.table.inherits(&Type::applied(own.clone(), []), above)
                });
            // An override may narrow the result, and may do what the call graph has ruled out here.
            return !is_below
                || rival.result == call.result && rival.visibility == Visibility::Public;
        }
        let passes_null =
            call.arguments.iter().any(|passed| passed.code.ty.is_class("kotlin/Nothing"));
        if are_both_library && !passes_null && rival.result.to_string() == meant.result.to_string()
        {
            return true;
        }
        let is_same_level = is_member(meant) == is_member(rival)
            && meant.receiver.is_some() == rival.receiver.is_some()
            && (are_both_library
                || is_own(rival)
                    && is_own(meant)
                    && meant.owner == rival.owner
                    && meant.package == rival.package
                    && rival.visibility != Visibility::Local);
        let is_lower_level = is_own(meant)
            && !is_own(rival)
            && !is_member(rival)
            && meant.receiver.is_some() == rival.receiver.is_some();
        is_lower_level
            || is_same_level && self.takes_all_of(rival, meant) && !self.takes_all_of(meant, rival)
    }

    /// Whether `wide` takes whatever `narrow` does.
    fn takes_all_of(&self, wide: &Callable, narrow: &Callable) -> bool {
        let parameters =
            wide.parameters.iter().zip(&narrow.parameters).map(|(a, b)| (&a.ty, &b.ty));
        let mut pairs = wide.receiver.iter().zip(&narrow.receiver).chain(parameters);
        pairs.all(|(wide, narrow)| self.accepts(wide, narrow))
    }
}
