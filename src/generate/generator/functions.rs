//! Values of function types: lambdas, anonymous functions and callable references.

use super::call::Callee;
use super::{Binding, Code, Fit, Generator, Goal, Kind, Nesting};
use crate::generate::site::Value;
use crate::types::{Callable, CallableKind, ClassKind, FunctionType, Modifier, Type};
use rand::seq::IndexedRandom;

impl Generator<'_> {
    pub(super) fn function(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let function = goal.ty.as_function()?;
        if goal.fit == Fit::Expected
            && self.chance(40)
            && let Some(reference) = self.attempt(|this| this.reference(goal.ty, function, depth))
        {
            return Some(reference);
        }
        // Without an expected type, a lambda has no receiver, no context and does not suspend.
        let is_plain = !function.is_suspend && function.contexts.is_empty();
        let ty = goal.ty.non_null();
        match goal.fit {
            Fit::Expected if !is_plain || self.chance(92) => {
                self.lambda(&ty, function, Fit::Expected, depth)
            }
            _ if !is_plain => None,
            _ if function.receiver.is_none() && !function.result.is_unit() && self.chance(70) => {
                self.lambda(&ty, function, Fit::Exact, depth)
            }
            _ => self.anonymous_function(&ty, function, depth),
        }
    }

    pub(super) fn lambda(
        &mut self,
        ty: &Type,
        function: &FunctionType,
        fit: Fit,
        depth: i32,
    ) -> Option<Code> {
        let (parameters, body) = self.closure(function, fit, depth)?;
        let head = if parameters.is_empty() { parameters } else { parameters + " -> " };
        let code = Code::new(format!("{{ {head}{} }}", body.branch()), ty, Kind::Lambda);
        Some(Code { binding: Binding::Lambda, ..code })
    }

    fn anonymous_function(
        &mut self,
        ty: &Type,
        function: &FunctionType,
        depth: i32,
    ) -> Option<Code> {
        let receiver = match &function.receiver {
            Some(receiver) => format!(" {}.", self.receiver_type(receiver)?),
            None => String::new(),
        };
        let result = self.site.writer.write(&function.result)?;
        let (parameters, body) = self.closure(function, Fit::Expected, depth)?;
        Some(Code::loose(
            format!("fun{receiver}({parameters}): {result} = {}", body.text),
            ty,
            Kind::Lambda,
        ))
    }

    /// A type as it is written before the dot of an extension.
    pub(super) fn receiver_type(&self, ty: &Type) -> Option<String> {
        let written = self.site.writer.write(ty)?;
        Some(if written.contains("->") || written.contains('&') {
            format!("({written})")
        } else {
            written
        })
    }

    /// A parameter list with its types, and a body that is likely to use it.
    pub(super) fn closure(
        &mut self,
        function: &FunctionType,
        fit: Fit,
        depth: i32,
    ) -> Option<(String, Code)> {
        let inside = |this: &mut Self| {
            let outer_locals = this.nesting.locals.len();
            if let Some(receiver) = &function.receiver {
                this.nesting.locals.push(Value {
                    text: "this".into(),
                    ty: receiver.clone(),
                    is_assignable: false,
                });
            }
            let mut declared = vec![];
            for ty in &function.parameters {
                let local = this.new_local(ty);
                declared.push(format!("{}: {}", local.text, this.site.writer.write(ty)?));
                this.nesting.locals.push(local);
            }
            let goal = Goal { ty: &function.result, fit };
            let own = this.nesting.locals[outer_locals..].choose(this.random).map(Value::code);
            let body = own.filter(|_| depth > -2 && this.chance(80)).and_then(|own| {
                match goal.ty.is_unit() {
                    true => this.printed(&own),
                    false => this.attempt(|this| this.converted(&own, goal, depth.min(0))),
                }
            });
            Some((declared.join(", "), body.or_else(|| this.expression(goal, depth))?))
        };
        let change = |nesting: &mut Nesting| nesting.in_closure = true;
        self.nested(change, |this| match &function.receiver {
            Some(receiver) => this.with_implicit_receiver(receiver, inside),
            None => inside(this),
        })
    }

    /// A reference to one of the program's callables: bound, unbound, or adapted to defaults and
    /// to a `Unit` result.
    fn reference(&mut self, ty: &Type, function: &FunctionType, depth: i32) -> Option<Code> {
        let inputs: Vec<&Type> = function.inputs().collect();
        let mut candidates = self.pool(|this, callable| {
            let gives = this.world.table.is_subtype(&callable.result, &function.result)
                || function.result.is_unit() && callable.kind == CallableKind::Function;
            gives
                && !callable.has(Modifier::Suspend)
                && callable.kind != CallableKind::EnumEntry
                && this.can_be_referenced(callable)
        });
        while let Some((_, Callee::Own(usable))) = self.take_weighted(&mut candidates) {
            if !usable.needs_small_numbers
                && let Some(text) = self.reference_taking(usable.callable, &inputs, depth)
            {
                self.called.push(usable.index);
                return Some(Code::loose(text, &ty.non_null(), Kind::Reference));
            }
        }
        None
    }

    fn reference_taking(
        &mut self,
        callable: &Callable,
        inputs: &[&Type],
        depth: i32,
    ) -> Option<String> {
        let table = &self.world.table;
        let owner = callable.owner.as_ref().and_then(|owner| table.class(owner));
        if owner.is_some_and(|class| !class.type_parameters.is_empty())
            || callable.visibility == crate::types::Visibility::Protected
        {
            return None;
        }
        let takes = |inputs: &[&Type]| {
            let (given, left) = callable.parameters.split_at_checked(inputs.len())?;
            let fits = given
                .iter()
                .zip(inputs)
                .all(|(parameter, input)| table.is_subtype(input, &parameter.ty));
            (fits && left.iter().all(|parameter| parameter.has_default || parameter.is_vararg))
                .then_some(())
        };
        let dispatch =
            owner.filter(|_| callable.dispatch_class().is_some()).map(|class| class.own_type());
        let receiver = callable.receiver.clone().or(dispatch);
        let name = self.name_of(callable, receiver.is_some()).filter(|name| !name.contains('.'))?;
        let Some(receiver) = receiver else {
            let can_be_made = |class: &crate::types::Class| {
                callable.is_constructor()
                    && class.kind == ClassKind::Class
                    && [Modifier::Abstract, Modifier::Sealed, Modifier::Inner]
                        .iter()
                        .all(|it| !class.modifiers.contains(it))
            };
            return takes(inputs)
                .filter(|()| owner.is_none_or(can_be_made))
                .map(|()| format!("::{name}"));
        };
        let is_object =
            table.class_of(&receiver).is_some_and(|class| class.kind == ClassKind::Object);
        if let [first, rest @ ..] = inputs
            && !is_object
            && receiver.class_id().is_some()
            && table.is_subtype(first, &receiver)
            && takes(rest).is_some()
        {
            return Some(format!("{}::{name}", self.site.writer.write(&receiver)?));
        }
        takes(inputs)?;
        Some(format!("{}::{name}", self.expression(Goal::subtype(&receiver), depth - 1)?.tight()))
    }

    /// A call of a variable that holds a function.
    pub(super) fn invocation(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let is_fitting = |value: &&Value| {
            let function =
                value.ty.as_function().filter(|_| !value.ty.is_nullable() && !value.is_assignable);
            function
                .is_some_and(|function| !function.is_suspend && self.fits(&function.result, goal))
        };
        let fitting: Vec<Value> = self.values().filter(is_fitting).cloned().collect();
        let value = fitting.choose(self.random)?;
        let function = value.ty.as_function()?;
        let arguments = self.nested(
            |nesting| nesting.wants_small_numbers = true,
            |this| {
                function
                    .inputs()
                    .map(|ty| Some(this.expression(Goal::expected(ty), depth - 1)?.text))
                    .collect::<Option<Vec<_>>>()
            },
        )?;
        let is_ambiguous = value.text.starts_with("this")
            || self.world.table.program.callables.iter().any(|other| *other.name == *value.text);
        let invoke = if is_ambiguous { ".invoke" } else { "" };
        Some(Code::new(
            format!("{}{invoke}({})", value.text, arguments.join(", ")),
            &function.result,
            Kind::Call,
        ))
    }
}
