//! A tree's declarations, names and tokens, gathered once.

use crate::syntax::{Language, Node, Program, Span, Token, TokenKind, Tree, lex};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Outline<'a> {
    pub program: &'a Program,
    pub tree: &'a Tree,
    /// Of every file, in any language.
    pub tokens: Vec<Token<'a>>,
    /// Those that are statements or members, and the imports, in text order.
    pub declarations: Vec<Node<'a>>,
    /// The top-level `box()`.
    pub entry: Option<Node<'a>>,
    /// The words of the files that are not Kotlin, and so have no tree.
    pub foreign_words: BTreeSet<&'a str>,
    identifiers: BTreeMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Outline<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let program = tree.program();
        let is_listed = |node: &Node| {
            let is_statement = ["FILE", "CLASS_BODY", "BLOCK"].iter().any(|it| node.is_in(it));
            node.is_declaration() && is_statement || node.kind() == "IMPORT_DIRECTIVE"
        };
        let mut by_name: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        for identifier in tree.files().flat_map(identifiers) {
            by_name.entry(identifier.text()).or_default().push(identifier);
        }
        let foreign = program.files().iter().filter(|file| file.language != Language::Kotlin);
        let foreign = foreign.flat_map(|file| lex(program.text(), file.span));
        Self {
            program,
            tree,
            tokens: tokens_of(program),
            declarations: tree.nodes().filter(is_listed).collect(),
            entry: entry(tree),
            foreign_words: foreign.filter_map(Token::word).collect(),
            identifiers: by_name,
        }
    }

    /// The indices of the tokens that start within `span`.
    pub fn within(&self, span: Span) -> Range<usize> {
        let first_from = |offset| self.tokens.partition_point(|token| token.start < offset);
        first_from(span.start)..first_from(span.end)
    }

    pub fn tokens_in(&self, span: Span) -> &[Token<'a>] {
        &self.tokens[self.within(span)]
    }

    /// The identifiers that spell `name`.
    pub fn mentions(&self, name: &str) -> &[Node<'a>] {
        self.identifiers.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.identifiers.contains_key(name) || self.foreign_words.contains(name)
    }

    /// Whether a string's text has this in it.
    pub fn has_text(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.kind == TokenKind::Text && token.text.contains(text))
    }

    pub fn declarations_named(&self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.declarations.iter().copied().filter(move |&declaration| name_of(declaration) == name)
    }

    /// The identifiers that bring in a name: of declarations, parameters and enum entries.
    pub fn binders(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        const BINDING: [&str; 4] =
            ["VALUE_PARAMETER", "TYPE_PARAMETER", "DESTRUCTURING_DECLARATION_ENTRY", "ENUM_ENTRY"];
        let binding =
            self.tree.nodes().filter(|it| it.is_declaration() || BINDING.contains(&it.kind()));
        let mut names = Vec::from_iter(binding.filter_map(name_node).filter(|it| it.text() != "_"));
        names.sort_by_key(|name| name.span());
        names.into_iter()
    }
}

pub fn tokens_of(program: &Program) -> Vec<Token<'_>> {
    program.files().iter().flat_map(|file| lex(program.text(), file.span)).collect()
}

pub fn identifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.descendants().filter(|inner| inner.kind() == "IDENTIFIER")
}

/// The name that a declaration or an import brings in.
pub fn name_node(declaration: Node<'_>) -> Option<Node<'_>> {
    match declaration.kind() {
        "IMPORT_DIRECTIVE" if declaration.token("*").is_some() => None,
        "IMPORT_DIRECTIVE" => identifiers(declaration).last(),
        _ => declaration.child("IDENTIFIER"),
    }
}

/// As it is written; empty if it has none.
pub fn name_of(declaration: Node<'_>) -> &str {
    name_node(declaration).map_or("", Node::text)
}

fn entry(tree: &Tree) -> Option<Node<'_>> {
    tree.files().flat_map(Node::children).find(|it| it.kind() == "FUN" && name_of(*it) == "box")
}

pub fn has_box(tree: &Tree) -> bool {
    entry(tree).is_some()
}

pub fn functions_named(tree: &Tree, names: &BTreeSet<&str>) -> Vec<Span> {
    let is_named = |node: &Node| node.name().is_some_and(|name| names.contains(name));
    tree.nodes().filter(|node| node.kind() == "FUN" && is_named(node)).map(Node::span).collect()
}
