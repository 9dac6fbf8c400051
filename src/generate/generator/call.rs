//! One call of a chosen callable: its type arguments and its receivers.

use super::{Code, Fit, Generator, Goal, Kind};
use crate::generate::safety::{self, Operand};
use crate::generate::site::Usable;
use crate::types::{Callable, CallableKind, Class, ClassKind, Modifier, Side, Substitution};
use crate::types::{Type, TypeParameter, Visibility};
use rand::seq::{IndexedRandom, SliceRandom};

#[derive(Debug, Clone, Copy)]
pub enum Callee<'a> {
    Own(Usable<'a>),
    Library(&'a Callable),
}

impl<'a> Callee<'a> {
    pub fn callable(self) -> &'a Callable {
        match self {
            Self::Own(usable) => usable.callable,
            Self::Library(callable) => callable,
        }
    }
}

/// Where a given operand goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Receiver,
    Parameter(usize),
}

#[derive(Debug, Clone)]
pub struct Passed {
    /// Index of the parameter.
    pub parameter: usize,
    pub code: Code,
    /// An array of a vararg's elements. Its `code.ty` is that of one element.
    pub is_spread: bool,
}

/// A call as it is put together.
pub struct Call<'a> {
    pub callee: Callee<'a>,
    pub bindings: Substitution,
    pub result: Type,
    /// What stands before the dot.
    pub receiver: Option<Code>,
    /// The dot is a `?.`.
    pub is_safe: bool,
    pub arguments: Vec<Passed>,
}

/// A callable's receivers, before substitution.
struct Receivers {
    written: Option<Type>,
    /// Contexts and a member extension's owner, which `with` has to bring into scope.
    implicit: Vec<Type>,
}

impl<'g> Generator<'g> {
    /// A call that meets `goal` and has `operand` as its receiver or as an argument.
    pub(super) fn call(
        &mut self,
        callee: Callee<'g>,
        goal: Option<Goal>,
        operand: Option<&Code>,
        depth: i32,
    ) -> Option<Code> {
        let callable = callee.callable();
        let owner = callable.owner.as_ref().and_then(|owner| self.world.table.class(owner));
        let receivers = self.receivers_of(callable, owner)?;
        let of_class =
            owner.filter(|_| callable.is_constructor() || callable.dispatch_class().is_some());
        let variables: Vec<&TypeParameter> = (callable.type_parameters.iter())
            .chain(of_class.iter().flat_map(|class| &class.type_parameters))
            .collect();
        let mut bindings = of_class.map(|class| self.captured_by(class)).unwrap_or_default();
        let given = match operand {
            // What was given must not end up inside a lambda.
            Some(_) if !receivers.implicit.is_empty() => return None,
            Some(code) => {
                Some((self.slot_for(callee, receivers.written.as_ref(), code)?, code.clone()))
            }
            None => self
                .receiver_in_scope(callee, receivers.written.as_ref())
                .map(|code| (Slot::Receiver, code)),
        };
        let table = &self.world.table;
        if let Some((slot, code)) = &given {
            let pattern = match slot {
                Slot::Receiver => receivers.written.as_ref()?,
                Slot::Parameter(index) => &callable.parameters[*index].ty,
            };
            table.unify(pattern, Side::Supertype, &code.ty, &variables, &mut bindings);
        }
        if let Some(goal) = goal {
            table.unify(&callable.result, Side::Subtype, goal.ty, &variables, &mut bindings);
        }
        self.complete(&variables, &mut bindings, 0)?;
        let result = bindings.apply(&callable.result);
        let may_fit = |goal: Goal| self.fits(&result, goal) || self.fits(&result.non_null(), goal);
        if !super::is_workable(&result) || !goal.is_none_or(may_fit) {
            return None;
        }
        match callee {
            Callee::Library(_) if !safety::is_safe(callable, table.library) => return None,
            Callee::Library(_) => {}
            Callee::Own(usable) => self.called.push(usable.index),
        }
        let call =
            Call { callee, bindings, result, receiver: None, is_safe: false, arguments: vec![] };
        let code = self.with_receivers(
            call,
            &receivers.implicit,
            receivers.written.as_ref(),
            given.as_ref(),
            depth,
        )?;
        match goal {
            Some(goal) if !self.fits(&code.ty, goal) => self.or_else(&code, goal),
            _ => Some(code),
        }
    }

