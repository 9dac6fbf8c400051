//! Branches, handlers, lambdas and jumps, which stand as statements and as expressions alike.

use super::sampler::{Feature, Sampler, Way};
use crate::routine::model::*;
use crate::routine::scope::Scope;
use crate::routine::value::{Exception, Type, Value};
use rand::Rng;

impl<'r> Sampler<'r> {
    pub fn compound(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let ways: Vec<Way> = vec![
            (10, Self::choice),
            (self.with(Feature::TypeTests, 12), Self::smart_cast),
            (self.with(Feature::When, 10), Self::when),
            (self.with(Feature::Catch, 10) + self.with(Feature::Finally, 14), Self::attempt),
            (self.with(Feature::InlineLambdas, 12), |it, ty, scope| {
                it.pick(&Caller::INLINE).map(|caller| it.lambda(caller, ty, scope))
            }),
            (self.with(Feature::Closures, 6), |it, ty, scope| {
                it.pick(&[Caller::Call, Caller::Nested, Caller::Supply])
                    .map(|caller| it.lambda(caller, ty, scope))
            }),
            (self.with(Feature::Suspension, 3), |it, ty, scope| {
                Some(it.lambda(
                    if scope.may_suspend { Caller::Relay } else { Caller::Drive },
                    ty,
                    scope,
                ))
            }),
        ];
        self.depth -= 1;
        let made = self.one_of(ways, ty, scope);
        self.depth += 1;
        made
    }

    /// Adds a branch. It may end in a jump if `parent` completes without it.
    fn add_branch(&mut self, parent: &mut Node, scope: &Scope, may_jump: bool) {
        let ty = parent.ty.clone();
        self.add(parent, scope, |it, scope| it.block(&ty, scope, may_jump));
    }

    fn add_branches(&mut self, mut node: Node, scope: &Scope) -> Option<Node> {
        let first_jumps = self.percent(70);
        self.add_branch(&mut node, scope, first_jumps);
        if node.ty != Type::Unit || self.percent(40) {
            self.add_branch(&mut node, scope, !first_jumps);
        }
        Some(node)
    }

    fn choice(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let condition = self.condition(scope);
        let node = self.node(Kind::If, ty, vec![condition]);
        self.add_branches(node, scope)
    }

    fn smart_cast(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let fitting =
            Vec::from_iter(scope.variables.iter().filter(|it| it.is_stable && it.ty.is_wide()));
        let variable = self.pick(&fitting)?;
        let tested = self.narrower(&variable.ty)?;
        let node = self.node(Kind::IfIs(variable.id, tested), ty, vec![]);
        self.add_branches(node, scope)
    }

    fn narrower(&mut self, wide: &Type) -> Option<Type> {
        if *wide == Type::Any {
            self.pick_type(Type::fits_in_any)
        } else {
            Some(wide.non_null().clone())
        }
    }

    fn when(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let tested = self.pick_type(|it| *it != Type::Boolean)?;
        // The frontend refuses a `var` anywhere inside a subject.
        let subject = self.expression(&tested, scope);
        let has_variable = subject.all().iter().any(|it| matches!(it.kind, Kind::Declare(_)));
        let subject = if has_variable { self.leaf(&tested, scope) } else { subject };
        let (mut node, mut seen) = (self.node(Kind::When, ty, vec![subject]), Vec::new());
        for _ in 0..self.random.random_range(1..=4) {
            let Some(test) = self.test(node.id, &tested, &mut seen) else { continue };
            let takes_guard = !matches!(&test, Test::OneOf(values) if values.len() > 1);
            self.add(&mut node, scope, |it, scope| {
                let mut arm = it.node(Kind::Arm(test), ty, vec![]);
                it.add_branch(&mut arm, scope, true);
                if takes_guard && it.has_modern_jumps && it.percent(15) {
                    it.add(&mut arm, scope, Self::condition);
                }
                arm
            });
        }
        self.add_branch(&mut node, scope, false);
        Some(node)
    }

    /// `None` if the draw only repeats an earlier arm.
    fn test(&mut self, id: Id, subject: &Type, seen: &mut Vec<Test>) -> Option<Test> {
        let mut is_new = |test: &Test| {
            !seen.contains(test) && {
                seen.push(test.clone());
                true
            }
        };
        if subject.is_wide() && self.percent(50) {
            return self.narrower(subject).map(|it| Test::Is(id, it)).filter(is_new);
        }
        let mut values =
            Vec::from_iter((0..self.random.random_range(1..=3)).map(|_| self.constant(subject)));
        if let [least @ Value::Integer(..), most] = &values[..]
            && !subject.is_wide()
            && least.compare(most).is_some_and(|it| it.is_lt())
        {
            return Some(Test::Between(least.clone(), most.clone()));
        }
        values.retain(|it| is_new(&Test::OneOf(vec![it.clone()])));
        (!values.is_empty()).then_some(Test::OneOf(values))
    }

    fn attempt(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let has_finally =
            self.has(Feature::Finally) && (!self.has(Feature::Catch) || self.percent(60));
        let has_catch = self.has(Feature::Catch) && (!has_finally || self.percent(50));
        let (mut node, body_jumps) =
            (self.node(Kind::Try, ty, vec![]), has_catch && self.percent(50));
        self.add_branch(&mut node, scope, body_jumps);
        let all: [&[_]; 3] =
            [&[Exception::Stop], &[Exception::Library], &[Exception::Halt, Exception::Library]];
        for (at, &class) in
            self.pick(&all).filter(|_| has_catch).unwrap_or_default().iter().enumerate()
        {
            let body = self.block(ty, scope, !body_jumps || at > 0);
            node.children.push(self.node(Kind::Catch(class), ty, vec![body]));
        }
        if has_finally {
            let body = self.block(&Type::Unit, scope, false);
            node.children.push(self.node(Kind::Finally, &Type::Unit, vec![body]));
        }
        Some(node)
    }

    pub fn lambda(&mut self, caller: Caller, ty: &Type, scope: &Scope) -> Node {
        let mut node = self.node(Kind::Lambda(caller), ty, vec![]);
        self.add_branch(&mut node, scope, false);
        node
    }

    pub fn jump(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let jumps = 4 + self.with(Feature::Jumps, 10);
        let ways: Vec<Way> = vec![
            (2 * jumps, |it, ty, scope| {
                let target = it.pick(&scope.loops)?;
                it.pick(&[Kind::Break(target), Kind::Continue(target)])
                    .map(|kind| it.node(kind, ty, vec![]))
            }),
            (jumps, |it, ty, scope| {
                let (target, result) = it.pick(&scope.returns)?;
                let value =
                    Vec::from_iter((result != Type::Unit).then(|| it.expression(&result, scope)));
                Some(it.node(Kind::Return(target), ty, value))
            }),
            (self.with(Feature::Catch, 6) + self.with(Feature::Finally, 1), |it, ty, _| {
                it.pick(&[Exception::Stop, Exception::Halt])
                    .map(|class| it.node(Kind::Throw(class), ty, vec![]))
            }),
        ];
        self.one_of(ways, ty, scope)
    }
}
