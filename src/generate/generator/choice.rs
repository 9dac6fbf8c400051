//! Choosing what to call: the pool of a program's declarations, the library, and chains of both.

use super::call::Callee;

use super::{Code, Fit, Generator, Goal, Kind};
use crate::generate::site::Usable;
use crate::types::{
    Callable, CallableKind, ClassKind, Classifier, Modifier, Overloads, Shape, Type,
};
use rand::seq::IndexedRandom;

/// How many callables one production tries.
const TRIES: usize = 4;

impl<'g> Generator<'g> {
    pub(super) fn program_call(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if self.chance(30)
            && let Some(code) = self.attempt(|this| this.invocation(goal, depth))
        {
            return Some(code);
        }
        let candidates = self.pool(|this, callable| this.may_give(&callable.result, goal));
        self.call_any(candidates, Some(goal), None, depth)
    }

    pub(super) fn library_call(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let library = self.world.table.library;
        let specific =
            goal.ty.class_id().map_or(&[][..], |id| library.producing(&Some(id.clone())));
        let class = goal.ty.class_id().cloned();
        // Arithmetic is a few names among hundreds, and the backends treat it specially.
        let own = library.converting(&class, &class);
        let sources = vec![
            (4, specific),
            (if goal.ty.is_primitive() { 3 } else { 1 }, own),
            (u32::from(depth > 0), library.producing(&None)),
        ];
        self.call_library(&sources, goal, None, depth)
    }

    /// An object, an enum entry, a constructor call or a factory call, of the class or one below.
    pub(super) fn instance(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let id = goal.ty.class_id()?;
        let objects: Vec<Code> = (self.site.classes.iter())
            .filter(|class| class.kind == ClassKind::Object && self.fits(&class.own_type(), goal))
            .filter_map(|class| self.singleton(&class.own_type()))
            .collect();
        let makers = self.pool(|this, callable| {
            (callable.is_constructor() || callable.kind == CallableKind::EnumEntry)
                && this.may_give(&callable.result, goal)
        });
        if !objects.is_empty() && (makers.is_empty() || self.chance(50)) {
            return objects.choose(self.random).cloned();
        }
        let is_library = self.world.table.library.class(id).is_some();
        let own = (!is_library || self.chance(50))
            .then(|| self.call_any(makers, Some(goal), None, depth));
        own.flatten().or_else(|| self.singleton(goal.ty)).or_else(|| self.fresh(goal, depth))
    }

    /// A new instance of a library class, such as `mutableListOf<Int>(1)`.
    pub(super) fn fresh(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if goal.ty.is_primitive() || goal.ty.is_string() || goal.ty.is_unit() {
            return None;
        }
        let library = self.world.table.library;
        let is_factory = |index: &usize| {
            let callable = library.callable(*index);
            callable.receiver.is_none() && callable.dispatch_class().is_none()
                || callable.name.starts_with("range")
        };
        let mut factories: Vec<(u32, Callee)> = vec![];
        for overloads in library.producing(&Some(goal.ty.class_id()?.clone())) {
            for callable in overloads
                .iter()
                .filter(|index| is_factory(index))
                .map(|&index| library.callable(index))
            {
                let is_literal = callable.name.ends_with("Of") && !callable.parameters.is_empty();
                let is_generic = !callable.result.arguments().is_empty();
                let is_cheap = is_literal
                    || callable
                        .parameters
                        .iter()
                        .all(|it| it.ty.class_id().is_some() && it.ty.arguments().is_empty());
                if (is_cheap || depth > 0) && (is_generic || self.fits(&callable.result, goal)) {
                    let closeness =
                        if callable.result.class_id() == goal.ty.class_id() { 3 } else { 1 };
                    factories.push((
                        closeness * if is_literal { 8 } else { 1 },
                        Callee::Library(callable),
                    ));
                }
            }
        }
        self.call_any(factories, Some(goal), None, depth)
    }

