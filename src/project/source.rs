//! One file as a slice sees it: its imports, its declarations and the names that each uses.

use super::junit;
use crate::syntax::{Node, Span, Tree, dotted_name, tokenize};
use std::collections::BTreeSet;

/// These only make the compiler complain, or need a flag that names the project's own packages,
/// which a batch renames.
const DROPPED_ANNOTATIONS: [&str; 5] = [
    "RequiresOptIn",
    "SubclassOptInRequired",
    "IgnorableReturnValue",
    "MustUseReturnValue",
    "MustUseReturnValues",
];

#[derive(Debug, Default)]
pub struct Source {
    pub text: String,
    pub is_java: bool,
    pub package: Vec<String>,
    pub imports: Vec<Import>,
    /// At the top level or in a named class, in text order.
    pub declarations: Vec<Declaration>,
    /// Of the file's annotations.
    pub uses: Uses,
    /// What no seed has.
    pub dropped: Vec<Span>,
}

#[derive(Debug)]
pub struct Import {
    pub span: Span,
    pub path: Vec<String>,
    /// The name that it brings in; `None` for a star.
    pub name: Option<String>,
}

#[derive(Debug, Default)]
pub struct Uses {
    /// Also those that an operator or a loop stands for.
    pub names: BTreeSet<String>,
    /// Names with dots, which may start with a package.
    pub paths: BTreeSet<Vec<String>>,
}

#[derive(Debug, Default)]
pub struct Declaration {
    pub name: String,
    pub span: Span,
    pub parent: Option<usize>,
    /// Without those of its members.
    pub uses: Uses,
    pub supertypes: Vec<String>,
    pub parameters: usize,
    pub is_private: bool,
    pub is_override: bool,
    pub is_operator: bool,
    pub is_expect: bool,
    pub is_actual: bool,
    /// A function that only runs where a call resolves to it.
    pub is_final_function: bool,
    /// A member that its class needs even if nothing names it.
    pub is_essential: bool,
}

impl Source {
    /// `tree` is of one file.
    pub fn of_kotlin(tree: &Tree) -> Self {
        let mut source = Self { text: tree.program().text().into(), ..Self::default() };
        for file in tree.files() {
            source.declare(file, None);
        }
        let words = |node: Node| {
            let names = node.descendants().filter(|it| it.kind() == "REFERENCE_EXPRESSION");
            Vec::from_iter(names.map(|it| it.word().to_owned()))
        };
        let mut passed = Vec::new();
        for node in tree.nodes() {
            match node.kind() {
                "PACKAGE_DIRECTIVE" => source.package = words(node),
                "IMPORT_DIRECTIVE" => source.import(node, words(node)),
                "ANNOTATION_ENTRY" if is_dropped(node) => source.dropped.push(node.span()),
                _ if passed.last().is_some_and(|it: &Span| it.contains(node.span())) => continue,
                _ => {
                    let names = names_used(node).into_iter().map(String::from);
                    source.uses_at(node.span().start).names.extend(names);
                    continue;
                }
            }
            passed.push(node.span());
        }
        let tokens = tokenize(tree.program().text());
        for (index, token) in tokens.iter().enumerate().skip(1) {
            let path =
                if tokens[index - 1].is(".") { continue } else { dotted_name(&tokens[index..]) };
            if path.len() > 1 && !passed.iter().any(|it| it.contains(token.span())) {
                source
                    .uses_at(token.start)
                    .paths
                    .insert(path.into_iter().map(Into::into).collect());
            }
        }
        source
    }

    /// A Java file is taken whole, and may use any declaration that it spells.
    pub fn of_java(class: &str, text: String) -> Self {
        let tokens = tokenize(&text);
        let after_keyword =
            tokens.iter().position(|it| it.is("package")).map(|at| &tokens[at + 1..]);
        let package = dotted_name(after_keyword.unwrap_or_default());
        let mut uses = Uses::default();
        for word in tokens.iter().filter_map(|token| token.word()) {
            let mut property = word.trim_start_matches("get").trim_start_matches("set").chars();
            let first = property.next().into_iter().flat_map(char::to_lowercase);
            uses.names.extend([word.into(), first.chain(property).collect()]);
        }
        let span = Span::new(0, text.len());
        Self {
            package: package.into_iter().map(Into::into).collect(),
            declarations: vec![Declaration {
                name: class.into(),
                span,
                uses,
                ..Default::default()
            }],
            is_java: true,
            text,
            ..Self::default()
        }
    }

    /// The innermost one.
    pub fn declaration_at(&self, offset: usize) -> Option<usize> {
        let all = &self.declarations;
        let last = all.partition_point(|it| it.span.start <= offset).checked_sub(1);
        std::iter::successors(last, |&index| all[index].parent)
            .find(|&it| offset < all[it].span.end)
    }

    fn uses_at(&mut self, offset: usize) -> &mut Uses {
        match self.declaration_at(offset) {
            Some(index) => &mut self.declarations[index].uses,
            None => &mut self.uses,
        }
    }

