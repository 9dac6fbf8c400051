//! A hierarchy's shape: the words for what it has. Those that reduction cannot take away say what a
//! bug needs, which tells bugs apart and lets a campaign back off from one.

use super::bases;
use super::model::*;
use super::resolve::{Resolved, Site};
use crate::specimen;
use crate::types::Type;
use std::collections::BTreeSet;

pub type Words = BTreeSet<String>;

/// The words for a title. Those that most shapes have, or that another implies, come last.
pub fn most_telling(shape: &Words) -> Vec<&str> {
    const FIRST: [&str; 4] = ["member ", "Java ", " as argument", " as result"];
    const DULL: [&str; 7] = [
        "extends ",
        "generic ",
        "as type argument",
        "Unit as",
        "several ",
        "type-safe",
        "value class as",
    ];
    let mut words = Vec::from_iter(shape.iter().map(String::as_str));
    words.sort_by_key(|word| {
        let rank = FIRST.iter().position(|part| word.contains(part)).unwrap_or(FIRST.len());
        (DULL.iter().any(|part| word.contains(part)), rank)
    });
    words
}

/// The words that say how a bug comes about. The rest say where it shows: in which member of which
/// library type, with what value, and in whose body. Those differ between sightings of one bug.
pub fn mechanism(shape: &Words) -> Words {
    const SCENE: [&str; 10] = [
        "body in interface",
        "covariant result",
        "field",
        "generic input",
        "generic result",
        "library member declared apart",
        "property",
        "setter call",
        "specialising override",
        "var",
    ];
    const OVER_OBJECT: [&str; 3] = ["Result", "generic value class", "value class over Any"];
    // On the JVM such a getter returns nothing, which spoils its bridges in any hierarchy.
    const OF_A_VOID_GETTER: [&str; 3] = ["Unit as result", "generic input", "property"];
    if OF_A_VOID_GETTER.iter().all(|&word| shape.contains(word)) {
        return OF_A_VOID_GETTER.map(String::from).into();
    }
    let mut words = Words::new();
    for word in shape {
        words.extend(match word.split_once(" as ") {
            Some((ty, _)) if OVER_OBJECT.iter().any(|it| ty.ends_with(it)) => {
                Some("value class over Object".to_owned())
            }
            Some((ty, _)) => (ty == "value class").then(|| ty.into()),
            None if word.starts_with("extends java.") => Some("JDK supertype".into()),
            None if word.starts_with("extends ") || word.starts_with("member ") => None,
            None => (!SCENE.contains(&&**word)).then(|| word.clone()),
        });
    }
    // A value that is boxed wrongly is so in any kind of bridge.
    if words.contains("value class") {
        words.remove("type-safe member");
    }
    if words.contains("value class over Object") {
        words.remove("value class");
    }
    words
}

/// The classes and members that a shape speaks of.
struct Part<'a> {
    nodes: &'a BTreeSet<NodeId>,
    /// `None` for every member.
    name: Option<&'a str>,
}

impl Part<'_> {
    fn has(&self, member: &Member) -> bool {
        member.is_tested && self.name.is_none_or(|name| name == member.name)
    }
}

impl Resolved {
    pub fn shape(&self) -> Words {
        self.shape_of(&Part { nodes: &self.model.nodes.keys().copied().collect(), name: None })
    }

    /// A cause is the name of the `source` and some words. A large hierarchy has most words
    /// somewhere, but a bug needs them to meet in one member of one class.
    pub fn has_any_cause(&self, source: &str, causes: &[Words]) -> bool {
        let causes = Vec::from_iter(causes.iter().filter(|it| it.len() > 1 && it.contains(source)));
        !causes.is_empty()
            && self.member_shapes().any(|mut words| {
                words.insert(source.into());
                causes.iter().any(|cause| cause.is_subset(&words))
            })
    }