    /// The name of an object.
    pub(super) fn singleton(&self, ty: &Type) -> Option<Code> {
        let class =
            self.world.table.class_of(ty).filter(|class| class.kind == ClassKind::Object)?;
        if class.span.is_some() && !self.site.initialisable.contains(&&class.id) {
            return None;
        }
        let name = self.site.writer.class_name(&class.id)?;
        let first = name.split('.').next().unwrap_or_default();
        (!self.world.declares(first)).then(|| Code::new(name, &ty.non_null(), Kind::Property))
    }

    /// Any use of the program's declarations, whatever its type: an instance, a call, or a call
    /// on the result of one.
    pub(super) fn pooled(&mut self, depth: i32) -> Option<Code> {
        let candidates = self.pool(|_, _| true);
        let first = self.call_any(candidates, None, None, depth)?;
        if first.kind != Kind::Constructor && self.chance(60) {
            return Some(first);
        }
        let next = self.pool(|this, callable| this.may_take(callable, &first.ty));
        self.call_any(next, None, Some(&first), depth - 1).or(Some(first))
    }

    /// Something from the pool or in scope, led to the goal by one or two more calls.
    pub(super) fn chain(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let in_scope: Vec<Code> = self.values().take(6).map(|value| value.code()).collect();
        let start = match in_scope.choose(self.random) {
            Some(value) if self.site.callables.is_empty() || self.chance(35) => value.clone(),
            _ => self.pooled(depth - 1).filter(|code| !code.ty.is_unit())?,
        };
        let twice = self.chance(25).then(|| self.converted_twice(&start, goal, depth));
        twice.flatten().or_else(|| self.converted(&start, goal, depth))
    }

    /// A call that takes `operand` and gives the goal.
    pub(super) fn converted(&mut self, operand: &Code, goal: Goal, depth: i32) -> Option<Code> {
        let own = self.pool(|this, callable| {
            this.may_give(&callable.result, goal) && this.may_take(callable, &operand.ty)
        });
        if self.chance(75)
            && let Some(code) = self.call_any(own, Some(goal), Some(operand), depth)
        {
            return Some(code);
        }
        let library = self.world.table.library;
        let result: Classifier = goal.ty.class_id().cloned();
        let mut sources = vec![];
        for class in self.world.table.ancestors(&operand.ty).iter().filter_map(Type::class_id) {
            let class = Some(class.clone());
            sources.extend([
                (6, library.converting(&class, &result)),
                (1, library.converting(&class, &None)),
            ]);
        }
        // `let` and its like take anything, and would crowd out all else.
        let universal = [(1, library.converting(&None, &None))];
        let specific = self.call_library(&sources, goal, Some(operand), depth);
        let is_last_resort = depth > 0 && !self.nesting.in_closure && self.chance(25);
        specific.or_else(|| {
            is_last_resort.then(|| self.call_library(&universal, goal, Some(operand), depth))?
        })
    }

    /// The same by way of one of the program's callables, whatever that gives.
    pub(super) fn converted_twice(
        &mut self,
        operand: &Code,
        goal: Goal,
        depth: i32,
    ) -> Option<Code> {
        let takers = self.pool(|this, callable| {
            !callable.result.is_unit() && this.may_take(callable, &operand.ty)
        });
        let middle = self.call_any(takers, None, Some(operand), depth - 1)?;
        self.converted(&middle, goal, depth)
    }

