//! Implementations written on the spot: SAM lambdas, anonymous objects and delegation.

use super::call::Callee;
use super::type_arguments::without_projections;
use super::{Code, Fit, Generator, Goal, Kind};
use crate::generate::code::block;
use crate::types::{Callable, CallableKind, Class, ClassKind, FunctionType, Modifier, Shape, Type};
use crate::types::{Visibility, identifier};
use rand::seq::IndexedRandom;

/// With more abstract members than this, an anonymous object would swamp the program.
const MAX_MEMBERS: usize = 4;
/// The library's other interfaces have contracts that random members would break.
const FREE_INTERFACES: [&str; 3] =
    ["kotlin/Comparator", "kotlin/Comparable", "kotlin/collections/Iterable"];

/// A member as a subclass sees it.
struct Inherited<'a> {
    callable: &'a Callable,
    signature: FunctionType,
}

impl<'g> Generator<'g> {
    pub(super) fn object(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let ty = without_projections(&goal.ty.non_null());
        let class = self.world.table.class_of(&ty)?;
        let has = |modifier| class.modifiers.contains(&modifier);
        let is_allowed =
            self.site.initialisable.contains(&&class.id) || FREE_INTERFACES.contains(&&*class.id.0);
        let is_open = class.kind == ClassKind::Interface
            || class.kind == ClassKind::Class && (has(Modifier::Abstract) || has(Modifier::Open));
        let parameters: Vec<_> = class.type_parameters.iter().collect();
        let is_well_formed =
            self.world.table.respects_bounds(&parameters, &self.world.table.bindings(&ty));
        if !is_allowed
            || !is_open
            || !is_well_formed
            || has(Modifier::Sealed)
            || has(Modifier::Inner)
        {
            return None;
        }
        let written = self.site.writer.write(&ty)?;
        let members = self.inherited(&ty)?;
        let (required, optional): (Vec<_>, Vec<_>) =
            members.iter().partition(|member| member.callable.has(Modifier::Abstract));
        // The JVM's library does not list the members of what Java declares.
        if class.span.is_none() && required.is_empty() {
            return None;
        }
        if let [only] = required[..]
            && has(Modifier::FunInterface)
            && self.chance(75)
        {
            let lambda = self.lambda(&ty, &only.signature, Fit::Expected, depth - 1)?;
            return Some(Code::new(format!("{written} {}", lambda.text), &ty, Kind::Object));
        }
        let delegate = (class.kind == ClassKind::Interface && depth > 0 && self.chance(20))
            .then(|| self.expression(Goal::subtype(&ty), 0))
            .flatten();
        let (header, mut overridden) = match delegate {
            Some(delegate) => (format!(" by ({})", delegate.text), vec![]),
            None if required.len() > MAX_MEMBERS => return None,
            None => (self.superclass_arguments(class, &ty, depth)?, required),
        };
        let is_open = |member: &&&Inherited| {
            member.callable.has(Modifier::Open) && member.callable.span.is_some()
        };
        let optional: Vec<&Inherited> = optional.iter().filter(is_open).copied().collect();
        overridden.extend(optional.choose(self.random).filter(|_| depth > 0));
        let lines = self.with_implicit_receiver(&ty, |this| {
            overridden
                .iter()
                .map(|member| this.overriding(member, depth - 1))
                .collect::<Option<Vec<_>>>()
        })?;
        let object = format!("object : {written}{header} {}", block(&lines));
        // Its own type is anonymous, and would show if a declaration's were inferred from it.
        Some(match goal.fit {
            Fit::Exact => Code::loose(
                format!("{object} as {}", self.site.writer.write(goal.ty)?),
                goal.ty,
                Kind::Object,
            ),
            _ => Code::loose(object, &ty, Kind::Object),
        })
    }

