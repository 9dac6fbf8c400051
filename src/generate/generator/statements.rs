//! New statements, which put the pool to work in programs that have few holes of their own.

use super::{Code, Generator, Goal, Kind};
use crate::generate::code::block;
use crate::generate::site::Value;
use crate::portable::renders_portably;
use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;

impl Generator<'_> {
    /// A statement that completes whatever the callables in it do, and prints what it computes.
    pub fn statement(&mut self) -> Option<Code> {
        // When initialisers run differs between platforms, so they must have no effects.
        if self.site.runs_at_start {
            return None;
        }
        self.nesting.is_guarded = true;
        let code = (0..4).find_map(|_| {
            self.attempt(|this| match this.random.random_range(0..20) {
                0..2 => this.property_assignment(),
                2 => this.variable_assignment(),
                3 => this.iteration(),
                4..6 => this.computation(),
                _ => {
                    this.pooled(2).and_then(|code| this.shown(code)).or_else(|| this.computation())
                }
            })
        })?;
        let may_fail =
            |index: &usize| self.site.callables.iter().any(|it| it.index == *index && it.may_fail);
        if !self.called.iter().any(may_fail) {
            return Some(code);
        }
        let (catch, print) = (self.catch_clause()?, self.println());
        Some(Code {
            text: format!("try {} {catch} {{ {print}(\"threw\") }}", block(&[code.text])),
            ..code
        })
    }

    fn println(&self) -> String {
        self.world.library_function("kotlin.io", "println")
    }

    /// `println(code)`, if all platforms would print it alike and at the same time.
    pub(super) fn printed(&self, code: &Code) -> Option<Code> {
        let text = format!("{}({})", self.println(), code.text);
        let is_portable = renders_portably(&code.ty) && !self.site.runs_at_start;
        is_portable.then(|| Code::new(text, &Type::unit(), code.kind))
    }

    /// Prints the value, or something computed from it, if all platforms would print it alike.
    fn shown(&mut self, code: Code) -> Option<Code> {
        let ty = self.portable_type();
        if code.ty.non_null().is_unit() {
            return Some(code);
        }
        let as_it_is = self.printed(&code).filter(|_| code.kind.is_call());
        let converted = |this: &mut Self| {
            let value = this.converted(&code, Goal::subtype(&ty), 1)?;
            this.printed(&value)
        };
        as_it_is.or_else(|| self.attempt(converted)).or_else(|| code.kind.is_call().then_some(code))
    }

    fn computation(&mut self) -> Option<Code> {
        let element = self.portable_type();
        let ty = if self.chance(25) {
            Type::generic("kotlin/collections/List", [element])
        } else {
            element
        };
        let goal = Goal::subtype(&ty);
        let code = self.chain(goal, 2).or_else(|| self.library_call(goal, 2))?;
        self.shown(code)
    }

    /// A `for` over a range, a progression, an array or a list, each of which is lowered its own way.
    fn iteration(&mut self) -> Option<Code> {
        let (class, element) = *[
            ("kotlin/ranges/IntProgression", "kotlin/Int"),
            ("kotlin/ranges/LongProgression", "kotlin/Long"),
            ("kotlin/ranges/CharProgression", "kotlin/Char"),
            ("kotlin/ranges/UIntProgression", "kotlin/UInt"),
            ("kotlin/IntArray", "kotlin/Int"),
        ]
        .choose(self.random)?;
        let source = self.library_call(Goal::subtype(&Type::class(class)), 1)?;
        let local = self.new_local(&Type::class(element));
        let (name, item, ty) = (local.text.clone(), local.code(), self.portable_type());
        let body = self.nested(
            |nesting| nesting.locals.push(local),
            |this| this.converted(&item, Goal::subtype(&ty), 1),
        )?;
        let text = format!("for ({name} in {}) {}({})", source.text, self.println(), body.text);
        Some(Code::loose(text, &Type::unit(), Kind::Control))
    }

    /// A variable of just this type that may be assigned to.
    pub fn assignable(&mut self, ty: &Type) -> Option<Code> {
        let variables = self.values().filter(|value| value.is_assignable && value.ty == *ty);
        variables.map(Value::code).collect::<Vec<_>>().choose(self.random).cloned()
    }

    fn variable_assignment(&mut self) -> Option<Code> {
        let variables: Vec<Code> =
            self.values().filter(|value| value.is_assignable).map(Value::code).collect();
        let target = variables.choose(self.random)?;
        self.assignment(target)
    }

    pub(super) fn assignment(&mut self, target: &Code) -> Option<Code> {
        let is_number =
            ["Int", "Long"].iter().any(|name| target.ty == Type::class(&format!("kotlin/{name}")));
        let sign = match self.random.random_range(0..5) {
            0 if is_number => {
                return Some(Code::loose(
                    format!("{}++", target.text),
                    &Type::unit(),
                    Kind::Assignment,
                ));
            }
            1 | 2 if is_number || target.ty == Type::string() => "+=",
            _ => "=",
        };
        // A narrower value would smart cast the target for the code that follows.
        let value = self.nested(
            |nesting| nesting.wants_small_numbers = true,
            |this| this.expression(Goal::exact(&target.ty), 1),
        )?;
        Some(Code::loose(
            format!("{} {sign} {}", target.text, value.text),
            &Type::unit(),
            Kind::Assignment,
        ))
    }
}
