//! The ways to write a call: plainly, as an operator, infix, or through a callable reference.

use super::call::{Call, Callee};
use super::{Binding, Code, Generator, Kind};
use crate::types::{
    Argument, Callable, CallableKind, DEFAULT_IMPORTS, Modifier, TypeParameter, identifier,
};
use rand::seq::SliceRandom;

const BINARY: [(&str, &str); 7] = [
    ("plus", " + "),
    ("minus", " - "),
    ("times", " * "),
    ("div", " / "),
    ("rem", " % "),
    ("rangeTo", ".."),
    ("rangeUntil", "..<"),
];
const UNARY: [(&str, &str); 3] = [("unaryMinus", "-"), ("unaryPlus", "+"), ("not", "!")];

impl Generator<'_> {
    pub(super) fn written(&mut self, call: &Call) -> Option<Code> {
        let callable = call.callee.callable();
        let ty = if call.is_safe { call.result.nullable() } else { call.result.clone() };
        let kind = match (&call.receiver, call.callee) {
            (Some(receiver), _) if receiver.kind.is_call() => Kind::Chain,
            _ if callable.is_constructor() => Kind::Constructor,
            _ if callable.is_value() => Kind::Property,
            (_, Callee::Own(_)) => Kind::Call,
            (_, Callee::Library(_)) => Kind::LibraryCall,
        };
        let name = self.name_of(callable, call.receiver.is_some())?;
        let dot = if call.is_safe { "?." } else { "." };
        let receiver = call.receiver.as_ref().map(|code| code.tight() + dot).unwrap_or_default();
        if callable.is_value() {
            return Some(Code::new(receiver + &name, &ty, kind));
        }
        // These forms have no place for type arguments, names or a `?.`.
        let is_simple = callable.type_parameters.is_empty()
            && !call.is_safe
            && call.arguments.len() == callable.parameters.len()
            && callable.parameters.iter().all(|parameter| !parameter.is_vararg);
        if is_simple
            && self.chance(85)
            && let Some(code) = operator_form(call, kind)
        {
            return Some(code);
        }
        if is_simple
            && self.chance(8)
            && let Some(reference) = self.reference_to(call, &name)
        {
            let arguments: Vec<&str> =
                call.arguments.iter().map(|passed| &*passed.code.text).collect();
            return Some(Code::new(format!("({reference})({})", arguments.join(", ")), &ty, kind));
        }
        let parameters = match callable.result.class_id().and_then(|id| self.world.table.class(id))
        {
            Some(class) if callable.is_constructor() => {
                self.world.table.program.own_type_parameters(class)
            }
            _ => &callable.type_parameters,
        };
        let type_arguments = self.type_argument_list(parameters, call)?;
        let arguments = self.argument_list(call)?;
        Some(Code::new(format!("{receiver}{name}{type_arguments}{arguments}"), &ty, kind))
    }

    /// The name with whatever qualifier it needs; `None` if it would take an import.
    pub(super) fn name_of(&self, callable: &Callable, has_receiver: bool) -> Option<String> {
        let (name, writer) = (identifier(&callable.name), &self.site.writer);
        match &callable.owner {
            Some(class) if callable.is_constructor() && has_receiver => {
                Some(identifier(class.simple_name()).into())
            }
            Some(class) if callable.is_constructor() => writer.class_name(class),
            Some(class) if callable.dispatch_class().is_none() => {
                Some(format!("{}.{name}", writer.class_name(class)?))
            }
            Some(_) => Some(name.into()),
            None => {
                let package = &*callable.package;
                let is_in_scope = match writer.imported_as(&callable.name) {
                    Some(imported) => imported == callable.dotted_name(),
                    None => {
                        package == writer.package()
                            || DEFAULT_IMPORTS.contains(&package)
                            || writer.imports_all_of(package)
                    }
                };
                let is_local = callable.visibility == crate::types::Visibility::Local;
                let can_qualify = !has_receiver
                    && !package.is_empty()
                    && !self.world.declares(package.split('.').next().unwrap_or_default());
                if is_in_scope || is_local {
                    Some(name.into())
                } else {
                    can_qualify.then(|| format!("{package}.{name}"))
                }
            }
        }
    }

    /// `receiver::name`, if that names the callable alone and can be invoked as the call is.
    fn reference_to(&self, call: &Call, name: &str) -> Option<String> {
        let callable = call.callee.callable();
        let receiver = call.receiver.as_ref().map(Code::tight).unwrap_or_default();
        let is_plain = callable.kind == CallableKind::Function
            && !name.contains('.')
            && !name.starts_with(char::is_uppercase);
        let is_object = call.receiver.as_ref().is_some_and(|code| code.kind == Kind::Property);
        (is_plain && !is_object && self.can_be_referenced(callable))
            .then(|| format!("{receiver}::{name}"))
    }

    pub(super) fn can_be_referenced(&self, callable: &Callable) -> bool {
        callable.contexts.is_empty()
            && callable.type_parameters.is_empty()
            && (callable.receiver.is_none() || callable.owner.is_none())
            && !self.site.variable_names.contains(&&*callable.name)
            && self.namesakes(callable).all(|other| !self.may_be_confused(callable, other))
    }

    /// Whether the name, with no arguments to go by, might mean its namesake `other`.
    fn may_be_confused(&self, callable: &Callable, other: &Callable) -> bool {
        let is_free = |it: &Callable| it.owner.is_none() && it.receiver.is_none();
        let has_receivers = !self.site.receivers.is_empty() || !self.nesting.receivers.is_empty();
        match callable.is_constructor() {
            true => other.owner == callable.owner,
            false => !is_free(callable) || is_free(other) || has_receivers,
        }
    }

    fn type_argument_list(&self, parameters: &[TypeParameter], call: &Call) -> Option<String> {
        let written = parameters.iter().map(|parameter| {
            self.site.writer.write(call.bindings.get(&parameter.id).and_then(Argument::ty)?)
        });
        let written = written.collect::<Option<Vec<_>>>()?;
        Some(if written.is_empty() { String::new() } else { format!("<{}>", written.join(", ")) })
    }

    fn argument_list(&mut self, call: &Call) -> Option<String> {
        let callable = call.callee.callable();
        let mut arguments = &call.arguments[..];
        let mut trailing = String::new();
        if let [before @ .., last] = arguments
            && last.code.binding == Binding::Lambda
            && last.parameter + 1 == callable.parameters.len()
            && !callable.parameters[last.parameter].is_vararg
        {
            (arguments, trailing) = (before, format!(" {}", last.code.text));
        }
        // An override may give its parameters other names, and an overload may have the same ones.
        let has_sure_names = matches!(call.callee, Callee::Library(_)) && callable.owner.is_none()
            || self.namesakes(callable).all(|other| !self.may_be_confused(callable, other));
        let is_on_new_object =
            call.receiver.as_ref().is_some_and(|code| code.text.contains("object :"));
        let has_sure_names = has_sure_names && !is_on_new_object && !callable.has(Modifier::Java);
        let has_vararg = callable.parameters.iter().any(|parameter| parameter.is_vararg);
        let names_all = matches!(call.callee, Callee::Own(_))
            && has_sure_names
            && !has_vararg
            && self.chance(15);
        let mut written = vec![];
        let (mut next, mut is_named) = (0, names_all);
        for passed in arguments {
            let parameter = &callable.parameters[passed.parameter];
            is_named |= passed.parameter != next;
            next = passed.parameter + usize::from(!parameter.is_vararg);
            written.push(match (is_named, passed.is_spread) {
                (true, _) if parameter.is_vararg || !has_sure_names => return None,
                (true, _) => format!("{} = {}", identifier(&parameter.name), passed.code.text),
                (false, true) => format!("*{}", passed.code.tight()),
                (false, false) => passed.code.text.clone(),
            });
        }
        if names_all {
            written.shuffle(self.random);
        }
        Some(if written.is_empty() && !trailing.is_empty() {
            trailing
        } else {
            format!("({}){trailing}", written.join(", "))
        })
    }
}

