//! `box()`: the instances, and each call with what it must do.

use super::writer::Writer;
use crate::hierarchy::calls::{Answer, Expected};
use crate::hierarchy::model::*;
use crate::specimen::braced;
use crate::types::Type;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A failure names its call by number, and says what kind it is.
pub const VERIFY: &str = r#"val failures = mutableListOf<String>()
fun verify(call: String, result: Any?, vararg logged: Any?, block: () -> Any?) {
    log.clear()
    try {
        val actual = block()
        if (log != logged.toList()) failures.add("$call: wrong override or argument")
        else if (actual != result) failures.add("$call: wrong result")
    } catch (e: Throwable) {
        failures.add("$call: ${e::class.simpleName}")
    }
}"#;

/// From what a failing `box()` returned, the index of each failed call with the kind of its failure.
pub fn failed_calls(result: &str) -> impl Iterator<Item = (usize, &str)> {
    static FAILURE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"#(\d+) [^:;]*: ([\w ]+)").expect("valid pattern"));
    FAILURE.captures_iter(result).filter_map(|it| Some((it[1].parse().ok()?, it.get(2)?.as_str())))
}

impl Writer<'_> {
    pub fn entry_point(&mut self) -> String {
        let mut lines = self.instances();
        let calls = self.model.calls.iter().enumerate();
        let checks =
            calls.filter_map(|(at, &call)| Some((at, call, self.resolved.expected(call)?)));
        let mut result = "\"OK\"".to_owned();
        for (index, call, expected) in checks {
            let (mut statements, value) = self.call(call);
            let (logged, answer) =
                (self.expected_log(call, &expected), self.answer(expected.result));
            if self.model.has(Switch::CatchesFailures) {
                statements.push(value);
                statements.extend(answer.is_none().then(|| "Unit".into()));
                let title = format!("\"#{index} {}\"", self.describe(call));
                let arguments = [vec![title, answer.unwrap_or("Unit".into())], logged].concat();
                lines.push(format!(
                    "verify({}) {{ {} }}",
                    arguments.join(", "),
                    statements.join("; ")
                ));
                result = "failures.joinToString(\"; \").ifEmpty { \"OK\" }".into();
                self.uses_log = true;
                continue;
            }
            lines.extend(statements);
            lines.push(if answer.is_some() {
                format!("val result: Any? = {value}")
            } else {
                value
            });
            let of_log = format!("log == listOf<Any?>({})", logged.join(", "));
            let conditions = [
                self.uses_log.then_some((of_log, "$log")),
                answer.map(|it| (format!("result == {it}"), "$result")),
            ];
            let (tests, shown): (Vec<_>, Vec<_>) = conditions.into_iter().flatten().unzip();
            if !tests.is_empty() {
                result = format!(
                    "if ({}) \"OK\" else \"Fail: {}\"",
                    tests.join(" && "),
                    shown.join(", ")
                );
            }
        }
        if lines.is_empty() {
            return format!("fun box() = {result}");
        }
        lines.push(format!("return {result}"));
        format!("fun box(): String{}", braced(&lines))
    }

    fn instances(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for (id, node) in self.model.own_nodes() {
            let views = self.views(id);
            let made = match node.kind.is_expression() {
                true => self.kotlin_class(id),
                false if views.is_empty() => continue,
                false => self.instance(id, CONCRETE),
            };
            let own = self.name(id).to_lowercase();
            if let [only] = Vec::from_iter(&views)[..]
                && *only != id
            {
                lines.push(format!("val {own}: {} = {made}", self.reference(*only, CONCRETE)));
                continue;
            }
            lines.push(format!("val {own} = {made}"));
            for &view in views.iter().filter(|&&view| view != id) {
                let (name, ty) = (self.variable(id, view), self.reference(view, CONCRETE));
                lines.push(format!("val {name}: {ty} = {own}"));
            }
        }
        lines
    }

    fn views(&self, instance: NodeId) -> BTreeSet<NodeId> {
        self.model.calls.iter().filter(|it| it.instance == instance).map(|it| it.view).collect()
    }

    fn variable(&self, instance: NodeId, view: NodeId) -> String {
        let own = self.name(instance).to_lowercase();
        if view == instance || self.views(instance).len() == 1 {
            return own;
        }
        format!("{own}As{}", self.simple_name(view))
    }

    fn simple_name(&self, id: NodeId) -> String {
        match &self.resolved.node(id).origin {
            Origin::Library(ty) => ty.class_id().map_or("Function", |it| it.simple_name()).into(),
            _ => self.name(id),
        }
    }

    fn describe(&self, Call { instance, view, member, style, is_write }: Call) -> String {
        let how = match style {
            Style::Direct => "",
            Style::DefaultArgument => " with its default",
            Style::BoundReference | Style::UnboundReference => " by reference",
            Style::Foreign => " with a foreign argument",
            Style::ForeignNull => " with null",
            Style::FromJava => " from Java",
        };
        let (verb, name) =
            (if is_write { "setting " } else { "" }, &self.resolved.member(member).name);
        format!("{verb}{}.{name} on {}{how}", self.simple_name(view), self.name(instance))
    }

    fn expected_log(&mut self, call: Call, expected: &Expected) -> Vec<String> {
        let mut all = Vec::new();
        for &(id, _) in &expected.trace {
            all.extend(
                self.model.has(Switch::LogsClasses).then(|| format!("\"{}\"", self.name(id))),
            );
            if self.model.has(Switch::LogsArguments) {
                all.extend(self.arguments(call, |_| true));
            }
        }
        all
    }

    fn answer(&mut self, answer: Answer) -> Option<String> {
        match answer {
            Answer::Sample(ty) if self.model.has(Switch::ChecksResult) => Some(self.sample(&ty)),
            Answer::Absent(text) if self.model.has(Switch::ChecksResult) => Some(text.into()),
            _ => None,
        }
    }

    /// The samples for the inputs in some roles. A setter's value counts as a parameter.
    fn arguments(&mut self, call: Call, is_wanted: fn(Role) -> bool) -> Vec<String> {
        let member = self.resolved.member(call.member);
        let inputs = member.inputs.iter().map(|input| (input.role, &input.ty));
        let all = inputs.chain(call.is_write.then_some((Role::Parameter, &member.result)));
        all.filter(|it| is_wanted(it.0)).map(|it| self.sample(&self.model.concrete(it.1))).collect()
    }

    /// Statements, and then the expression or assignment that is the call.
    fn call(&mut self, call: Call) -> (Vec<String>, String) {
        let member = self.resolved.member(call.member);
        let (target, name) = (self.variable(call.instance, call.view), &member.name);
        let mut arguments = self.arguments(call, |role| role >= Role::Parameter);
        let mut statements = Vec::new();
        let text = match call.style {
            Style::Direct => self.direct_call(call, &target, &arguments),
            Style::DefaultArgument => {
                self.direct_call(call, &target, &arguments[..arguments.len() - 1])
            }
            Style::Foreign | Style::ForeignNull => {
                let ty = self.star_projection(call.view);
                statements.push(format!("val any: {ty} = {target}"));
                format!(
                    "any.{name}({})",
                    if call.style == Style::Foreign { "Any()" } else { "null" }
                )
            }
            Style::FromJava => {
                arguments.insert(0, target);
                format!("{}({})", self.java_caller(call), arguments.join(", "))
            }
            Style::BoundReference | Style::UnboundReference => {
                let mut types =
                    Vec::from_iter(member.inputs.iter().map(|it| self.ty(&it.ty, CONCRETE)));
                let mut qualifier = target;
                if call.style == Style::UnboundReference {
                    types.insert(0, self.reference(call.view, CONCRETE));
                    arguments.insert(0, std::mem::replace(&mut qualifier, types[0].clone()));
                }
                // The type picks the overload.
                let suspend = if member.is_suspend { "suspend " } else { "" };
                let ty = format!(": {suspend}({}) -> Any?", types.join(", "));
                let (ty, method) = match member.is_property {
                    true => ("", if call.is_write { ".set" } else { ".get" }),
                    false => (ty.as_str(), ""),
                };
                statements.push(format!("val reference{ty} = {qualifier}::{name}"));
                format!("reference{method}({})", arguments.join(", "))
            }
        };
        self.uses_await |= member.is_suspend;
        (statements, if member.is_suspend { format!("await {{ {text} }}") } else { text })
    }

    fn direct_call(&mut self, call: Call, target: &str, arguments: &[String]) -> String {
        let member = self.resolved.member(call.member);
        let name = &member.name;
        let used = match member.is_property {
            true => arguments.iter().fold(name.clone(), |it, value| format!("{it} = {value}")),
            false => format!("{name}({})", arguments.join(", ")),
        };
        let mut implicit = |role| {
            let ty = self.model.concrete(&member.inputs.iter().find(|it| it.role == role)?.ty);
            let sample = self.sample(&ty);
            Some(if sample == "null" { format!("(null as {})", self.named(&ty)) } else { sample })
        };
        let (receiver, context) = (implicit(Role::Receiver), implicit(Role::Context));
        let call = format!("{}.{used}", receiver.as_deref().unwrap_or(target));
        // The context is innermost, or the instance could be taken for it.
        let call = context.map_or(call.clone(), |it| format!("context({it}) {{ {call} }}"));
        if receiver.is_some() { format!("with({target}) {{ {call} }}") } else { call }
    }

    fn star_projection(&self, view: NodeId) -> String {
        let count = |ty: &Type| ty.arguments().len();
        let stars = match &self.resolved.node(view).origin {
            Origin::Library(ty) => vec!["*"; count(ty)],
            _ => vec![],
        };
        format!("{}<{}>", self.simple_name(view), stars.join(", "))
    }
}
