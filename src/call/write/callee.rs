//! The declaration of a function, a property or a class with its constructor.

use super::writer::{At, Body, Writer, as_receiver};
use crate::call::model::*;
use crate::specimen::braced;
use crate::types::Type;

impl Writer<'_> {
    pub fn callee(&mut self, at: At) -> String {
        match at.call.callee {
            Callee::Function => {
                let head = self.head(at, &self.view(at), false);
                format!("{head}{}", braced(&self.body(at)))
            }
            Callee::Property(storage) => self.property(at, storage),
            Callee::Constructor(making) => self.class(at, making),
        }
    }

    /// A function or a property without its body, with `view` for the carried type.
    pub fn head(&mut self, at: At, view: &Type, is_abstract: bool) -> String {
        let call = at.call;
        let mut ty = |role| {
            let input = &call.inputs[call.find(role)?];
            Some(self.ty(input.ty.as_ref().unwrap_or(view)))
        };
        let context = ty(Role::Context).map(|ty| format!("context({}: {ty})", at.input(0)));
        let receiver = ty(Role::Receiver).map(as_receiver).unwrap_or_default();
        let own = |flag| call.has(flag) && !is_abstract;
        let annotations = [
            (Flag::JvmStatic, "@JvmStatic"),
            (Flag::JvmField, "@JvmField"),
            (Flag::JvmOverloads, "@JvmOverloads"),
        ];
        let is_var = call.find(Role::Plain).is_some();
        let keywords = [
            (own(Flag::Private), "private"),
            (own(Flag::Internal), "internal"),
            (call.supertype.is_some() && !is_abstract, "override"),
            (call.callee == Callee::Property(Storage::Lateinit) && !is_abstract, "lateinit"),
            (own(Flag::Tailrec), "tailrec"),
            (call.has(Flag::Suspend), "suspend"),
            (own(Flag::Inline), "inline"),
            (!call.is_property(), "fun"),
            (call.is_property(), if is_var { "var" } else { "val" }),
        ];
        let mut words =
            Vec::from_iter(annotations.iter().filter(|it| own(it.0)).map(|it| it.1.to_owned()));
        words.extend(context);
        words.extend(keywords.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        words.extend(Some(self.type_parameters(at, false)).filter(|it| !it.is_empty()));
        let parameters = match call.is_property() {
            true => String::new(),
            false => self.parameters(at, view, is_abstract || call.supertype.is_none()),
        };
        format!("{} {receiver}{}{parameters}: {}", words.join(" "), at.callee(), self.ty(view))
    }

    fn parameters(&mut self, at: At, view: &Type, has_defaults: bool) -> String {
        let call = at.call;
        let mut all = Vec::new();
        for (index, input) in call.inputs.iter().enumerate().filter(|it| it.1.role.is_parameter()) {
            let ty = input.ty.as_ref().unwrap_or(view);
            let is_stored = match call.callee {
                Callee::Constructor(Making::DataCopy) => true,
                Callee::Constructor(making) => {
                    making != Making::Secondary && call.returned() == Some(index)
                }
                _ => false,
            };
            let modifiers = [
                (
                    call.has(Flag::IntroducedAt) && index + 1 == call.inputs.len(),
                    "@IntroducedAt(\"1.1\") ",
                ),
                (input.role.is_vararg(), "vararg "),
                (
                    call.has(Flag::Inline) && ty.as_function().is_some() && !input.role.is_vararg(),
                    "noinline ",
                ),
                (is_stored, "val "),
            ];
            let modifiers = String::from_iter(modifiers.iter().filter(|it| it.0).map(|it| it.1));
            let default = (has_defaults && input.role.is_default())
                .then(|| format!(" = {}", self.default(at, index)));
            all.push(format!(
                "{modifiers}{}: {}{}",
                at.input(index),
                self.ty(ty),
                default.unwrap_or_default()
            ));
        }
        format!("({})", all.join(", "))
    }

    /// An earlier input if one has the type.
    fn default(&mut self, at: At, index: usize) -> String {
        let ty = at.call.inputs[index].ty.as_ref();
        let earlier = at.returned().filter(|_| ty.is_none() && at.call.returned() < Some(index));
        earlier.unwrap_or_else(|| self.sample(ty))
    }

    /// The checks, the calls that it holds, and a function's or a getter's `return`.
    fn body(&mut self, at: At) -> Vec<String> {
        let call = at.call;
        let mut lines = Vec::from_iter(call.has(Flag::Tailrec).then(|| tail_call(at)));
        lines.extend(call.has(Flag::Pauses).then(|| "pause()".into()));
        lines.extend(self.checks(at));
        let is_exact =
            matches!(call.view, View::Exact | View::Parameter(_, Bound::Carried, Mark::Plain));
        let body = Body {
            carried: at.returned().filter(|_| is_exact),
            is_suspend: call.has(Flag::Suspend),
            returns: call.view == View::Exact && !call.is_constructor(),
        };
        if call.has(Flag::HoldsTheRest) {
            lines.extend(self.calls(at.index + 1, &body));
        }
        if !call.is_constructor() && !lines.last().is_some_and(|it| it.starts_with("return ")) {
            lines.push(format!("return {}", at.returned().unwrap_or_else(|| self.sample(None))));
        }
        lines
    }

    /// Of every value that the caller will not see.
    fn checks(&mut self, at: At) -> Vec<String> {
        let call = at.call;
        let mut values = Vec::new();
        for (index, input) in call.inputs.iter().enumerate() {
            let is_seen = call.returned() == Some(index)
                && !call.has(Flag::ToUnit)
                && !call.has(Flag::HoldsTheRest);
            match input.role {
                Role::Vararg { count, .. } if !is_seen => {
                    values.push((at.input(index) + ".size", count.to_string()));
                    let last =
                        count.checked_sub(1).map(|last| format!("{}[{last}]", at.input(index)));
                    values.extend(last.map(|it| (it, self.sample(input.ty.as_ref()))));
                }
                role if is_seen || call.is_property() && role.is_parameter() => {}
                _ => values.push((at.input(index), self.sample(input.ty.as_ref()))),
            }
        }
        let reified = at.returned().filter(|_| call.view.owner() == Some(Owner::Reified));
        let carried = [
            call.has(Flag::Captures).then(|| at.name("captured")),
            (call.home == Home::ValueClass).then(|| at.name("held")),
            reified.map(|it| format!("{it} as Any? as {}", at.name("T"))),
        ];
        values.extend(carried.into_iter().flatten().map(|it| (it, self.sample(None))));
        values.iter().map(|(actual, expected)| format!("verify({actual}, {expected})")).collect()
    }

    fn property(&mut self, at: At, storage: Storage) -> String {
        let (head, ty) = (self.head(at, &self.view(at), false), self.ty(&self.model.seen(at.call)));
        let sample = self.sample(None);
        let setter = |more: &str| match at.call.find(Role::Plain) {
            Some(_) => format!("\n    set(value) {{ verify(value, {sample}){more} }}"),
            None => String::new(),
        };
        match storage {
            Storage::Computed => {
                let getter = braced(&self.body(at)).replace('\n', "\n    ");
                format!("{head}\n    get(){getter}{}", setter(""))
            }
            Storage::Field => format!("{head} = {sample}"),
            Storage::Accessors => {
                format!("{head} = {sample}\n    get() = field{}", setter("; field = value"))
            }
            Storage::Lateinit => head,
            Storage::ExplicitField => {
                format!("{head}\n    field: {} = {sample}", self.ty(&self.model.carried))
            }
            Storage::Lazy => format!("{head} by lazy<{ty}> {{ {sample} }}"),
            Storage::Delegate => format!("{head} by Keeper<{ty}>({sample})"),
            Storage::OtherProperty => {
                self.top_level.push(format!("var {}: {ty} = {sample}", at.name("backing")));
                format!("{head} by ::{}", at.name("backing"))
            }
        }
    }

    fn class(&mut self, at: At, making: Making) -> String {
        let (view, name) = (self.view(at), at.callee() + &self.type_parameters(at, false));
        let (parameters, mut body) = (self.parameters(at, &view, true), self.body(at));
        let overloads = if at.call.has(Flag::JvmOverloads) { "@JvmOverloads " } else { "" };
        let kind = match making {
            Making::Primary | Making::Secondary if at.call.home.has_instance() => "inner class",
            Making::Primary | Making::Secondary => "class",
            Making::DataCopy => "data class",
            Making::ValueClass => "@JvmInline value class",
            Making::Subclass | Making::ObjectExpression => "open class",
            Making::SealedSubclass => "sealed class",
            Making::EnumEntry => "enum class",
        };
        if making == Making::Secondary {
            let field = at.returned().unwrap_or_default();
            body.insert(0, format!("this.{field} = {field}"));
            let members = [
                format!("val {field}: {}", self.ty(&view)),
                format!("{overloads}constructor{parameters}{}", braced(&body)),
            ];
            return format!("{kind} {name}{}", braced(&members));
        }
        let entry =
            (making == Making::EnumEntry).then(|| format!("A{};", self.arguments(at, &Body::NONE)));
        let members = Vec::from_iter(
            entry.into_iter().chain((!body.is_empty()).then(|| format!("init{}", braced(&body)))),
        );
        let keyword =
            if overloads.is_empty() { String::new() } else { format!(" {overloads}constructor") };
        format!("{kind} {name}{keyword}{parameters}{}", braced(&members))
    }
}

/// Every other entry into the function calls it again, as its caller did.
fn tail_call(at: At) -> String {
    let mut is_named = false;
    let parameters = at.call.inputs.iter().enumerate().filter(|it| it.1.role.is_parameter());
    let arguments = parameters.filter_map(|(index, input)| {
        let name = at.input(index);
        // An override has no defaults of its own.
        is_named |= input.role.is_omitted() && at.call.supertype.is_none();
        match input.role {
            role if role.is_omitted() && at.call.supertype.is_none() => None,
            _ if is_named => Some(format!("{name} = {name}")),
            Role::Vararg { .. } => Some(format!("*{name}")),
            _ => Some(name),
        }
    });
    let own = (at.call.view.owner() == Some(Owner::Callee)).then(|| format!("<{}>", at.name("T")));
    format!(
        "if (again()) return {}{}({})",
        at.callee(),
        own.unwrap_or_default(),
        Vec::from_iter(arguments).join(", ")
    )
}
