//! Blocks, declarations, assignments and loops.

use super::sampler::{Feature, Sampler, Way};
use crate::routine::iteration::{Adapter, Iteration, RangeForm, Source};
use crate::routine::model::*;
use crate::routine::operator::{Arithmetic, Comparison, Operator};
use crate::routine::scope::Scope;
use crate::routine::value::{Exception, Integer, Type, Value};
use rand::Rng;

const UNIT: &Type = &Type::Unit;

impl<'r> Sampler<'r> {
    /// Functions, and a call of each, in a coroutine if any may suspend. Whatever they throw is caught.
    pub fn root(mut self) -> Node {
        let (mut root, scope) = (self.node(Kind::Block, UNIT, vec![]), &Scope::default());
        for _ in 0..self.with(Feature::Functions, 2) {
            let (all, home) =
                (self.room, if self.percent(40) { Home::Inline } else { Home::TopLevel });
            self.room /= 4;
            let is_suspend = self.has(Feature::Suspension) && self.percent(60);
            self.add(&mut root, scope, |it, scope| it.function(home, is_suspend, scope));
            self.room += all - all / 4;
        }
        let is_suspend = self.has(Feature::Suspension);
        self.add(&mut root, scope, |it, scope| it.function(Home::TopLevel, is_suspend, scope));
        self.room = 0;
        let call = |function| {
            self.call(
                UNIT,
                &Scope { functions: vec![function], may_suspend: true, ..Scope::default() },
            )
        };
        let functions = scope.inside(&root, root.children.len()).functions;
        let mut body = Vec::from_iter(functions.into_iter().rev().filter_map(call));
        if is_suspend {
            let block = self.node(Kind::Block, UNIT, body);
            body = vec![self.node(Kind::Lambda(Caller::Drive), UNIT, vec![block])];
        }
        let caught =
            self.node(Kind::Literal(Value::String("caught".into())), &Type::String, vec![]);
        let handler = vec![self.observed(caught)];
        let [body, handler] = [body, handler].map(|it| self.node(Kind::Block, UNIT, it));
        let catch = self.node(Kind::Catch(Exception::Library), UNIT, vec![handler]);
        root.children.push(self.node(Kind::Try, UNIT, vec![body, catch]));
        root
    }

    pub fn block(&mut self, ty: &Type, scope: &Scope, may_jump: bool) -> Node {
        let mut block = self.node(Kind::Block, ty, vec![]);
        let count = match self.depth {
            0 => usize::MAX,
            _ if *ty == Type::Unit => self.random.random_range(1..=3),
            _ => self.random.random_range(0..=1),
        };
        for _ in 0..if self.depth == 0 { 3 } else { 0 } {
            let room = std::mem::replace(&mut self.room, 3);
            self.add(&mut block, scope, Self::variable);
            self.room += room - 3;
        }
        for at in 0..count {
            if self.is_out_of_room() && (at > 0 || *ty != Type::Unit) {
                break;
            }
            let next = self.statement(&scope.inside(&block, block.children.len()));
            block.children.extend(if next.kind == Kind::Block {
                next.children
            } else {
                vec![next]
            });
        }
        let inside = scope.inside(&block, block.children.len());
        for variable in &inside.variables[scope.variables.len()..] {
            let read = self.node(Kind::Read(variable.id), &variable.ty, vec![]);
            block.children.push(self.observed(read));
        }
        let jump = (may_jump && self.percent(70)).then(|| self.jump(ty, &inside)).flatten();
        block
            .children
            .extend(jump.or_else(|| (*ty != Type::Unit).then(|| self.expression(ty, &inside))));
        block
    }

    /// A block stands for its statements.
    fn statement(&mut self, scope: &Scope) -> Node {
        let mut ways: Vec<Way> = vec![
            (16, Self::assignment),
            (4, Self::increment),
            (6, |it, _, scope| Some(it.note(scope))),
        ];
        if !self.is_out_of_room() {
            let further: [Way; 8] = [
                (if scope.may_suspend { 8 } else { 0 }, |it, _, scope| {
                    let ty = it.pick_type(Type::is_printable)?;
                    let value = it.expression(&ty, scope);
                    Some(it.node(Kind::Later, UNIT, vec![value]))
                }),
                (8, |it, _, scope| Some(it.variable(scope))),
                (44, Self::compound),
                (10, Self::call),
                (self.with(Feature::For, 16), Self::for_loop),
                (self.with(Feature::While, 12), Self::while_loop),
                (self.with(Feature::Closures, 4), Self::deferral),
                (self.with(Feature::Closures, 4), Self::local_function),
            ];
            ways.extend(further);
        }
        self.one_of(ways, UNIT, scope).unwrap_or_else(|| self.note(scope))
    }

