//! Expressions without statements of their own: variables, operators and calls.

use super::sampler::{Feature, Sampler, Way};
use crate::routine::iteration::RangeForm;
use crate::routine::model::{Kind, Node};
use crate::routine::operator::Arithmetic::*;
use crate::routine::operator::{Comparison, Operator};
use crate::routine::scope::Scope;
use crate::routine::value::{Integer, Type, Value};

impl<'r> Sampler<'r> {
    pub fn expression(&mut self, ty: &Type, scope: &Scope) -> Node {
        if self.is_out_of_room() {
            return self.leaf(ty, scope);
        }
        let nested = if self.has(Feature::Nesting) { 8 } else { 2 };
        let ways: Vec<Way> = vec![
            (if *ty == Type::Boolean { 5 } else { 25 }, |it, ty, scope| Some(it.leaf(ty, scope))),
            (20 + self.with(Feature::Arithmetic, 40), Self::operation),
            (5, |it, ty, scope| ty.is_printable().then(|| it.around(Kind::Note, ty, scope))),
            (4, |it, ty, scope| Some(it.around(Kind::Apply(Operator::Pass), ty, scope))),
            (30, |it, ty, scope| scope.may_suspend.then(|| it.around(Kind::Later, ty, scope))),
            (6, Self::increment),
            (14, Self::call),
            (3 + self.with(Feature::TypeTests, 8), Self::elvis),
            (self.with(Feature::TypeTests, 8), Self::cast),
            (6 * nested, Self::compound),
        ];
        self.one_of(ways, ty, scope).unwrap_or_else(|| self.leaf(ty, scope))
    }

    /// One that the compiler cannot work out.
    pub fn condition(&mut self, scope: &Scope) -> Node {
        let made = match self.percent(60) || self.is_out_of_room() {
            true => self.comparison(scope),
            false => Some(self.expression(&Type::Boolean, scope)),
        };
        let made = made.unwrap_or_else(|| self.literal(&Type::Boolean));
        match made.all().iter().all(|it| matches!(it.kind, Kind::Literal(_) | Kind::Apply(_))) {
            true => self.node(Kind::Apply(Operator::Pass), &Type::Boolean, vec![made]),
            false => made,
        }
    }

    pub fn leaf(&mut self, ty: &Type, scope: &Scope) -> Node {
        let fitting = Vec::from_iter(scope.variables.iter().filter(|it| it.ty == *ty));
        match self.pick(&fitting).filter(|_| self.percent(75)) {
            Some(variable) => self.node(Kind::Read(variable.id), ty, vec![]),
            None => self.literal(ty),
        }
    }

    fn around(&mut self, kind: Kind, ty: &Type, scope: &Scope) -> Node {
        let inner = self.expression(ty, scope);
        self.node(kind, ty, vec![inner])
    }

    fn apply(
        &mut self,
        operator: Operator,
        ty: &Type,
        operands: &[&Type],
        scope: &Scope,
    ) -> Option<Node> {
        let operands = self.operands(operands, scope);
        Some(self.node(Kind::Apply(operator), ty, operands))
    }

    /// One may assign a variable that the one before it has read, which tests their order.
    pub fn operands(&mut self, types: &[&Type], scope: &Scope) -> Vec<Node> {
        let mut all: Vec<Node> = Vec::new();
        for ty in types {
            let read =
                all.last().filter(|it| matches!(it.kind, Kind::Read(_))).and_then(Node::target);
            let variable = read.and_then(|id| scope.variable(id)).filter(|it| it.is_assignable);
            let mut operand = self.expression(ty, scope);
            if let Some(variable) =
                variable.filter(|_| self.has(Feature::Nesting) && self.percent(30))
            {
                let new = self.literal(&variable.ty);
                let write = self.node(Kind::Assign(variable.id, None), &Type::Unit, vec![new]);
                let branches =
                    vec![self.node(Kind::Block, ty, vec![write, operand]), self.literal(ty)];
                let holds = self.node(Kind::Literal(Value::Boolean(true)), &Type::Boolean, vec![]);
                let condition = self.node(Kind::Apply(Operator::Pass), &Type::Boolean, vec![holds]);
                operand = self.node(Kind::If, ty, [vec![condition], branches].concat());
            }
            all.push(operand);
        }
        all
    }

