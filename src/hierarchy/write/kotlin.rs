//! A node as a Kotlin class.

use super::writer::{Writer, angled};
use crate::hierarchy::model::*;
use crate::hierarchy::resolve::Site;
use crate::specimen::braced;

impl Writer<'_> {
    pub fn kotlin_class(&mut self, id: NodeId) -> String {
        let (node, name) = (self.resolved.node(id), self.name(id));
        let (parameters, supertypes) = (self.type_parameters(node), self.supertypes(node));
        let mut members = self.members(id);
        let keyword = match &node.kind {
            Kind::Interface => "interface",
            Kind::FunInterface => "fun interface",
            Kind::SealedInterface => "sealed interface",
            Kind::Abstract => "abstract class",
            Kind::Sealed => "sealed class",
            Kind::Open => "open class",
            Kind::Final => "class",
            Kind::Object => "object",
            Kind::Data => "data class",
            Kind::Value(_) => "@JvmInline value class",
            Kind::Enum => {
                for entry in self.model.subtypes(id) {
                    let body = body(&self.members(entry));
                    members.insert(0, format!("{}{body};", self.name(entry)));
                }
                "enum class"
            }
            Kind::Inner => {
                let inner = format!("inner class {name}{supertypes}{}", body(&members));
                return format!("class Outer{name}{parameters}{}", braced(&[inner]));
            }
            Kind::Anonymous if members.is_empty() => return format!("object{supertypes} {{}}"),
            Kind::Anonymous => return format!("object{supertypes}{}", braced(&members)),
            Kind::Lambda => return self.lambda(id),
        };
        let constructor = match &node.kind {
            Kind::Data => "(val x: Int)".into(),
            Kind::Value(underlying) => format!("(val x: {})", self.named(underlying)),
            _ => String::new(),
        };
        format!("{keyword} {name}{parameters}{constructor}{supertypes}{}", body(&members))
    }

    fn type_parameters(&mut self, node: &Node) -> String {
        let generic = (0..SLOTS).filter(|&slot| node.stages[slot] != Stage::Concrete);
        let parameter = |slot| match self.model.bound(node, slot) {
            Some(bound) => format!("{} : {}", slot_type(slot), self.named(bound)),
            None => slot_type(slot).to_string(),
        };
        angled(generic.map(parameter).collect())
    }

    fn supertypes(&mut self, node: &Node) -> String {
        let mut all = Vec::new();
        for &id in &node.supertypes {
            let (above, reference) = (self.resolved.node(id), self.reference(id, node.stages));
            let delegation = node.delegation.filter(|it| it.interface == id);
            all.push(match (delegation.map(|it| it.target), &above.origin) {
                (Some(Some(target)), _) => {
                    format!("{reference} by {}", self.instance(target, node.stages))
                }
                (Some(None), Origin::Library(ty)) => match self.sample_at(ty, node.stages) {
                    cast if cast.contains(" as ") => format!("{reference} by ({cast})"),
                    sample => format!("{reference} by {sample}"),
                },
                _ if above.kind.is_interface() => reference,
                _ => reference + "()",
            });
        }
        if all.is_empty() { String::new() } else { format!(" : {}", all.join(", ")) }
    }

    fn members(&mut self, id: NodeId) -> Vec<String> {
        let declarations = self.resolved.node(id).declarations.iter();
        let written =
            declarations.filter(|(_, it)| !matches!(it.body, Body::Delegated | Body::Library));
        written.map(|(&member, _)| self.member((id, member))).collect()
    }

    fn member(&mut self, site @ (id, _): Site) -> String {
        let (member, own) = (self.resolved.member(site.1), self.resolved.declaration(site));
        let stages = self.resolved.node(id).stages;
        let (mut context, mut receiver, mut parameters) = (String::new(), String::new(), vec![]);
        for (index, Input { role, name, ty }) in member.inputs.iter().enumerate() {
            let written = self.ty(ty, stages);
            match role {
                Role::Context => context = format!("context({name}: {written}) "),
                Role::Receiver if written.contains("->") => receiver = format!("({written})."),
                Role::Receiver => receiver = format!("{written}."),
                Role::Vararg => parameters.push(format!("vararg {name}: {written}")),
                Role::Parameter if own.has_default && index + 1 == member.inputs.len() => {
                    parameters.push(format!("{name}: {written} = {}", self.sample_at(ty, stages)))
                }
                Role::Parameter => parameters.push(format!("{name}: {written}")),
            }
        }
        let (start, name) = (context + &self.modifiers(site), &member.name);
        let result = self.ty(&member.result_at(own.width), stages);
        if !member.is_property {
            let suspend = if member.is_suspend { "suspend " } else { "" };
            let head = format!("{start}{suspend}fun {receiver}{name}({})", parameters.join(", "));
            return match own.body {
                Body::Abstract if result == "Unit" => head,
                Body::Abstract => format!("{head}: {result}"),
                _ if result == "Unit" && member.is_tested => head + &self.effects(site, false),
                _ => format!("{head}: {result}{}", self.function_body(site)),
            };
        }
        let keyword = if own.is_var { "var" } else { "val" };
        let head = format!("{start}{keyword} {receiver}{name}: {result}");
        match own.body {
            Body::Abstract => head,
            Body::Field => format!("{head} = {}", self.sample_at(&member.result, stages)),
            _ if own.is_var => {
                let (getter, setter) = (self.function_body(site), self.effects(site, true));
                format!("{head}\n    get(){getter}\n    set(value){setter}")
            }
            _ => format!("{head} get(){}", self.function_body(site)),
        }
    }

    fn modifiers(&self, site: Site) -> String {
        let (kind, own) = (&self.resolved.node(site.0).kind, self.resolved.declaration(site));
        let (is_override, is_overridden) =
            (self.resolved.is_override(site), self.resolved.is_overridden(site));
        let modality = match own.body {
            _ if kind.is_interface() || !kind.is_inheritable() => "",
            Body::Abstract => "abstract ",
            _ if is_overridden && !is_override => "open ",
            _ if own.is_final && is_override && !is_overridden => "final ",
            _ => "",
        };
        format!("{modality}{}", if is_override { "override " } else { "" })
    }

    /// A block that returns nothing: a setter, or a function whose result is `Unit`.
    fn effects(&mut self, site: Site, is_setter: bool) -> String {
        let mut statements = self.logging(site, is_setter);
        statements.extend(self.super_call(site, is_setter));
        if statements.is_empty() {
            " {}".into()
        } else {
            format!(" {{ {} }}", statements.join("; "))
        }
    }

    fn function_body(&mut self, site: Site) -> String {
        match self.statements_and_result(site) {
            (statements, result) if statements.is_empty() => format!(" = {result}"),
            (statements, result) => format!(" {{ {}; return {result} }}", statements.join("; ")),
        }
    }

    fn lambda(&mut self, id: NodeId) -> String {
        let node = self.resolved.node(id);
        let interface = self.reference(node.supertypes[0], CONCRETE);
        let Some(&member) = node.declarations.keys().next() else { return interface };
        let inputs = self.resolved.member(member).inputs.iter();
        let names =
            Vec::from_iter(inputs.filter(|it| it.role == Role::Parameter).map(|it| &*it.name));
        let arrow = if names.is_empty() { String::new() } else { names.join(", ") + " -> " };
        let (mut statements, result) = self.statements_and_result((id, member));
        statements.push(result);
        format!("{interface} {{ {arrow}{} }}", statements.join("; "))
    }

    fn statements_and_result(&mut self, site @ (id, _): Site) -> (Vec<String>, String) {
        let (member, own) = (self.resolved.member(site.1), self.resolved.declaration(site));
        if !member.is_tested {
            return (vec![], "TODO()".into());
        }
        let mut statements = self.logging(site, false);
        // Java's result may have taken the nullability of another supertype's.
        match (self.super_call(site, false), own.body) {
            (Some(call), Body::Super(above))
                if self.resolved.width((above, site.1)) == own.width && !self.model.has_java() =>
            {
                return (statements, call);
            }
            (call, _) => statements.extend(call),
        }
        let stages = self.resolved.node(id).stages;
        let echo =
            member.inputs.iter().find(|it| it.ty == member.result && it.role != Role::Vararg);
        (
            statements,
            echo.map_or_else(|| self.sample_at(&member.result, stages), |it| it.name.clone()),
        )
    }

    fn logging(&mut self, site: Site, is_setter: bool) -> Vec<String> {
        let mut statements = Vec::new();
        if self.resolved.member(site.1).is_suspend && self.model.has(Switch::ReallySuspends) {
            self.uses_pause = true;
            statements.push("pause()".into());
        }
        statements.extend(self.logged(site, is_setter).iter().map(|it| format!("log.add({it})")));
        statements
    }

    /// The expressions that a body logs, in Kotlin or in Java.
    pub fn logged(&mut self, (id, member): Site, is_setter: bool) -> Vec<String> {
        let mut all = Vec::new();
        all.extend(self.model.has(Switch::LogsClasses).then(|| format!("\"{}\"", self.name(id))));
        if self.model.has(Switch::LogsArguments) {
            all.extend(self.resolved.member(member).inputs.iter().map(|input| match input.role {
                Role::Vararg => format!("{}[0]", input.name),
                _ => input.name.clone(),
            }));
            all.extend(is_setter.then(|| "value".into()));
        }
        self.uses_log |= !all.is_empty();
        all
    }

    fn super_call(&mut self, site @ (id, _): Site, is_setter: bool) -> Option<String> {
        let Body::Super(above) = self.resolved.declaration(site).body else { return None };
        let member = self.resolved.member(site.1);
        let qualifier = match self.resolved.node(id).supertypes.len() {
            1 => String::new(),
            _ => format!("<{}>", self.name(above)),
        };
        let arguments = member.inputs.iter().map(|input| match input.role {
            Role::Vararg => format!("*{}", input.name),
            _ => input.name.clone(),
        });
        let callee = format!("super{qualifier}.{}", member.name);
        match member.is_property {
            true if is_setter => self.resolved.is_var((above, site.1)).then(|| callee + " = value"),
            true => Some(callee),
            false => Some(format!("{callee}({})", Vec::from_iter(arguments).join(", "))),
        }
    }
}

fn body(members: &[String]) -> String {
    if members.is_empty() { String::new() } else { braced(members) }
}
