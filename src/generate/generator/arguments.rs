//! A call's arguments: positional, named, left to their defaults, varargs and spreads.

use super::call::{Callee, Passed, Slot};
use super::{Code, Generator, Goal, Kind};
use crate::generate::safety::{self, Operand};
use crate::types::{Parameter, Substitution, Type};
use rand::Rng;

impl Callee<'_> {
    pub(super) fn argument_rule(self, parameter: &Parameter) -> Operand {
        match self {
            Self::Own(_) => Operand::Any,
            Self::Library(callable) => safety::argument(callable, parameter),
        }
    }
}

impl Generator<'_> {
    /// In the order of the parameters.
    pub(super) fn arguments(
        &mut self,
        callee: Callee,
        bindings: &Substitution,
        given: Option<&(Slot, Code)>,
        depth: i32,
    ) -> Option<Vec<Passed>> {
        let is_own = matches!(callee, Callee::Own(_));
        let mut passed = vec![];
        for (index, parameter) in callee.callable().parameters.iter().enumerate() {
            let ty = bindings.capture(&parameter.ty);
            let goal = Goal::expected(&ty);
            let mut pass =
                |code, is_spread| passed.push(Passed { parameter: index, code, is_spread });
            let given = given.filter(|(slot, _)| *slot == Slot::Parameter(index));
            if let Some((_, code)) = given {
                pass(self.fits(&code.ty, goal).then(|| code.clone())?, false);
            }
            let rule = callee.argument_rule(parameter);
            if parameter.is_vararg {
                for _ in 0..self.random.random_range(u32::from(!is_own)..=2) {
                    let spread =
                        self.chance(15).then(|| self.spread(&parameter.ty, &ty, depth)).flatten();
                    match spread {
                        Some(array) => pass(Code { ty: ty.clone(), ..array }, true),
                        None => pass(self.operand(&rule, goal, depth.min(1))?, false),
                    }
                }
            } else if given.is_none() {
                let is_left_out =
                    parameter.has_default && self.chance(if is_own { 50 } else { 80 });
                match (!is_left_out).then(|| self.operand(&rule, goal, depth)).flatten() {
                    Some(code) => pass(code, false),
                    None if parameter.has_default => {}
                    None => return None,
                }
            }
        }
        Some(passed)
    }

    pub(super) fn operand(&mut self, rule: &Operand, goal: Goal, depth: i32) -> Option<Code> {
        match rule {
            Operand::Any => self.expression(goal, depth),
            Operand::Lambda => self.function(goal, depth),
            Operand::Number(range) => self.small_number(goal.ty, range.clone()),
            Operand::Fresh => self.fresh(goal, depth),
            Operand::NonEmpty => self.non_empty(goal, depth),
        }
    }

    /// An array for a vararg parameter. How that is `declared` decides whether it is primitive.
    fn spread(&mut self, declared: &Type, element: &Type, depth: i32) -> Option<Code> {
        let array = match declared.builtin_name() {
            _ if declared.is_unsigned() => return None,
            Some(name) if declared.is_primitive() => Type::class(&format!("kotlin/{name}Array")),
            _ => Type::generic("kotlin/Array", [element.clone()]),
        };
        self.non_empty(Goal::exact(&array), depth)
    }

    /// A string, an array or a list that is written with its elements.
    fn non_empty(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if self.fits(&Type::string(), goal) {
            return self.word();
        }
        let class = goal.ty.class_id()?.relative_name();
        let (package, function, element, ty) =
            match (class.strip_suffix("Array"), goal.ty.arguments()) {
                (Some(name), []) => {
                    let function = format!("{}ArrayOf", name.to_lowercase());
                    ("kotlin", function, Type::class(&format!("kotlin/{name}")), goal.ty.non_null())
                }
                (_, [element]) => {
                    let (package, function, class) = match class {
                        "Array" => ("kotlin", "arrayOf", "kotlin/Array"),
                        "Sequence" => {
                            ("kotlin.sequences", "sequenceOf", "kotlin/sequences/Sequence")
                        }
                        "MutableList" => (
                            "kotlin.collections",
                            "mutableListOf",
                            "kotlin/collections/MutableList",
                        ),
                        _ => ("kotlin.collections", "listOf", "kotlin/collections/List"),
                    };
                    let element = element.ty()?.clone();
                    (package, function.to_owned(), element.clone(), Type::generic(class, [element]))
                }
                _ => return None,
            };
        if !self.fits(&ty, goal) || class == "Array" && !self.site.writer.is_reifiable(&element) {
            return None;
        }
        let count = self.random.random_range(1..=3);
        let elements: Option<Vec<String>> = (0..count)
            .map(|_| Some(self.expression(Goal::expected(&element), depth - 1)?.text))
            .collect();
        let function = self.world.library_function(package, &function);
        let written = self.site.writer.write(&element)?;
        let arguments =
            if ty.arguments().is_empty() { String::new() } else { format!("<{written}>") };
        let text = format!("{function}{arguments}({})", elements?.join(", "));
        Some(Code::new(text, &ty, Kind::LibraryCall))
    }
}
