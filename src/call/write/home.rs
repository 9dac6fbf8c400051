//! The class that a callee is declared in, its interface, and an instance of it.

use super::writer::{At, Writer};
use crate::call::model::*;
use crate::specimen::braced;
use crate::types::Type;

impl Writer<'_> {
    /// Declares the callee. The result is the caller's statements, which give its receiver a name.
    pub fn declare(&mut self, at: At) -> Vec<String> {
        let (call, name) = (at.call, at.name("H"));
        let mut statements = Vec::new();
        if call.has(Flag::Captures) {
            let (ty, sample) = (self.ty(&self.model.carried), self.sample(None));
            statements.push(format!("var {}: {ty} = {sample}", at.name("captured")));
        }
        let above = self.declare_interface(at).map(|it| format!(" : {it}")).unwrap_or_default();
        let member = self.callee(at);
        let body = braced(std::slice::from_ref(&member));
        let (parameters, arguments) =
            (self.type_parameters(at, true), self.type_arguments(at, true));
        let (declaration, instance) = match call.home {
            Home::TopLevel | Home::Local => (Some(member), None),
            Home::Class | Home::LocalClass => (
                Some(format!("class {name}{parameters}{above}{body}")),
                Some(format!("{name}{arguments}()")),
            ),
            Home::Object => (Some(format!("object {name}{above}{body}")), Some(name)),
            Home::Companion => (
                Some(format!(
                    "class {name}{}",
                    braced(&[format!("companion object{above}{body}")])
                )),
                Some(name),
            ),
            Home::Enum | Home::EnumEntry => {
                let members = if call.home == Home::Enum {
                    vec!["A;".into(), member]
                } else {
                    vec![format!("A{body}")]
                };
                (Some(format!("enum class {name}{above}{}", braced(&members))), Some(name + ".A"))
            }
            Home::Interface => {
                let class = at.name("K");
                let both = format!(
                    "interface {name}{parameters}{above}{body}\nclass {class} : {name}{arguments}"
                );
                (Some(both), Some(class + "()"))
            }
            Home::ValueClass => {
                let held =
                    if parameters.is_empty() { self.ty(&self.model.carried) } else { at.name("T") };
                let head = format!(
                    "@JvmInline value class {name}{parameters}(val {}: {held})",
                    at.name("held")
                );
                (
                    Some(head + &above + &body),
                    Some(format!("{name}{arguments}({})", self.sample(None))),
                )
            }
            Home::InnerClass => {
                let (outer, inner) =
                    (at.name("O"), braced(&[format!("inner class {name}{above}{body}")]));
                (
                    Some(format!("class {outer}{parameters}{inner}")),
                    Some(format!("{outer}{arguments}().{name}()")),
                )
            }
            Home::ObjectExpression => (None, Some(format!("object{above}{body}"))),
        };
        if call.home.is_local() { &mut statements } else { &mut self.top_level }
            .extend(declaration);
        if let Some(mut instance) = instance {
            let ty = self.receiver_type(at);
            if let Some(ty) = ty
                .as_ref()
                .filter(|_| call.supertype.is_some_and(|it| it.through == Through::Delegation))
            {
                statements.push(format!("val {}: {ty} = {instance}", at.name("delegate")));
                instance = format!("object : {ty} by {} {{}}", at.name("delegate"));
            }
            let mark = if call.access == Access::Safe { "?" } else { "" };
            let ty = ty.map(|it| format!(": {it}{mark}")).unwrap_or_default();
            statements.push(format!("val {}{ty} = {instance}", at.name("h")));
        }
        statements
    }

    /// What the caller takes the instance for; `None` if that has no name.
    pub fn receiver_type(&mut self, at: At) -> Option<String> {
        let (name, arguments) = (at.name("H"), self.type_arguments(at, true));
        match (at.call.supertype, at.call.home) {
            (Some(it), _) if it.through != Through::Home => Some(match it.is_generic {
                true => format!("{}<{}>", at.name("I"), self.ty(&self.model.carried)),
                false => at.name("I") + &arguments,
            }),
            (_, Home::TopLevel | Home::Local | Home::ObjectExpression) => None,
            (_, Home::Companion) => Some(name + ".Companion"),
            (_, Home::InnerClass) => Some(format!("{}{arguments}.{name}", at.name("O"))),
            _ => Some(name + &arguments),
        }
    }

    /// Returns the interface as the home names it.
    fn declare_interface(&mut self, at: At) -> Option<String> {
        let (name, parameter) = (at.name("I"), at.name("T"));
        let (parameters, view, argument) =
            match (at.call.supertype?.is_generic, at.call.view.owner()) {
                (true, _) => (
                    format!("<{parameter}>"),
                    Type::class(&parameter),
                    Some(self.ty(&self.model.carried)),
                ),
                (false, owner) => (
                    self.type_parameters(at, true),
                    self.view(at),
                    (owner == Some(Owner::Home)).then_some(parameter),
                ),
            };
        let member = self.head(at, &view, true);
        self.top_level.push(format!("interface {name}{parameters} {{ {member} }}"));
        Some(argument.map_or(name.clone(), |it| format!("{name}<{it}>")))
    }
}