    /// `None` for a constructor that cannot be called.
    fn receivers_of(&self, callable: &Callable, owner: Option<&Class>) -> Option<Receivers> {
        let mut implicit = callable.contexts.clone();
        let dispatch = match owner {
            Some(class) if callable.is_constructor() => {
                let has = |modifier| class.modifiers.contains(&modifier);
                if class.kind != ClassKind::Class
                    || has(Modifier::Abstract)
                    || has(Modifier::Sealed)
                    || callable.visibility == Visibility::Protected
                {
                    return None;
                }
                let outer = class.outer.as_ref().filter(|_| has(Modifier::Inner));
                outer.and_then(|outer| self.world.table.class(outer)).map(Class::own_type)
            }
            _ => owner.filter(|_| callable.dispatch_class().is_some()).map(Class::own_type),
        };
        if callable.receiver.is_some() {
            implicit.extend(dispatch.clone());
        }
        Some(Receivers { written: callable.receiver.clone().or(dispatch), implicit })
    }

    fn receiver_rule(&self, callee: Callee, ty: &Type) -> Operand {
        match callee {
            Callee::Own(_) => Operand::Any,
            Callee::Library(callable) => safety::receiver(callable, ty, self.world.table.library),
        }
    }

    fn slot_for(
        &mut self,
        callee: Callee,
        receiver: Option<&Type>,
        operand: &Code,
    ) -> Option<Slot> {
        if matches!(callee, Callee::Own(usable) if usable.needs_small_numbers)
            && super::is_integer(&operand.ty)
        {
            return None;
        }
        if receiver.is_some_and(|ty| {
            self.accepts(ty, &operand.ty.non_null())
                && self.receiver_rule(callee, ty) == Operand::Any
        }) {
            return Some(Slot::Receiver);
        }
        let parameters = &callee.callable().parameters;
        let mut order: Vec<usize> = (0..parameters.len()).collect();
        order.shuffle(self.random);
        let takes = |index: &usize| {
            let parameter = &parameters[*index];
            self.accepts(&parameter.ty, &operand.ty)
                && callee.argument_rule(parameter) == Operand::Any
        };
        order.into_iter().find(takes).map(Slot::Parameter)
    }

    /// Taking the receiver first lets it decide the type arguments.
    fn receiver_in_scope(&mut self, callee: Callee, receiver: Option<&Type>) -> Option<Code> {
        let ty = receiver.filter(|ty| !ty.arguments().is_empty())?;
        let fitting: Vec<Code> = self
            .values()
            .filter(|value| self.accepts(ty, &value.ty))
            .map(|value| value.code())
            .collect();
        let is_wanted = !fitting.is_empty()
            && self.chance(60)
            && self.receiver_rule(callee, ty) == Operand::Any;
        fitting.choose(self.random).filter(|_| is_wanted).cloned()
    }

    /// Finishes `call` inside a `with` for each implicit receiver.
    fn with_receivers(
        &mut self,
        call: Call<'g>,
        implicit: &[Type],
        written: Option<&Type>,
        given: Option<&(Slot, Code)>,
        depth: i32,
    ) -> Option<Code> {
        let Some((first, rest)) = implicit.split_first() else {
            return self.with_operands(call, written, given, depth);
        };
        let ty = call.bindings.capture(first);
        let value = self.expression(Goal::expected(&ty), depth - 1)?;
        let inner = self.with_implicit_receiver(&ty, |this| {
            this.with_receivers(call, rest, written, given, depth)
        })?;
        let types = [&ty, &inner.ty].map(|ty| self.site.writer.write(ty));
        let [Some(receiver), Some(result)] = types else { return None };
        let with = self.world.library_function("kotlin", "with");
        let text = format!("{with}<{receiver}, {result}>({}) {{ {} }}", value.text, inner.branch());
        Some(Code::new(text, &inner.ty, Kind::Call))
            .filter(|_| given.is_none_or(|(_, code)| code.text != "this"))
    }

