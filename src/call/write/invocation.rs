//! The caller's code: a direct use of the callee, or one through a function value.

use super::writer::{At, Body, Writer, as_receiver};
use crate::call::model::*;
use crate::types::Type;

/// What a function value takes: a type, and the argument for it.
type Operand = (String, String);

impl Writer<'_> {
    /// The statements for the calls from `first` on that `body` holds itself.
    pub fn calls(&mut self, first: usize, body: &Body) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, call) in self.model.calls.iter().enumerate().skip(first) {
            let at = At { call, index };
            lines.extend(self.declare(at));
            let mut code = self.invocation(at, body, &mut lines);
            if (call.has(Flag::Suspend) || call.has(Flag::ToSuspend)) && !body.is_suspend {
                code = format!("await {{ {code} }}");
            }
            let seen = self.model.seen(call);
            let result = if call.access == Access::Safe { seen.nullable() } else { seen };
            let is_last = call.has(Flag::HoldsTheRest) || index + 1 == self.model.calls.len();
            if call.has(Flag::ToUnit) {
                lines.push(format!("verify({code}, Unit)"));
            } else if is_last && body.returns && result == self.model.carried {
                lines.push(format!("return {code}"));
            } else {
                lines.push(format!("val {}: {} = {code}", at.name("r"), self.ty(&result)));
                lines.push(format!("verify({}, {})", at.name("r"), self.sample(None)));
            }
            if is_last {
                break;
            }
        }
        lines
    }

    /// An expression for what the callee gives back. `lines` gets what must come before it.
    fn invocation(&mut self, at: At, body: &Body, lines: &mut Vec<String>) -> String {
        let call = at.call;
        // A literal has no type of its own to be a receiver or a context with.
        for (role, stem) in [(Role::Context, "around"), (Role::Receiver, "receiver")] {
            if let Some(input) = call.find(role).map(|index| &call.inputs[index]) {
                let ty = self.ty(&self.model.type_of(call, input));
                lines.push(format!("val {}: {ty} = {}", at.name(stem), self.value(input, body)));
            }
        }
        if let Some(index) = call.find(Role::Plain).filter(|_| call.is_property()) {
            let value = self.value(&call.inputs[index], body);
            lines.push(self.assignment(at, &value));
        }
        let code = match (call.access, call.callee) {
            (Access::Value(maker, via), _) => self.through_value(at, (maker, via), body, lines),
            (_, Callee::Constructor(making)) => self.construction(at, making, body, lines),
            _ => {
                let arguments = self.arguments(at, body);
                self.direct(at, &arguments)
            }
        };
        match call.callee {
            Callee::Constructor(Making::DataCopy) => {
                format!("{code}.copy().{}", at.returned().unwrap_or_default())
            }
            Callee::Constructor(_) => format!("{code}.{}", at.returned().unwrap_or_default()),
            _ => code,
        }
    }

    fn value(&mut self, input: &Input, body: &Body) -> String {
        let own = body.carried.clone().filter(|_| input.ty.is_none());
        own.unwrap_or_else(|| self.sample(input.ty.as_ref()))
    }

    fn assignment(&mut self, at: At, value: &str) -> String {
        if !at.call.is_by_reference() {
            return self.direct(at, &format!(" = {value}"));
        }
        let receiver = self.unbound_receiver(at).map(|(_, it)| it + ", ").unwrap_or_default();
        format!("val {} = {}\n{0}.set({receiver}{value})", at.name("property"), self.reference(at))
    }

    /// The callee's name with its receivers and its context, followed by `rest`.
    fn direct(&mut self, at: At, rest: &str) -> String {
        let call = at.call;
        let (has_receiver, instance) = (call.find(Role::Receiver).is_some(), at.name("h"));
        let before = match call.access {
            _ if has_receiver => at.name("receiver") + ".",
            _ if !call.home.has_instance() => String::new(),
            Access::Safe => format!("{instance}?."),
            _ => format!("{instance}."),
        };
        let arguments =
            if call.is_property() { String::new() } else { self.type_arguments(at, false) };
        let mut code = format!("{before}{}{arguments}{rest}", at.callee());
        if call.find(Role::Context).is_some() {
            code = format!("context({}) {{ {code} }}", at.name("around"));
        }
        if has_receiver && call.home.has_instance() {
            code = format!("with({instance}) {{ {code} }}");
        }
        code
    }

    fn construction(
        &mut self,
        at: At,
        making: Making,
        body: &Body,
        lines: &mut Vec<String>,
    ) -> String {
        let is_top_level_subclass = at.call.home == Home::TopLevel
            && matches!(making, Making::Subclass | Making::SealedSubclass);
        let arguments = self.arguments(at, if is_top_level_subclass { &Body::NONE } else { body });
        let made = self.direct(at, &arguments);
        match making {
            Making::Subclass | Making::SealedSubclass => {
                let class = format!("class {} : {made} {{}}", at.name("D"));
                if is_top_level_subclass { &mut self.top_level } else { lines }.push(class);
                at.name("D") + "()"
            }
            Making::ObjectExpression => format!("object : {made} {{}}"),
            Making::EnumEntry => at.callee() + ".A",
            _ => made,
        }
    }

    pub fn arguments(&mut self, at: At, body: &Body) -> String {
        let operands = self.operands(at, body);
        argument_list(at, operands.into_iter().map(|(index, (_, value))| (index, value)))
    }

    /// Those of each parameter that is given, with its index. A vararg has one for each element.
    fn operands(&mut self, at: At, body: &Body) -> Vec<(usize, Operand)> {
        let (call, mut all) = (at.call, Vec::new());
        for (index, input) in call.inputs.iter().enumerate().filter(|_| !call.is_property()) {
            let ty = self.model.type_of(call, input);
            let count = match input.role {
                Role::Vararg { count, .. } => count,
                role => usize::from(role.is_parameter() && !role.is_omitted()),
            };
            let values = Vec::from_iter((0..count).map(|_| self.value(input, body)));
            if let Role::Vararg { is_spread: true, .. } = input.role {
                let is_erased = input.ty.is_none() && call.view.owner().is_some();
                all.push((index, self.array(&ty, is_erased, &values.join(", "))));
            } else {
                all.extend(values.into_iter().map(|value| (index, (self.ty(&ty), value))));
            }
        }
        all
    }

    fn array(&mut self, element: &Type, is_erased: bool, elements: &str) -> Operand {
        let name = self.ty(element);
        if (element.is_primitive() || element.is_unsigned()) && !is_erased {
            (format!("{name}Array"), format!("{}ArrayOf({elements})", name.to_lowercase()))
        } else {
            (format!("Array<out {name}>"), format!("arrayOf<{name}>({elements})"))
        }
    }

    fn unbound_receiver(&mut self, at: At) -> Option<Operand> {
        at.call.maker().filter(|&it| it == Maker::UnboundReference)?;
        Some(match at.call.find(Role::Receiver) {
            Some(index) => {
                (self.ty(&self.model.type_of(at.call, &at.call.inputs[index])), at.name("receiver"))
            }
            None => (self.receiver_type(at)?, at.name("h")),
        })
    }

    fn reference(&mut self, at: At) -> String {
        let left = match self.unbound_receiver(at) {
            Some((ty, _)) => ty,
            None if at.call.find(Role::Receiver).is_some() => at.name("receiver"),
            None if at.call.home.has_instance() => at.name("h"),
            None => String::new(),
        };
        format!("{left}::{}", at.callee())
    }

    fn through_value(
        &mut self,
        at: At,
        (maker, via): (Maker, Via),
        body: &Body,
        lines: &mut Vec<String>,
    ) -> String {
        let (call, operands) = (at.call, self.operands(at, body));
        let result = match call.callee {
            _ if call.has(Flag::ToUnit) => "Unit".into(),
            Callee::Constructor(_) => {
                let outer = self.receiver_type(at).map(|it| it + ".").unwrap_or_default();
                outer + &at.callee() + &self.type_arguments(at, false)
            }
            _ => self.ty(&self.model.seen(call)),
        };
        let name = |number: usize| {
            format!("{}{}", at.name("x"), ["a", "b", "c", "d"].get(number).unwrap_or(&"z"))
        };
        let passed =
            argument_list(at, operands.iter().enumerate().map(|(number, it)| (it.0, name(number))));
        let declared = operands
            .iter()
            .enumerate()
            .map(|(number, (_, (ty, _)))| format!("{}: {ty}", name(number)));
        let (declared, made) = (Vec::from_iter(declared).join(", "), self.direct(at, &passed));
        let function = match maker {
            Maker::Lambda => format!("{{ {declared} -> {made} }}").replace("{  -> ", "{ "),
            Maker::AnonymousFunction if call.has(Flag::ToUnit) => {
                format!("fun({declared}) {{ {made} }}")
            }
            Maker::AnonymousFunction => format!("fun({declared}): {result} = {made}"),
            Maker::Reference | Maker::UnboundReference => self.reference(at),
        };
        let operands =
            self.unbound_receiver(at).into_iter().chain(operands.into_iter().map(|it| it.1));
        let (mut types, values): (Vec<_>, Vec<_>) = operands.unzip();
        types.push(result);
        self.invoke(at, via, (&function, types), &values.join(", "), lines)
    }

    /// `types` are those of the function value's parameters, and then that of its result.
    fn invoke(
        &mut self,
        at: At,
        via: Via,
        (function, mut types): (&str, Vec<String>),
        values: &str,
        lines: &mut Vec<String>,
    ) -> String {
        let call = at.call;
        let (mut parameters, mut arguments) = (String::new(), String::new());
        if call.has(Flag::Erased) {
            arguments = format!("<{}>", types.join(", "));
            types = (1..=types.len()).map(|it| format!("P{it}")).collect();
            parameters = format!("<{}>", types.join(", "));
        }
        let result = types.pop().unwrap_or_default();
        let suspend =
            if call.has(Flag::Suspend) || call.has(Flag::ToSuspend) { "suspend " } else { "" };
        let function_type = match types.split_first().filter(|_| call.has(Flag::ToExtension)) {
            Some((first, rest)) => {
                format!("{suspend}{}({}) -> {result}", as_receiver(first.clone()), rest.join(", "))
            }
            None => format!("{suspend}({}) -> {result}", types.join(", ")),
        };
        let names = Vec::from_iter((1..=types.len()).map(|it| format!("y{it}")));
        let declared = |modifier: &'static str| {
            let is_function = |ty: &String| ty.starts_with('(');
            let all = names.iter().zip(&types).map(|(name, ty)| {
                format!("{}{name}: {ty}", if is_function(ty) { modifier } else { "" })
            });
            Vec::from_iter(all).join(", ")
        };
        match via {
            Via::Variable => {
                lines.push(format!("val {}: {function_type} = {function}", at.name("g")));
                format!("{}({values})", at.name("g"))
            }
            Via::Function | Via::InlineFunction => {
                let (inline, noinline) =
                    if via == Via::InlineFunction { ("inline ", "noinline ") } else { ("", "") };
                let (name, comma) = (at.name("use"), if values.is_empty() { "" } else { ", " });
                let head = format!("{suspend}{inline}fun {parameters} {name}").replace("  ", " ");
                let (declared, names) = (declared(noinline), names.join(", "));
                self.top_level.push(format!(
                    "{head}(g: {function_type}{comma}{declared}): {result} = g({names})"
                ));
                format!("{name}{arguments}({function}{comma}{values})")
            }
            Via::FunInterface => {
                let (name, declared) = (at.name("S"), declared(""));
                self.top_level.push(format!(
                    "fun interface {name}{parameters} {{ {suspend}fun go({declared}): {result} }}"
                ));
                format!("{name}{arguments}({function}).go({values})")
            }
        }
    }
}

/// For values with the indices of their parameters. Those after one that is left out are named.
fn argument_list(at: At, values: impl Iterator<Item = (usize, String)>) -> String {
    let call = at.call;
    let mut all = Vec::from_iter(values.map(|(index, value)| {
        let follows_a_gap = call.inputs[..index].iter().any(|it| it.role.is_omitted());
        match call.inputs[index].role {
            _ if follows_a_gap || call.access == Access::Named => {
                format!("{} = {value}", at.input(index))
            }
            Role::Vararg { is_spread: true, .. } => format!("*{value}"),
            _ => value,
        }
    }));
    if call.access == Access::Named {
        all.reverse();
    }
    if call.is_property() { String::new() } else { format!("({})", all.join(", ")) }
}