    fn note(&mut self, scope: &Scope) -> Node {
        let ty = self.pick(&scope.variables).map_or(Type::INT, |it| it.ty);
        let value = self.expression(&ty, scope);
        self.observed(value)
    }

    fn variable(&mut self, scope: &Scope) -> Node {
        let ty = self.pick_type(|_| true).unwrap_or(Type::INT);
        let storage = match self.has(Feature::Storage) && self.percent(50) {
            true => self.pick(&[Storage::Property, Storage::Element, Storage::Delegated]),
            false => self.percent(80).then_some(Storage::Var),
        };
        let first = self.expression(&ty, scope);
        self.node(Kind::Declare(storage.unwrap_or(Storage::Val)), UNIT, vec![first])
    }

    fn assignment(&mut self, _: &Type, scope: &Scope) -> Option<Node> {
        use Arithmetic::{Minus, Plus, Times};
        let variable =
            self.pick(&Vec::from_iter(scope.variables.iter().filter(|it| it.is_assignable)))?;
        let operators: &[_] = match variable.ty {
            Type::Integer(it) if it.promoted() == it && it != Integer::Char => {
                &[Plus, Minus, Times]
            }
            Type::Double | Type::String => &[Plus],
            _ => &[],
        };
        let operator = self.pick(operators).filter(|_| self.percent(50));
        let new = self.expression(&variable.ty, scope);
        Some(self.node(Kind::Assign(variable.id, operator), UNIT, vec![new]))
    }

    fn deferral(&mut self, _: &Type, scope: &Scope) -> Option<Node> {
        let mut node = self.node(Kind::Defer, UNIT, vec![]);
        self.add(&mut node, scope, |it, scope| it.block(UNIT, scope, false));
        Some(node)
    }

    fn function(&mut self, home: Home, is_suspend: bool, scope: &Scope) -> Node {
        let count = self.random.random_range(0..=3);
        let parameters =
            (0..count).filter_map(|_| Some((self.fresh_id(), self.pick_type(|_| true)?))).collect();
        let result = self.pick_type(|_| true).filter(|_| self.percent(80)).unwrap_or(Type::Unit);
        let signature = Signature { home, is_suspend, parameters, result: result.clone() };
        let mut node = self.node(Kind::Function(signature), UNIT, vec![]);
        self.add(&mut node, scope, |it, scope| it.block(&result, scope, false));
        node
    }

    /// With a call, since one that is never called shows little.
    fn local_function(&mut self, _: &Type, scope: &Scope) -> Option<Node> {
        let is_suspend = scope.may_suspend && self.percent(60);
        let function = (!scope.is_in_inline_function)
            .then(|| self.function(Home::Local, is_suspend, scope))?;
        let mut both = self.node(Kind::Block, UNIT, vec![function]);
        let mut after = scope.inside(&both, 1);
        after.functions.drain(..scope.functions.len());
        both.children.extend(self.call(UNIT, &after));
        Some(both)
    }

    /// With the counter that ends it.
    fn while_loop(&mut self, _: &Type, scope: &Scope) -> Option<Node> {
        let limit = self.random.random_range(1..=3);
        let [zero, limit] =
            [0, limit].map(|it| self.node(Kind::Literal(Value::int(it)), &Type::INT, vec![]));
        let counter = self.node(Kind::Declare(Storage::Var), UNIT, vec![zero]);
        let step = Kind::Increment { variable: counter.id, is_prefix: false, is_down: false };
        let step = self.node(step, &Type::INT, vec![]);
        let less = Kind::Apply(Operator::Compare(Comparison::Less));
        let mut condition = self.node(less, &Type::Boolean, vec![step, limit]);
        let mut both = self.node(Kind::Block, UNIT, vec![counter]);
        let mut scope = scope.inside(&both, 1);
        scope.variables.last_mut()?.is_assignable = false;
        if self.percent(40) {
            let further = self.condition(&scope);
            condition = self.node(Kind::And, &Type::Boolean, vec![condition, further]);
        }
        let kind = Kind::While { is_do: self.percent(50) };
        let mut node = self.node(kind, UNIT, vec![condition]);
        self.add(&mut node, &scope, |it, scope| it.block(UNIT, scope, false));
        both.children.push(node);
        Some(both)
    }