    /// The program's callables that pass `test`, weighted.
    pub(super) fn pool(&self, test: impl Fn(&Self, &Callable) -> bool) -> Vec<(u32, Callee<'g>)> {
        let weight = |usable: &Usable| {
            let callable = usable.callable;
            let is_merged =
                self.world.merged.zip(callable.span).is_some_and(|(all, own)| all.contains(own));
            let interest = match callable.kind {
                _ if callable.has(Modifier::Synthetic) => 1,
                CallableKind::Function => 4 + 2 * callable.parameters.len().min(3) as u32,
                CallableKind::Constructor { .. } => 4,
                _ => 2,
            };
            let is_barred = usable.may_fail && !self.nesting.is_guarded
                || callable.has(Modifier::Suspend) && self.nesting.in_closure;
            u32::from(!is_barred) * interest * if is_merged { 2 } else { 1 }
        };
        (self.site.callables.iter())
            .map(|usable| (weight(usable), usable))
            .filter(|(weight, usable)| *weight > 0 && test(self, usable.callable))
            .map(|(weight, usable)| (weight, Callee::Own(*usable)))
            .collect()
    }

    /// A quick test, by classes alone.
    fn may_give(&self, result: &Type, goal: Goal) -> bool {
        match (&result.shape, goal.ty.class_id()) {
            (Shape::Parameter(_), _) => true,
            (_, Some(_)) if goal.fit == Fit::Exact => result.class_id() == goal.ty.class_id(),
            (_, Some(class)) => self.world.table.inherits(result, class),
            (shape, None) => matches!(shape, Shape::Function(_)) && goal.ty.as_function().is_some(),
        }
    }

    /// A quick test, by classes alone.
    fn may_take(&self, callable: &Callable, operand: &Type) -> bool {
        let table = &self.world.table;
        let parameters = callable.parameters.iter().map(|parameter| &parameter.ty);
        callable.dispatch_class().is_some_and(|class| table.inherits(operand, class))
            || callable
                .receiver
                .iter()
                .chain(parameters)
                .any(|ty| self.accepts(ty, &operand.non_null()))
    }

    fn call_any(
        &mut self,
        mut candidates: Vec<(u32, Callee<'g>)>,
        goal: Option<Goal>,
        operand: Option<&Code>,
        depth: i32,
    ) -> Option<Code> {
        (0..TRIES).find_map(|_| {
            let (_, callee) = self.take_weighted(&mut candidates)?;
            self.attempt(|this| this.call(callee, goal, operand, depth))
        })
    }

    /// Chooses a name first, so that a function with an overload for each kind of array is no
    /// likelier than another.
    fn call_library(
        &mut self,
        sources: &[(u32, &[Overloads])],
        goal: Goal,
        operand: Option<&Code>,
        depth: i32,
    ) -> Option<Code> {
        let library = self.world.table.library;
        (0..if depth > 0 { 3 * TRIES } else { TRIES }).find_map(|_| {
            let weight = |(weight, names): &(u32, &[Overloads])| weight * names.len().min(8) as u32;
            let (_, names) = sources.choose_weighted(self.random, weight).ok()?;
            let overloads = names.choose(self.random)?;
            let drawn =
                overloads.choose_multiple(self.random, 3).map(|&index| library.callable(index));
            let callable = drawn.min_by_key(|callable| rarity(callable))?;

            // `Float` has 64 bits in JavaScript, so it is used only where the seed has it.
            let has_float = |ty: &Type| {
                ty.contains(&|part| {
                    part.is_class("kotlin/Float") || part.is_class("kotlin/FloatArray")
                })
            };
            let owner = callable.owner.iter().map(|owner| Type::applied(owner.clone(), []));
            let brings_float = callable.signature_types().any(has_float)
                || owner.into_iter().any(|ty| has_float(&ty));
            if brings_float
                && !has_float(goal.ty)
                && operand.is_none_or(|code| !has_float(&code.ty))
            {
                return None;
            }
            self.attempt(|this| this.call(Callee::Library(callable), Some(goal), operand, depth))
        })
    }
}

/// How seldom people use the classes in its signature.
fn rarity(callable: &Callable) -> usize {
    let is_rare = |ty: &&Type| {
        ty.builtin_name().is_some_and(|name| {
            ["Byte", "Short", "Float", "Double", "U", "Boolean"]
                .iter()
                .any(|start| name.starts_with(start))
        })
    };
    callable.signature_types().filter(is_rare).count()
}
