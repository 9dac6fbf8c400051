//! Which parts of a program can act on one another.
//!
//! A part is a top-level declaration or a statement of `box`. Two are joined if one names what the
//! other declares. No value can pass between parts that no chain of names joins.

use super::source::{Source, child, children};
use crate::syntax::{Span, descendants};
use tree_sitter::Node;

/// The code that a hazard can have an effect on.
#[derive(Debug, Clone)]
pub struct Reach {
    parts: Vec<Span>,
    /// Some of it may write to standard output.
    pub prints: bool,
}

impl Reach {
    pub fn includes(&self, offset: usize) -> bool {
        self.parts.iter().any(|part| part.range().contains(&offset))
    }
}

struct Part<'a> {
    node: Node<'a>,
    is_in_box: bool,
    declared: Vec<&'a str>,
    named: Vec<&'a str>,
    /// Joined parts have the same.
    group: usize,
}

pub struct Parts<'a> {
    source: &'a Source<'a>,
    parts: Vec<Part<'a>>,
}

impl<'a> Parts<'a> {
    pub fn of(source: &'a Source<'a>) -> Self {
        let nodes = source.nodes(&["source_file"]).flat_map(children).flat_map(|node| {
            let statements = child(node, "function_body").and_then(|it| child(it, "statements"));
            match statements.filter(|_| source.name_of(node) == Some("box")) {
                Some(statements) => children(statements).map(|it| (it, true)).collect(),
                None if node.kind() == "import_list" => {
                    children(node).map(|it| (it, false)).collect()
                }
                None => vec![(node, false)],
            }
        });
        let code = nodes.filter(|(node, _)| node.is_named() && !node.kind().ends_with("_comment"));
        let parts = code.enumerate().map(|(group, (node, is_in_box))| Part {
            node,
            is_in_box,
            declared: declared_by(source, node),
            named: source.identifiers_in(node).map(|name| name_in(source, name)).collect(),
            group,
        });
        let mut this = Self { source, parts: parts.collect() };
        this.join();
        this
    }

    fn join(&mut self) {
        if self.source.is_misread() || self.parts.iter().any(|part| self.acts_unnamed(part)) {
            return self.parts.iter_mut().for_each(|part| part.group = 0);
        }
        for user in 0..self.parts.len() {
            for owner in 0..self.parts.len() {
                let (from, into) = (self.parts[user].group, self.parts[owner].group);
                if from != into && self.uses(user, owner) {
                    let joining = self.parts.iter_mut().filter(|part| part.group == from);
                    joining.for_each(|part| part.group = into);
                }
            }
        }
    }

    fn uses(&self, user_index: usize, owner_index: usize) -> bool {
        let (user, owner) = (&self.parts[user_index], &self.parts[owner_index]);
        // The grammar leaves an accessor beside its property.
        user_index == owner_index + 1 && ["getter", "setter"].contains(&user.node.kind())
            || (user.is_in_box || !owner.is_in_box)
                && owner.declared.iter().any(|name| user.named.contains(name))
    }

    /// An operator on library types, and a class's members once imported, are used without a name.
    fn acts_unnamed(&self, part: &Part) -> bool {
        let is_own = |name: &&str| {
            let mut classes = self.source.nodes(&["class_declaration", "object_declaration"]);
            classes.any(|class| self.source.name_of(class) == Some(name))
        };
        match part.node.kind() {
            "import_header" => {
                self.source.text(part.node).contains('*') && part.named.iter().any(is_own)
            }
            "function_declaration" if self.source.has_modifier(part.node, "operator") => {
                let receiver = child(part.node, "receiver_type").map(|it| self.source.text(it));
                !receiver.is_some_and(|ty| is_own(&ty.split(['<', '?']).next().unwrap_or(ty)))
            }
            _ => false,
        }
    }

    pub fn reach_of(&self, hazard: Span) -> Reach {
        let overlaps = |part: &&Part| {
            part.node.start_byte() < hazard.end && hazard.start < part.node.end_byte()
        };
        let groups: Vec<usize> = self.parts.iter().filter(overlaps).map(|it| it.group).collect();
        let reached = || self.parts.iter().filter(|part| groups.contains(&part.group));
        if groups.is_empty() || reached().count() == self.parts.len() {
            return Reach { parts: self.source.everywhere(), prints: true };
        }
        Reach {
            parts: reached().map(|part| part.node.into()).collect(),
            prints: reached().any(|part| self.source.text(part.node).contains("print")),
        }
    }
}

fn name_in<'a>(source: &Source<'a>, identifier: Node) -> &'a str {
    source.text(identifier).trim_matches('`')
}

fn declared_by<'a>(source: &Source<'a>, part: Node<'a>) -> Vec<&'a str> {
    let names: Vec<Node> = match part.kind() {
        "import_header" => source.identifiers_in(part).last().into_iter().collect(),
        "property_declaration" | "destructuring_declaration" => {
            let variables = children(part).filter(|it| it.kind().ends_with("variable_declaration"));
            variables.flat_map(descendants).filter(|it| it.kind() == "simple_identifier").collect()
        }
        kind if kind.ends_with("_declaration") || kind == "type_alias" => {
            let name = child(part, "simple_identifier").or_else(|| child(part, "type_identifier"));
            // With context-sensitive resolution an entry needs no qualifier.
            let entries = descendants(part).filter(|it| it.kind() == "enum_entry");
            name.into_iter()
                .chain(entries.filter_map(|it| child(it, "simple_identifier")))
                .collect()
        }
        _ => vec![],
    };
    names.into_iter().map(|name| name_in(source, name)).collect()
}

#[cfg(test)]
mod tests {
    use crate::portable::hazards;
    use crate::syntax::Program;

    /// Whether the program's call of `hashCode` can have an effect at the word `here`.
    fn reaches(text: &str) -> bool {
        let found = hazards(&Program::parse(text).unwrap(), None);
        let hazard = found.iter().find(|hazard| hazard.rule.name == "hash-code").unwrap();
        hazard.reach.includes(text.find("here").unwrap())
    }

    #[test]
    fn a_hazard_reaches_what_names_join_it_to() {
        let hash = "fun hash() = Any().hashCode()\n";
        for (code, is_joined) in [
            ("fun f() = here\nfun box() {\nhash()\nf()\n}", false),
            ("fun f(a: Int) = here\nfun box() {\nval a = hash()\nf(1)\n}", false),
            ("class K\noperator fun K.not() = 1\nfun box() {\nhash()\nhere\n}", false),
            ("fun f(n: Int) = here\nfun box() {\nval a = hash()\nf(a)\n}", true),
            ("var v = 0\nfun box() {\nv = hash()\nhere(\"$v\")\n}", true),
            ("fun box() {\nval (a, b) = 1 to hash()\nval c = b\nhere(c)\n}", true),
            ("val p: Int\n    get() = hash()\nfun box() {\nhere(p)\n}", true),
            ("operator fun String.not() = hash()\nfun box() {\nhere(!\"\")\n}", true),
        ] {
            assert_eq!(reaches(&format!("{hash}{code}")), is_joined, "{code}");
        }
    }
}
