//! Expressions that the language provides: branches, type tests, logic and templates.

use super::{Code, Fit, Generator, Goal, Kind, Production};
use crate::generate::code::block;
use crate::generate::site::Value;
use crate::portable::renders_portably;
use crate::types::{ClassKind, Modifier, Type};
use rand::seq::IndexedRandom;

impl<'g> Generator<'g> {
    pub(super) fn control(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        // The type of a branching expression is the join of its branches', which is only sure to
        // be denotable, and the same, if they are all alike.
        let plain = if goal.fit == Fit::Exact { goal.ty.clone() } else { goal.ty.non_null() };
        let productions: [(u32, Production<'g>); 7] = [
            (12, Self::logic),
            (12, Self::template),
            (3, Self::conditional),
            (2, Self::selection),
            (4, Self::type_test),
            (1, Self::guarded),
            (2, Self::early_return),
        ];
        self.first_of(&productions, Goal::exact(&plain), depth - 1)
    }

    fn logic(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if !goal.ty.is_boolean() {
            return None;
        }
        let compared = self.portable_type();
        let signs: &[&str] = match compared.is_boolean() {
            true => &["&&", "||", "==", "!="],
            false => &["==", "!=", "<", "<=", ">", ">="],
        };
        let sign = signs.choose(self.random)?;
        let left = self.expression(Goal::exact(&compared), depth + 1)?.tight();
        let right = self.expression(Goal::exact(&compared), depth)?.tight();
        Some(Code::loose(format!("{left} {sign} {right}"), goal.ty, Kind::Operator))
    }

    fn template(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if !goal.ty.is_string() {
            return None;
        }
        let printable = self.values().filter(|value| renders_portably(&value.ty));
        let known: Vec<Code> = printable.map(Value::code).collect();
        let ty = self.portable_type();
        let first = self.expression(Goal::subtype(&ty), depth + 1)?;
        let second = known
            .choose(self.random)
            .map(|code| format!(":${{{}}}", code.text))
            .unwrap_or_default();
        Some(Code::new(format!("\"${{{}}}{second}\"", first.text), goal.ty, Kind::Operator))
    }

    fn conditional(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let condition = self.expression(Goal::subtype(&Type::boolean()), 1)?.text;
        let (yes, no) =
            (self.expression(goal, depth)?.tight(), self.expression(goal, depth)?.branch());
        Some(Code::loose(format!("if ({condition}) {yes} else {no}"), goal.ty, Kind::Control))
    }

    /// A `return` from the middle of an expression, whose other operands are already computed.
    fn early_return(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let returned = self.site.returned.filter(|_| !self.nesting.in_closure)?;
        let condition = self.expression(Goal::subtype(&Type::boolean()), 1)?.text;
        let (value, result) =
            (self.expression(goal, depth)?.tight(), self.expression(Goal::subtype(returned), 0)?);
        let text = format!("if ({condition}) {value} else return {}", result.tight());
        Some(Code::loose(text, goal.ty, Kind::Control))
    }

    /// A `when` on constants, which may become a switch.
    fn selection(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let ty = Some(self.portable_type()).filter(|ty| !ty.is_boolean())?;
        let subject = self.expression(Goal::exact(&ty), 1)?.text;
        let mut lines = vec![];
        for _ in 0..2 {
            let label = self.constant(&ty)?.text;
            lines.push(format!("{label} -> {}", self.expression(goal, depth)?.branch()));
        }
        lines.push(format!("else -> {}", self.expression(goal, depth)?.branch()));
        Some(Code::loose(format!("when ({subject}) {}", block(&lines)), goal.ty, Kind::Control))
    }

    /// A `when` whose first branch relies on a smart cast to one of the program's classes.
    fn type_test(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let class = *self.site.classes.choose(self.random)?;
        let is_testable = class.type_parameters.is_empty()
            && class.kind != ClassKind::Annotation
            && !class.modifiers.contains(&Modifier::Companion);
        let narrow = Some(class.own_type()).filter(|_| is_testable)?;
        let is_own =
            |ty: &&Type| self.site.classes.iter().any(|class| Some(&class.id) == ty.class_id());
        let wide =
            class.supertypes.iter().find(is_own).cloned().unwrap_or_else(|| narrow.nullable());
        let subject = self.expression(Goal::expected(&wide), depth)?.text;
        let local = self.new_local(&narrow);
        let (name, cast) = (local.text.clone(), local.code());
        let yes = self.nested(
            |nesting| nesting.locals.push(local),
            |this| this.converted(&cast, goal, depth),
        )?;
        let no = self.expression(goal, 0)?;
        let (wide, narrow) = (self.site.writer.write(&wide)?, self.site.writer.write(&narrow)?);
        let lines =
            [format!("is {narrow} -> {}", yes.branch()), format!("else -> {}", no.branch())];
        Some(Code::loose(
            format!("when (val {name}: {wide} = {subject}) {}", block(&lines)),
            goal.ty,
            Kind::Control,
        ))
    }

    /// A `try`, in which even callables that may throw can be used.
    fn guarded(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let tried = self.nested(
            |nesting| nesting.is_guarded = true,
            |this| this.program_call(goal, depth + 1),
        )?;
        let (fallback, catch) = (self.expression(goal, 0)?, self.catch_clause()?);
        Some(Code::loose(
            format!("try {{ {} }} {catch} {{ {} }}", tried.branch(), fallback.branch()),
            goal.ty,
            Kind::Control,
        ))
    }

    /// `catch (e: Throwable)`.
    pub fn catch_clause(&mut self) -> Option<String> {
        let throwable = Type::class("kotlin/Throwable");
        let name =
            if self.world.declares("e") { self.new_local(&throwable).text } else { "e".into() };
        Some(format!("catch ({name}: {})", self.site.writer.write(&throwable)?))
    }
}