fn operator_form(call: &Call, kind: Kind) -> Option<Code> {
    let callable = call.callee.callable();
    let receiver = call.receiver.as_ref()?.tight();
    let arguments: Vec<&Code> = call.arguments.iter().map(|passed| &passed.code).collect();
    let listed = || arguments.iter().map(|code| &*code.text).collect::<Vec<_>>().join(", ");
    let sign = |table: &[(&str, &'static str)]| {
        table.iter().find(|(name, _)| **name == *callable.name).map(|(_, sign)| *sign)
    };
    let kind = if kind == Kind::LibraryCall { Kind::Operator } else { kind };
    let loose = |text: String| Some(Code::loose(text, &call.result, kind));
    match (&*callable.name, &arguments[..]) {
        (name, [other]) if callable.has(Modifier::Infix) => {
            loose(format!("{receiver} {} {}", identifier(name), other.tight()))
        }
        _ if !callable.has(Modifier::Operator) => None,
        ("get", [_, ..]) => {
            Some(Code::new(format!("{receiver}[{}]", listed()), &call.result, kind))
        }
        ("invoke", _) => Some(Code::new(format!("({receiver})({})", listed()), &call.result, kind)),
        ("contains", [element]) => loose(format!("{} in {receiver}", element.tight())),
        (_, [other]) => loose(format!("{receiver}{}{}", sign(&BINARY)?, other.tight())),
        (_, []) => loose(format!("{}{receiver}", sign(&UNARY)?)),
        _ => None,
    }
}