    /// Runs `make` where a bare `this` has come to mean a `ty`.
    pub(super) fn with_implicit_receiver<T>(
        &mut self,
        ty: &Type,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let values = self.site.values.clone();
        self.site.values.retain(|value| value.text != "this");
        let change = |nesting: &mut super::Nesting| {
            nesting.locals.retain(|local| local.text != "this");
            nesting.receivers.push(ty.clone());
        };
        let made = self.nested(change, make);
        self.site.values = values;
        made
    }

    fn with_operands(
        &mut self,
        mut call: Call<'g>,
        written: Option<&Type>,
        given: Option<&(Slot, Code)>,
        depth: i32,
    ) -> Option<Code> {
        let callable = call.callee.callable();
        let wants_small = matches!(call.callee, Callee::Own(usable) if usable.needs_small_numbers);
        let change = |nesting: &mut super::Nesting| nesting.wants_small_numbers |= wants_small;
        self.nested(change, |this| {
            if let Some(declared) = written {
                let ty = call.bindings.capture(declared);
                // A property's type arguments cannot be written, so its receiver decides them.
                let is_inferred = callable.is_value() && !callable.type_parameters.is_empty();
                let goal =
                    Goal { ty: &ty, fit: if is_inferred { Fit::Exact } else { Fit::Subtype } };
                let receiver = match given {
                    Some((Slot::Receiver, code)) => code.clone(),
                    _ => {
                        this.operand(&this.receiver_rule(call.callee, declared), goal, depth - 1)?
                    }
                };
                call.is_safe = !this.fits(&receiver.ty, goal);
                let is_protected =
                    callable.visibility == Visibility::Protected && receiver.text != "this";
                if call.is_safe && !this.fits(&receiver.ty.non_null(), goal) || is_protected {
                    return None;
                }
                call.receiver = Some(receiver);
            }
            call.arguments = this.arguments(call.callee, &call.bindings, given, depth - 1)?;
            Some(())
        })?;
        let operands = call.receiver.iter().chain(call.arguments.iter().map(|passed| &passed.code));
        let types: Vec<&Type> = operands.map(|code| &code.ty).collect();
        let is_portable =
            matches!(call.callee, Callee::Own(_)) || safety::is_portable_with(callable, &types);
        (is_portable && self.resolves(&call)).then(|| self.written(&call))?
    }

    /// `code ?: fallback`.
    fn or_else(&mut self, code: &Code, goal: Goal) -> Option<Code> {
        let present = code.ty.non_null();
        if !self.fits(&present, goal) || present.as_parameter().is_some() && goal.fit == Fit::Exact
        {
            return None;
        }
        let fallback = self.expression(Goal::exact(&present), 0)?;
        Some(Code::loose(format!("{} ?: {}", code.tight(), fallback.tight()), &present, code.kind))
    }

    /// `property = value`, or an increment or a compound assignment of it.
    pub(super) fn property_assignment(&mut self) -> Option<Code> {
        let mut candidates = self.pool(|_, callable| {
            callable.kind == CallableKind::Var
                && callable.contexts.is_empty()
                && (callable.receiver.is_none() || callable.owner.is_none())
        });
        let (_, callee) = self.take_weighted(&mut candidates)?;
        let target = self.call(callee, None, None, 1)?;
        let is_plain = !callee.callable().result.mentions_parameters()
            && target.ty == callee.callable().result;
        self.assignment(&target).filter(|_| is_plain)
    }
}