    /// A class without subclasses has all the words of its ancestors.
    fn member_shapes(&self) -> impl Iterator<Item = Words> {
        let leaves = self.model.own_nodes().filter(|it| self.model.subtypes(it.0).next().is_none());
        leaves.flat_map(move |(id, _)| {
            let tested = self.members_of(id).map(|it| self.member(it)).filter(|it| it.is_tested);
            let nodes = &self.ancestors[&id];
            tested.map(move |member| self.shape_of(&Part { nodes, name: Some(&member.name) }))
        })
    }

    fn shape_of(&self, part: &Part) -> Words {
        let mut words = Words::new();
        let mut add = |found: &[(bool, &str)]| {
            words.extend(found.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        };
        let model = &self.model;
        for (id, node) in model.own_nodes().filter(|it| part.nodes.contains(&it.0)) {
            add(&self.class_words(id, node));
            for member in self.members_of(id).filter(|&it| part.has(self.member(it))) {
                add(&self.inheritance_words((id, member)));
            }
        }
        let is_in_part =
            |it: &&Call| part.nodes.contains(&it.instance) && part.has(self.member(it.member));
        for &Call { style, is_write, .. } in model.calls.iter().filter(is_in_part) {
            add(&[
                (is_write, "setter call"),
                (style == Style::DefaultArgument, "omitted argument"),
                (matches!(style, Style::BoundReference | Style::UnboundReference), "reference"),
                (matches!(style, Style::Foreign | Style::ForeignNull), "foreign argument"),
                (style == Style::FromJava, "Java caller"),
            ]);
        }
        add(&[
            (model.own_nodes().any(|(id, _)| model.is_in_first_module(id)), "modules"),
            (model.has(Switch::FilePerClass), "files"),
            (model.has(Switch::SubtypesFirst), "subtypes first"),
            (model.has(Switch::DefaultsDisabled), "JVM defaults disabled"),
            (model.has(Switch::DefaultsWithoutCompatibility), "JVM defaults only"),
        ]);
        words.extend(self.type_words(part));
        words
    }

    fn class_words(&self, id: NodeId, node: &Node) -> Vec<(bool, &'static str)> {
        let (kind, above) = (&node.kind, &node.supertypes);
        let is_redundant =
            |&it: &NodeId| above.iter().any(|&other| other != it && self.is_subtype(other, it));
        let class = above.iter().position(|&it| !self.node(it).kind.is_interface());
        vec![
            (node.is_java(), if kind.is_interface() { "Java interface" } else { "Java class" }),
            (matches!(node.origin, Origin::Java { is_raw: true, .. }), "raw type"),
            (*kind == Kind::FunInterface, "fun interface"),
            (kind.is_sealed(), "sealed"),
            (*kind == Kind::Enum, "enum"),
            (*kind == Kind::Object && self.model.enum_of(id).is_none(), "object"),
            (*kind == Kind::Data, "data class"),
            (matches!(kind, Kind::Value(_)), "implementing value class"),
            (*kind == Kind::Inner, "inner class"),
            (*kind == Kind::Anonymous, "object expression"),
            (*kind == Kind::Lambda, "lambda"),
            (above.len() > 1, "several supertypes"),
            (above.iter().any(is_redundant), "redundant supertype"),
            (class.is_some_and(|at| at > 0), "interface before class"),
            (node.delegation.is_some(), "delegation"),
        ]
    }

    fn inheritance_words(&self, at @ (id, member): Site) -> Vec<(bool, &'static str)> {
        let node = self.node(id);
        let is_specialised_from = |site: Site| {
            let at = |ty, id| self.model.at(ty, self.node(id).stages);
            self.member(member).types().any(|ty| at(ty, id) != at(ty, site.0))
        };
        let Some(own) = node.declarations.get(&member) else {
            let is_met = self.sites(at).count() > 1;
            let is_implemented = self.implementation(at).is_some();
            return vec![
                (self.sites(at).any(is_specialised_from), "specialised without override"),
                (is_met && is_implemented, "implementation inherited for another supertype"),
                (is_met && !is_implemented, "abstract members meet"),
            ];
        };
        let above = || self.lineage(at).into_iter().filter(|site| site.0 != id);
        let is_override = self.is_override(at);
        let has_body = own.body != Body::Abstract;
        vec![
            (above().any(is_specialised_from), "specialising override"),
            (above().any(|site| self.declaration(site).width > own.width), "covariant result"),
            (is_override && !has_body, "abstract override"),
            (has_body && node.kind.is_interface(), "body in interface"),
            (node.is_java(), "Java member"),
            (matches!(own.body, Body::Super(_)), "super call"),
            (own.body == Body::Field, "field"),
            (own.is_var, "var"),
            (own.has_default, "default argument"),
            (own.is_final && is_override && node.kind.is_inheritable(), "final override"),
            (!is_override && self.member(member).has_library_name, "library member declared apart"),
        ]
    }

    fn type_words(&self, part: &Part) -> Vec<String> {
        let (model, mut words) = (&self.model, Vec::new());
        let mut add = |place: &str, ty: &Type| {
            words.extend(specimen::traits(ty).iter().map(|word| format!("{word} as {place}")));
        };
        let mut further = Vec::new();
        let nodes = || part.nodes.iter().map(|&id| self.node(id));
        for (index, slot) in model.slots.iter().enumerate() {
            if nodes().any(|node| node.stages[index] != Stage::Concrete) {
                add("type argument", &model.concrete(&slot_type(index)));
            }
            if nodes().any(|node| !node.is_library() && node.stages[index] == Stage::Middle) {
                let is_bound = matches!(slot.middle, Some(Middle::Bound(_)));
                further.push(if is_bound { "bound" } else { "specialised in steps" }.to_owned());
            }
        }
        for (id, member) in model.members.iter().filter(|(_, member)| part.has(member)) {
            let owners = || nodes().filter(|node| node.declarations.contains_key(id));
            let is_generic =
                |ty: &Type| owners().any(|node| model.at(ty, node.stages).mentions_parameters());
            member.inputs.iter().for_each(|input| add("argument", &model.concrete(&input.ty)));
            add("result", &model.concrete(&member.result));
            let overloads =
                model.members.values().filter(|it| it.is_tested && it.name == member.name);
            let found = [
                (member.is_property, "property"),
                (member.is_suspend, "suspend"),
                (member.has_input(Role::Receiver), "extension"),
                (member.has_input(Role::Context), "context parameter"),
                (member.has_input(Role::Vararg), "vararg"),
                (member.inputs.iter().any(|it| is_generic(&it.ty)), "generic input"),
                (is_generic(&member.result), "generic result"),
                (overloads.count() > 1, "overloads"),
                (
                    member.has_library_name && bases::element_slot(member).is_some(),
                    "type-safe member",
                ),
            ];
            further.extend(found.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
            further.extend(member.has_library_name.then(|| format!("member {}", member.name)));
        }
        for node in nodes() {
            let Origin::Library(ty) = &node.origin else { continue };
            further.push(format!(
                "extends {}",
                ty.class_id().map_or("function", |id| id.relative_name())
            ));
            further.extend((!node.kind.is_interface()).then(|| "library class".into()));
        }
        [words, further].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(words: &[&str]) -> Vec<String> {
        Vec::from_iter(mechanism(&words.iter().map(|&it| it.into()).collect()))
    }

    #[test]
    fn a_mechanism_leaves_out_where_a_bug_shows() {
        let in_a_map = ["extends Map", "member get", "type-safe member", "primitive as result"];
        let boxed = ["bound", "value class as argument", "Result as argument"];
        assert_eq!(of(&[&in_a_map[..], &boxed].concat()), ["bound", "value class over Object"]);
        assert_eq!(of(&["bound", "value class as result", "var"]), ["bound", "value class"]);
        assert_eq!(of(&in_a_map), ["type-safe member"]);
        let getter = ["Unit as result", "generic input", "property"];
        assert_eq!(of(&[&getter[..], &["extension", "several supertypes"]].concat()), getter);
    }
}