    /// The nearest declaration of each member. `None` if some may be unknown.
    fn inherited(&self, ty: &Type) -> Option<Vec<Inherited<'g>>> {
        let table = &self.world.table;
        let mut members: Vec<Inherited> = vec![];
        for ancestor in
            table.ancestors(ty).iter().filter(|ancestor| !ancestor.is_class("kotlin/Any"))
        {
            let class = table
                .class_of(ancestor)
                .filter(|_| !matches!(ancestor.shape, Shape::Function(_)))?;
            let bindings = table.bindings(ancestor);
            for callable in table
                .members(&class.id)
                .into_iter()
                .filter(|member| member.dispatch_class().is_some())
            {
                let signature = FunctionType {
                    is_suspend: callable.has(Modifier::Suspend),
                    contexts: callable.contexts.clone(),
                    receiver: callable.receiver.as_ref().map(|ty| bindings.capture(ty)),
                    parameters: callable
                        .parameters
                        .iter()
                        .map(|it| bindings.capture(&it.ty))
                        .collect(),
                    result: bindings.capture(&callable.result),
                };
                let is_overridden = members.iter().any(|nearer| {
                    nearer.callable.name == callable.name
                        && nearer.callable.is_value() == callable.is_value()
                        && nearer.signature.inputs().eq(signature.inputs())
                });
                if !is_overridden {
                    members.push(Inherited { callable, signature });
                }
            }
        }
        Some(members)
    }

    fn superclass_arguments(&mut self, class: &Class, ty: &Type, depth: i32) -> Option<String> {
        if class.kind == ClassKind::Interface {
            return Some(String::new());
        }
        let all = self
            .world
            .table
            .members(&class.id)
            .into_iter()
            .filter(|member| member.is_constructor());
        let mut usable = self.pool(|_, callable| {
            callable.is_constructor() && callable.owner.as_ref() == Some(&class.id)
        });
        let (_, Callee::Own(constructor)) = self.take_weighted(&mut usable)? else { return None };
        let is_overloaded = all.count() > 1;
        let bindings = self.world.table.bindings(ty);
        self.called.push(constructor.index);
        let change = |nesting: &mut super::Nesting| {
            nesting.in_closure = true;
            nesting.wants_small_numbers |= constructor.needs_small_numbers;
        };
        let arguments = self.nested(change, |this| {
            let types = constructor
                .callable
                .parameters
                .iter()
                .map(|parameter| bindings.capture(&parameter.ty));
            let fit = if is_overloaded { Fit::Exact } else { Fit::Expected };
            types
                .map(|ty| Some(this.expression(Goal { ty: &ty, fit }, depth - 1)?.text))
                .collect::<Option<Vec<_>>>()
        })?;
        Some(format!("({})", arguments.join(", ")))
    }

    fn overriding(&mut self, member: &Inherited, depth: i32) -> Option<String> {
        let Inherited { callable, signature } = member;
        let is_plain = callable.type_parameters.is_empty()
            && callable.contexts.is_empty()
            && callable.parameters.iter().all(|parameter| !parameter.is_vararg)
            && matches!(callable.visibility, Visibility::Public | Visibility::Protected);
        let result = self.site.writer.write(&signature.result).filter(|_| is_plain)?;
        let name = match &signature.receiver {
            Some(_) if callable.kind == CallableKind::Var => return None,
            Some(receiver) => {
                format!("{}.{}", self.receiver_type(receiver)?, identifier(&callable.name))
            }
            None => identifier(&callable.name).into(),
        };
        let (parameters, body) = self.closure(signature, Fit::Expected, depth)?;
        let body = body.text;
        Some(match callable.kind {
            CallableKind::Var => format!("override var {name}: {result} = {body}"),
            CallableKind::Val => format!("override val {name}: {result} get() = {body}"),
            _ if signature.is_suspend => {
                format!("override suspend fun {name}({parameters}): {result} = {body}")
            }
            _ => format!("override fun {name}({parameters}): {result} = {body}"),
        })
    }
}