    fn import(&mut self, node: Node, path: Vec<String>) {
        // Only the JVM needs this annotation, and has it without an import.
        if path == ["kotlin", "jvm", "JvmInline"] {
            return self.dropped.push(node.span());
        }
        let alias = node.child("IMPORT_ALIAS").and_then(Node::name).map(String::from);
        let name = alias.or(path.last().cloned()).filter(|_| node.token("*").is_none());
        self.imports.push(Import { span: node.span(), path, name });
    }

    fn declare(&mut self, body: Node, parent: Option<usize>) {
        for node in body.children().filter(|it| it.is_declaration()) {
            let class = body.parent();
            let has = |word| node.has_modifier(word);
            let is_in_interface = class.is_some_and(|it| it.token("interface").is_some());
            let is_expect =
                has("expect") || parent.is_some_and(|it| self.declarations[it].is_expect);
            let is_open = is_in_interface && !has("private") || has("open") || has("abstract");
            let is_final = !(is_open || is_expect || has("override") || has("actual"));
            let name = node.name().unwrap_or("Companion");
            let supertypes = node.items("SUPER_TYPE_LIST").filter_map(|it| {
                let ty = it.descendants().find(|part| part.kind() == "USER_TYPE")?;
                Some(ty.child("REFERENCE_EXPRESSION")?.word().to_owned())
            });
            let is_functional = is_open && class.is_some_and(|it| it.has_modifier("fun"));
            self.declarations.push(Declaration {
                name: name.into(),
                span: node.span(),
                parent,
                // It needs its overrides, its base, or its other half.
                uses: Uses {
                    names: (!is_final).then(|| name.into()).into_iter().collect(),
                    ..Uses::default()
                },
                supertypes: supertypes.collect(),
                parameters: node.parameters().len(),
                is_private: has("private"),
                is_override: has("override"),
                is_operator: has("operator"),
                is_expect,
                is_actual: has("actual"),
                is_final_function: is_final && node.kind() == "FUN",
                is_essential: is_expect
                    || is_functional
                    || has("actual")
                    || has("companion")
                    || may_have_effects(node)
                    || annotations(node).any(junit::is_for_runner),
            });
            if let Some(members) = node.child("CLASS_BODY") {
                self.declare(members, Some(self.declarations.len() - 1));
            }
        }
    }
}

/// Whether initialising a property calls anything.
fn may_have_effects(node: Node) -> bool {
    let calls = |value: Node| value.descendants().any(|it| it.kind() == "CALL_EXPRESSION");
    node.kind() == "PROPERTY"
        && (node.child("PROPERTY_DELEGATE").is_some() || node.value().is_some_and(calls))
}

fn annotation_name(entry: Node<'_>) -> Option<&str> {
    entry.child("CONSTRUCTOR_CALLEE")?.text().rsplit('.').next()
}

fn annotations(declaration: Node<'_>) -> impl Iterator<Item = &str> {
    declaration.items("MODIFIER_LIST").filter_map(annotation_name)
}

fn is_dropped(entry: Node) -> bool {
    let is_on_test =
        || entry.ancestors().nth(1).is_some_and(|it| annotations(it).any(junit::is_for_runner));
    annotation_name(entry)
        .is_some_and(|name| DROPPED_ANNOTATIONS.contains(&name) || name == "JsName" && is_on_test())
}

/// The names that this node itself may refer to.
fn names_used(node: Node<'_>) -> Vec<&str> {
    const COMPONENTS: [&str; 10] = [
        "component1",
        "component2",
        "component3",
        "component4",
        "component5",
        "component6",
        "component7",
        "component8",
        "component9",
        "component10",
    ];
    match node.kind() {
        "REFERENCE_EXPRESSION" => vec![node.word()],
        "OPERATION_REFERENCE" => match node.word() {
            "+" => vec!["plus", "unaryPlus"],
            "-" => vec!["minus", "unaryMinus"],
            "*" => vec!["times"],
            "/" => vec!["div"],
            "%" => vec!["rem"],
            "+=" => vec!["plus", "plusAssign"],
            "-=" => vec!["minus", "minusAssign"],
            "*=" => vec!["times", "timesAssign"],
            "/=" => vec!["div", "divAssign"],
            "%=" => vec!["rem", "remAssign"],
            "++" => vec!["inc"],
            "--" => vec!["dec"],
            "!" => vec!["not"],
            ".." => vec!["rangeTo"],
            "..<" => vec!["rangeUntil"],
            "in" | "!in" => vec!["contains"],
            "<" | ">" | "<=" | ">=" => vec!["compareTo"],
            infix => vec![infix],
        },
        "CALL_EXPRESSION" => vec!["invoke"],
        "ARRAY_ACCESS_EXPRESSION" => vec!["get", "set"],
        "COLLECTION_LITERAL_EXPRESSION" => vec!["of"],
        "FOR" => vec!["iterator", "hasNext", "next"],
        "PROPERTY_DELEGATE" => vec!["provideDelegate", "getValue", "setValue"],
        "DESTRUCTURING_DECLARATION" => {
            COMPONENTS.into_iter().take(node.children().count()).collect()
        }
        _ if node.has_modifier("override") => node.name().into_iter().collect(),
        _ => vec![],
    }
}