    fn operation(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let holder = self.pick_type(|it| matches!(it, Type::Holder(own) if own.content() == *ty));
        if let Some(holder) = holder.filter(|_| self.percent(25)) {
            return self.apply(Operator::Unwrap, ty, &[&holder], scope);
        }
        match ty {
            Type::Integer(integer) => self.integer_operation(*integer, scope),
            Type::Double if self.percent(30) => {
                let from =
                    self.pick_type(|it| it.integer().is_some_and(|it| it != Integer::Char))?;
                self.apply(Operator::Convert, ty, &[&from], scope)
            }
            Type::Double if self.percent(20) => self.apply(Operator::Negate, ty, &[ty], scope),
            Type::Double => {
                let operator = self.pick(&[Plus, Minus, Times, Div, Rem])?;
                self.apply(Operator::Arithmetic(operator), ty, &[ty, ty], scope)
            }
            Type::Boolean => self.logic(scope),
            Type::String => {
                let other = self.pick_type(Type::is_printable)?;
                let operator = self.pick(&[Operator::Template, Operator::Arithmetic(Plus)])?;
                self.apply(operator, ty, &[ty, &other], scope)
            }
            Type::Holder(holder) => self.apply(Operator::Wrap, ty, &[&holder.content()], scope),
            Type::Nullable(inner) => self.apply(Operator::Widen, ty, &[inner], scope),
            Type::Any => {
                let from = self.pick_type(|it| it.non_null().fits_in_any())?;
                self.apply(Operator::Widen, ty, &[&from], scope)
            }
            Type::Unit | Type::Mode => None,
        }
    }

    fn integer_operation(&mut self, integer: Integer, scope: &Scope) -> Option<Node> {
        let (ty, int) = (&Type::Integer(integer), &Type::INT);
        if integer == Integer::Char {
            return match self.pick(&[Some(Plus), Some(Minus), None])? {
                Some(operator) => self.apply(Operator::Arithmetic(operator), ty, &[ty, int], scope),
                None => self.apply(Operator::Convert, ty, &[int], scope),
            };
        } else if integer.promoted() != integer || self.percent(25) {
            return self.conversion(integer, scope);
        }
        let narrower = self.pick_type(|it| {
            let is_narrower =
                |it: Integer| it.is_signed() == integer.is_signed() && it.bits() <= integer.bits();
            it.integer().is_some_and(|it| it != Integer::Char && is_narrower(it))
        });
        let narrower = narrower.as_ref().unwrap_or(ty);
        let all = [
            Plus, Plus, Minus, Minus, Times, Div, Rem, FloorDiv, Mod, And, Or, Xor, Shl, Shr, Ushr,
            RotateLeft, Min, Max,
        ];
        let operator = self.pick(&all).filter(|it| *it != Ushr || integer.is_signed())?;
        let operands = match operator {
            _ if self.percent(10) => {
                let unary = if integer.is_signed() && self.percent(60) {
                    Operator::Negate
                } else {
                    Operator::Invert
                };
                return self.apply(unary, ty, &[ty], scope);
            }
            Div | Rem | FloorDiv | Mod if self.percent(80) => {
                let divisor = Some(self.literal(ty))
                    .filter(|it| it.kind != Kind::Literal(integer.wrap(0)))?;
                let operands = vec![self.expression(narrower, scope), divisor];
                return Some(self.node(Kind::Apply(Operator::Arithmetic(operator)), ty, operands));
            }
            Plus | Minus | Times | Div | Rem if self.percent(50) => [narrower, ty],
            Plus | Minus | Times | Div | Rem => [ty, narrower],
            Shl | Shr | Ushr | RotateLeft => [ty, int],
            _ => [ty, ty],
        };
        self.apply(Operator::Arithmetic(operator), ty, &operands, scope)
    }

    fn conversion(&mut self, integer: Integer, scope: &Scope) -> Option<Node> {
        let ty = &Type::Integer(integer);
        let from = self.pick_type(|from| match from {
            Type::Integer(Integer::Char) | Type::String | Type::Mode => integer == Integer::Int,
            Type::Double => integer.promoted() == integer,
            other => other.integer().is_some_and(|it| it != integer),
        })?;
        let operator = match from {
            Type::String => Operator::Length,
            Type::Mode => Operator::Ordinal,
            _ => Operator::Convert,
        };
        self.apply(operator, ty, &[&from], scope)
    }

    fn logic(&mut self, scope: &Scope) -> Option<Node> {
        let ty = &Type::Boolean;
        let bitwise = self.pick(&[And, Or, Xor]).map(Operator::Arithmetic)?;
        let kinds = [
            Kind::And,
            Kind::And,
            Kind::Or,
            Kind::Or,
            Kind::Apply(bitwise),
            Kind::Apply(Operator::Not),
        ];
        let Some(kind) = self.pick(&kinds).filter(|_| self.percent(50)) else {
            return self.comparison(scope);
        };
        let count = if kind == Kind::Apply(Operator::Not) { 1 } else { 2 };
        let operands = (0..count).map(|_| self.condition(scope)).collect();
        Some(self.node(kind, ty, operands))
    }

