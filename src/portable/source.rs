//! A program as the rules look at it: syntax always, types where a compiler gave them.

use super::names::{Patterns, matches};
use crate::skeleton::{Skeleton, Target};
use crate::syntax::{Program, Span, SyntaxTree, descendants, is_misread};
use crate::types::Type;
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

pub struct Source<'a> {
    pub program: &'a Program,
    pub skeleton: Option<&'a Skeleton>,
    nodes: Vec<Node<'a>>,
    words: BTreeSet<&'a str>,
    types: BTreeMap<Span, &'a Type>,
}

const IDENTIFIERS: &[&str] = &["simple_identifier", "type_identifier", "interpolated_identifier"];

impl<'a> Source<'a> {
    pub fn new(
        program: &'a Program,
        skeleton: Option<&'a Skeleton>,
        trees: &'a [SyntaxTree],
    ) -> Self {
        let nodes: Vec<Node> = trees.iter().flat_map(|tree| descendants(tree.root())).collect();
        let identifiers = nodes.iter().filter(|node| IDENTIFIERS.contains(&node.kind()));
        let words = identifiers.map(|&node| program.slice(node.into())).collect();
        let holes = skeleton.iter().flat_map(|skeleton| &skeleton.holes);
        let types = holes.map(|hole| (hole.span, &hole.ty)).collect();
        Self { program, skeleton, nodes, words, types }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.program.slice(node.into())
    }

    pub fn nodes(&self, kinds: &'static [&str]) -> impl Iterator<Item = Node<'a>> + '_ {
        self.nodes.iter().copied().filter(|node| kinds.contains(&node.kind()))
    }

    /// The hazard of a rule that has no place of its own.
    pub fn everywhere(&self) -> Vec<Span> {
        vec![Span::new(0, self.program.text().len())]
    }

    pub fn is_misread(&self) -> bool {
        self.nodes.iter().any(|&node| is_misread(self.program, node))
    }

    /// Everywhere, if the grammar could not read all of a program that has one of these words.
    pub fn unread(&self, words: &[&str]) -> Vec<Span> {
        let is_unread =
            self.is_misread() && words.iter().any(|word| self.program.text().contains(word));
        if is_unread { self.everywhere() } else { vec![] }
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(word))
    }

    /// Each identifier that is one of `words`.
    pub fn words(&self, words: &[&str]) -> Vec<Span> {
        let found = self.nodes(IDENTIFIERS).filter(|&node| words.contains(&self.text(node)));
        found.map(Span::from).collect()
    }

    pub fn identifiers_in(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        descendants(node).filter(|inner| IDENTIFIERS.contains(&inner.kind()))
    }

    /// Each use of a library declaration that matches.
    pub fn uses(&self, patterns: Patterns) -> Vec<Span> {
        let Some(skeleton) = self.skeleton else {
            let last_part = |pattern: &&'static str| {
                pattern.trim_end_matches(".*").rsplit('.').next().unwrap_or_default()
            };
            return self.words(&patterns.iter().map(last_part).collect::<Vec<_>>());
        };
        let is_match = |target: &Target| match target {
            Target::Library(name) => matches(patterns, name),
            _ => false,
        };
        let references = skeleton.references.iter();
        references.filter(|found| is_match(&found.target)).map(|found| found.span).collect()
    }

    pub fn type_of(&self, mut node: Node) -> Option<&'a Type> {
        while node.kind() == "parenthesized_expression" {
            node = node.named_child(0)?;
        }
        self.types.get(&node.into()).copied()
    }

    /// Whether a value of one of these built-in types, or an array of them, occurs anywhere.
    pub fn has_values_of(&self, names: &[&str]) -> bool {
        let is_named =
            |word: &str| names.contains(&word.trim_start_matches("to").trim_end_matches("Array"));
        let has_type = |ty: &Type| ty.builtin_name().is_some_and(is_named);
        self.words.iter().any(|word| is_named(word))
            || self.types.values().any(|ty| ty.contains(&has_type))
    }

    pub fn has_floats(&self) -> bool {
        self.has_values_of(&["Float", "Double"]) || self.nodes(&["real_literal"]).next().is_some()
    }

    /// The returned or thrown expressions that begin with a text other than `OK`.
    pub fn failure_reports(&self) -> Vec<Span> {
        let is_report = |node: &Node| {
            let text = self.text(*node);
            let wording = text.strip_prefix("return").map(str::trim_start);
            let in_box = std::iter::successors(node.parent(), Node::parent)
                .find(|outer| outer.kind() == "function_declaration")
                .is_some_and(|function| self.name_of(function) == Some("box"));
            let wording = wording.and_then(|text| text.strip_prefix('"')).filter(|_| in_box);
            text.starts_with("throw AssertionError")
                || wording.is_some_and(|text| !text.starts_with(['O', '$', '"']))
        };
        self.nodes(&["jump_expression"]).filter(is_report).map(Span::from).collect()
    }

    /// The name that a declaration introduces.
    pub fn name_of(&self, declaration: Node) -> Option<&'a str> {
        let named = child(declaration, "variable_declaration").unwrap_or(declaration);
        let name = child(named, "simple_identifier").or_else(|| child(named, "type_identifier"));
        name.map(|name| self.text(name))
    }

    pub fn has_modifier(&self, declaration: Node, modifier: &str) -> bool {
        child(declaration, "modifiers")
            .is_some_and(|all| self.text(all).split_whitespace().any(|word| word == modifier))
    }
}

pub fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children(&mut node.walk()).collect::<Vec<_>>().into_iter()
}

pub fn child<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    children(node).find(|inner| inner.kind() == kind)
}