    fn for_loop(&mut self, _: &Type, scope: &Scope) -> Option<Node> {
        let (source, element, operands) = match self.percent(65) {
            true => self.range(scope)?,
            false => self.collection(scope)?,
        };
        let mut adapters = Vec::new();
        while self.percent(40) {
            let is_progression = matches!(source, Source::Range(_) | Source::Indices);
            let size = if element.integer().is_some_and(|it| it.bits() == 64) {
                Integer::Long
            } else {
                Integer::Int
            };
            let step =
                self.pick(&[1, 2, 2, 3, size.max()]).filter(|_| is_progression && self.percent(55));
            let other = self.pick(&[Adapter::Reversed, Adapter::Reversed, Adapter::Hidden]);
            adapters.extend(step.map(|it| Adapter::Step(size.wrap(it))).or(other));
        }
        adapters.extend(self.percent(15).then_some(Adapter::WithIndex));
        let iteration = Iteration { source, adapters, operands: operands.len(), element };
        let kind = Kind::For { iteration, index: self.fresh_id() };
        let mut node = self.node(kind, UNIT, operands);
        self.add(&mut node, scope, |it, scope| {
            let mut body = it.block(UNIT, scope, false);
            if let Some(last) = scope.variables.last().filter(|_| it.percent(60)) {
                let read = it.node(Kind::Read(last.id), &last.ty, vec![]);
                body.children.insert(0, it.observed(read));
            }
            body
        });
        Some(node)
    }

    /// Its ends are a few steps apart, wherever they lie.
    fn range(&mut self, scope: &Scope) -> Option<(Source, Type, Vec<Node>)> {
        let (ty, form) =
            (self.pick_type(|it| it.integer().is_some())?, self.pick(&RangeForm::ALL)?);
        let (integer, length) = (ty.integer()?, self.random.random_range(-1..=5));
        let edge = self.number(integer).number()?;
        let near = if self.percent(50) { [edge - length, edge] } else { [edge, edge + length] };
        let mut ends = near.map(|it| integer.wrap(it.clamp(integer.min(), integer.max())));
        if form == RangeForm::DownTo {
            ends.reverse();
        }
        let disguises = [Kind::Note, Kind::Apply(Operator::Pass), Kind::Later];
        let disguises = &disguises[..2 + usize::from(scope.may_suspend)];
        let mut operands = Vec::from(ends.map(|end| {
            let literal = self.node(Kind::Literal(end), &ty, vec![]);
            match self.pick(disguises).filter(|_| self.percent(45)) {
                Some(kind) => self.node(kind, &ty, vec![literal]),
                None => literal,
            }
        }));
        // A variable as an end may change in the body, which must not move the end.
        if edge.abs() < 5 && self.percent(40) {
            operands[self.random.random_range(0..2)] = self.expression(&ty, scope);
        }
        Some((Source::Range(form), Type::Integer(integer.promoted()), operands))
    }

    fn collection(&mut self, scope: &Scope) -> Option<(Source, Type, Vec<Node>)> {
        let source = self.pick(&[
            Source::List,
            Source::Array,
            Source::Array,
            Source::Indices,
            Source::Characters,
        ])?;
        if source == Source::Characters {
            let text =
                self.pick_type(|it| *it == Type::String).map(|it| self.expression(&it, scope))?;
            return Some((source, Type::Integer(Integer::Char), vec![text]));
        }
        let element = if source == Source::Indices { Type::INT } else { self.pick_type(|_| true)? };
        let count = self.random.random_range(1..=3);
        let operands = self.operands(&vec![&element; count], scope);
        Some((source, element, operands))
    }
}