    fn comparison(&mut self, scope: &Scope) -> Option<Node> {
        use Comparison::*;
        let known = self.pick(&scope.variables).map(|it| it.ty);
        let (ty, left) = (&Type::Boolean, &known.or_else(|| self.pick_type(|_| true))?);
        if *left == Type::Any && self.percent(60) {
            let tested = self.pick_type(Type::fits_in_any)?;
            return self.apply(Operator::Is(tested), ty, &[left], scope);
        }
        let is_number = left.integer().is_some() || *left == Type::Double;
        let is_signed = |it: &Type| it.integer().is_some_and(Integer::is_signed);
        let mixed = self.pick_type(is_signed).filter(|_| is_signed(left) && self.percent(30));
        let right = mixed.as_ref().unwrap_or(left);
        if is_number && self.percent(30) {
            let forms = if *left == Type::Double { &RangeForm::ALL[..2] } else { &RangeForm::ALL };
            let form = self.pick(forms)?;
            // Only ranges take numbers of other types.
            let is_narrow = left.integer().is_some_and(|it| it.promoted() != it);
            let ends = if form == RangeForm::DownTo { left } else { right };
            let operator = Operator::In { form, is_negated: self.percent(30) };
            return (form != RangeForm::DownTo || !is_narrow)
                .then(|| self.apply(operator, ty, &[left, ends, ends], scope))?;
        }
        match (is_number || matches!(left, Type::String | Type::Mode)) && self.percent(70) {
            true => {
                let operator = self.pick(&[Less, AtMost, Greater, AtLeast])?;
                self.apply(Operator::Compare(operator), ty, &[left, right], scope)
            }
            false => {
                let operator = self.pick(&[Equal, Unequal])?;
                self.apply(Operator::Compare(operator), ty, &[left, left], scope)
            }
        }
    }

    /// As a statement, it takes a variable of any integer type.
    pub fn increment(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let is_fit = |own: &Type| own.integer().is_some() && (own == ty || *ty == Type::Unit);
        let fitting =
            Vec::from_iter(scope.variables.iter().filter(|it| it.is_assignable && is_fit(&it.ty)));
        let variable = self.pick(&fitting)?.id;
        let kind =
            Kind::Increment { variable, is_prefix: self.percent(40), is_down: self.percent(40) };
        Some(self.node(kind, ty, vec![]))
    }

    /// As a statement, it calls a function with any result.
    pub fn call(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let fitting = scope.functions.iter().filter(|(_, signature)| {
            (signature.result == *ty || *ty == Type::Unit)
                && (scope.may_suspend || !signature.is_suspend)
        });
        let (id, signature) = self.pick(&Vec::from_iter(fitting))?;
        let mut types = Vec::from_iter(signature.parameters.iter().map(|(_, ty)| ty));
        let is_backwards = types.len() > 1 && self.percent(30);
        if is_backwards {
            types.reverse();
        }
        let arguments = self.operands(&types, scope);
        let call =
            self.node(Kind::Call { function: *id, is_backwards }, &signature.result, arguments);
        Some(if signature.result == *ty { call } else { self.observed(call) })
    }

    /// A statement that logs the value.
    pub fn observed(&mut self, mut value: Node) -> Node {
        if value.ty == Type::Double.nullable() {
            let otherwise = self.literal(&Type::Double);
            value = self.node(Kind::Elvis, &Type::Double, vec![value, otherwise]);
        }
        if value.ty == Type::Double {
            value = self.node(
                Kind::Apply(Operator::Convert),
                &Type::Integer(Integer::Long),
                vec![value],
            );
        }
        self.node(Kind::Note, &Type::Unit, vec![value])
    }

    fn elvis(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        let left = (!ty.is_wide()).then(|| self.expression(&ty.nullable(), scope))?;
        let jump = self.percent(40).then(|| self.jump(ty, scope)).flatten();
        let right = jump.unwrap_or_else(|| self.expression(ty, scope));
        Some(self.node(Kind::Elvis, ty, vec![left, right]))
    }

    fn cast(&mut self, ty: &Type, scope: &Scope) -> Option<Node> {
        ty.non_null().fits_in_any().then_some(())?;
        if ty.is_wide() {
            return self.apply(Operator::SafeCast, ty, &[&Type::Any], scope);
        }
        // Most casts of any value would fail, and so skip the code after them.
        let operand = match self.has(Feature::Catch) && self.percent(25) {
            true => self.expression(&Type::Any, scope),
            false => self.apply(Operator::Widen, &Type::Any, &[ty], scope)?,
        };
        Some(self.node(Kind::Apply(Operator::Cast), ty, vec![operand]))
    }
}
