//! A node as a Java class, and Java's calls of Kotlin.

use super::writer::{Writer, angled};
use crate::hierarchy::bases;
use crate::hierarchy::model::*;
use crate::hierarchy::resolve::{Site, unboxed_positions};
use crate::specimen;
use crate::specimen::braced;
use crate::types::Type;

impl Writer<'_> {
    pub fn java_class(&mut self, id: NodeId) -> String {
        let node = self.resolved.node(id);
        let keyword = match node.kind {
            Kind::Interface => "interface",
            Kind::Abstract => "abstract class",
            Kind::Final => "final class",
            _ => "class",
        };
        let generic = (0..SLOTS).filter(|&slot| node.stages[slot] != Stage::Concrete);
        let parameter = |slot| match self.model.bound(node, slot).and_then(Type::builtin_name) {
            Some(bound) if bound != "Any" => format!("{} extends {bound}", slot_type(slot)),
            _ => slot_type(slot).to_string(),
        };
        let parameters = angled(generic.map(parameter).collect());
        let mut text = format!("public {keyword} {}{parameters}", self.name(id));
        let is_raw = matches!(node.origin, Origin::Java { is_raw: true, .. });
        let is_extended =
            |id: &&NodeId| self.resolved.node(**id).kind.is_interface() == node.kind.is_interface();
        let (extended, implemented): (Vec<_>, Vec<_>) =
            node.supertypes.iter().partition(is_extended);
        for (word, ids) in [("extends", extended), ("implements", implemented)] {
            let names =
                Vec::from_iter(ids.iter().map(|&&it| self.java_reference(it, node.stages, is_raw)));
            text.extend((!names.is_empty()).then(|| format!(" {word} {}", names.join(", "))));
        }
        let mut methods = Vec::new();
        for (&member, own) in &node.declarations {
            methods.push(self.java_method((id, member), false));
            methods.extend(own.is_var.then(|| self.java_method((id, member), true)));
        }
        text + &braced(&methods)
    }

    fn java_reference(&mut self, id: NodeId, stages: Stages, is_raw: bool) -> String {
        let node = self.resolved.node(id);
        let (name, arguments) = match &node.origin {
            Origin::Library(ty) => {
                let arguments = self.model.at(ty, stages).parts().into_iter().cloned().collect();
                (bases::java_name(ty).unwrap_or_default().into(), arguments)
            }
            _ => (self.name(id), self.model.arguments(node, stages)),
        };
        let arguments = arguments.iter().filter(|_| !is_raw).map(|it| self.java_type(it, false));
        name + &angled(arguments.collect())
    }

    fn java_type(&mut self, ty: &Type, is_unboxed: bool) -> String {
        let plain = self.named(&ty.non_null());
        let mut parts =
            Vec::from_iter(plain.parts().into_iter().map(|it| self.java_type(it, false)));
        match plain.builtin_name() {
            Some("Unit") if is_unboxed => "void".into(),
            Some(name) if is_unboxed => name.to_lowercase(),
            Some("Int") => "Integer".into(),
            Some("Char") => "Character".into(),
            Some("Any") => "Object".into(),
            Some("IntArray") => "int[]".into(),
            Some(name) if plain.is_unit() || plain.is_unsigned() => format!("kotlin.{name}"),
            _ if plain.is_class(specimen::ARRAY) => parts.pop().unwrap_or_default() + "[]",
            _ if parts.is_empty() => plain.to_string(),
            _ => format!("G{}", angled(parts)),
        }
    }

    /// The result's type, the name, and each parameter's type and name.
    fn java_signature(&mut self, site: Site, stages: Stages, is_setter: bool) -> JavaSignature {
        let (member, width) = (self.resolved.member(site.1), self.resolved.declaration(site).width);
        let result = member.result_at(width);
        let types = member.inputs.iter().map(|input| &input.ty).chain([&result]);
        let types = types.zip(unboxed_positions(self.resolved, site));
        let mut types =
            Vec::from_iter(types.map(|(ty, it)| self.java_type(&self.model.at(ty, stages), it)));
        let result = types.pop().unwrap_or_default();
        let names = member.inputs.iter().map(|input| input.name.clone());
        let accessor = |prefix: &str| format!("{prefix}{}", member.name.to_uppercase());
        match member.is_property {
            true if is_setter => ("void".into(), accessor("set"), vec![(result, "value".into())]),
            true => (result, accessor("get"), vec![]),
            false => (result, member.name.clone(), types.into_iter().zip(names).collect()),
        }
    }

    fn java_method(&mut self, site @ (id, _): Site, is_setter: bool) -> String {
        let (node, own) = (self.resolved.node(id), self.resolved.declaration(site));
        let (result, name, parameters) = self.java_signature(site, node.stages, is_setter);
        let (declared, passed) = lists(&parameters);
        let modifiers = match (node.kind.is_interface(), own.body) {
            (true, Body::Abstract) => "",
            (true, _) => "default ",
            (false, Body::Abstract) => "public abstract ",
            _ if own.is_final && !self.resolved.is_overridden(site) => "public final ",
            _ => "public ",
        };
        let head = format!("{modifiers}{result} {name}({declared})");
        if own.body == Body::Abstract {
            return head + ";";
        }
        let (facade, member) = (self.facade(), self.resolved.member(site.1));
        let logged = self.logged(site, is_setter);
        let mut statements =
            Vec::from_iter(logged.iter().map(|it| format!("{facade}.getLog().add({it});")));
        if matches!(own.body, Body::Super(above) if !is_setter || self.resolved.is_var((above, site.1)))
        {
            statements.push(format!("super.{name}({passed});"));
        }
        if result != "void" {
            let echo = member.inputs.iter().find(|input| input.ty == member.result);
            let value = echo.map(|input| input.name.clone()).unwrap_or_else(|| {
                // Java cannot make a value class's instance.
                let sample = self.sample(&self.model.concrete(&member.result));
                let name = self.samples.share("answer", "Any?".into(), sample);
                format!("({result}) {facade}.getA{}()", &name[1..])
            });
            statements.push(format!("return {value};"));
        }
        format!("{head} {{ {} }}", statements.join(" ")).replace("{  }", "{}")
    }

    /// The name of a static Java method that takes the receiver and the arguments of a call.
    pub fn java_caller(&mut self, Call { view, member, is_write, .. }: Call) -> String {
        let sites = self.resolved.sites((view, member));
        let narrowest = sites.min_by_key(|&site| self.resolved.declaration(site).width);
        let site = narrowest.unwrap_or((view, member));
        let (result, name, mut parameters) = self.java_signature(site, CONCRETE, is_write);
        let (_, passed) = lists(&parameters);
        parameters.insert(0, (self.java_reference(view, CONCRETE, false), "self".into()));
        let (own_name, declared) = (format!("{name}Of{}", self.name(view)), lists(&parameters).0);
        let (result, returning) =
            if result == "void" { ("void", "") } else { ("Object", "return ") };
        let method = format!(
            "public static {result} {own_name}({declared}) {{ {returning}self.{name}({passed}); }}"
        );
        if !self.java_callers.contains(&method) {
            self.java_callers.push(method);
        }
        format!("Caller.{own_name}")
    }
}

type JavaSignature = (String, String, Vec<(String, String)>);

/// Parameters as a method declares them, and as it passes them on.
fn lists(parameters: &[(String, String)]) -> (String, String) {
    let declared = parameters.iter().map(|(ty, name)| format!("{ty} {name}"));
    let passed = parameters.iter().map(|(_, name)| name.as_str());
    (Vec::from_iter(declared).join(", "), Vec::from_iter(passed).join(", "))
}
