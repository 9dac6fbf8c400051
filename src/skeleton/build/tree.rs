//! The compiler's own syntax tree of a file, which has none of tree-sitter's gaps.

use crate::skeleton::facts::RawNode;
use crate::syntax::Span;
use anyhow::{Result, ensure};

/// Only a very long chain of calls or operators comes near this.
const MAX_DEPTH: usize = 2000;
/// A recursive walk of a tree this deep fits on any thread's stack.
const SHALLOW: usize = 100;
const STACK_BYTES_A_LEVEL: usize = 32 << 10;

pub struct Tree<'a> {
    text: &'a str,
    nodes: &'a [RawNode],
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl<'a> Tree<'a> {
    pub fn new(text: &'a str, nodes: &'a [RawNode]) -> Result<Self> {
        let mut tree = Self { text, nodes, parents: vec![], children: vec![vec![]; nodes.len()] };
        let mut open: Vec<usize> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            open.truncate(node.depth);
            ensure!(
                open.len() < MAX_DEPTH,
                "its syntax is deeper than the limit of {MAX_DEPTH} levels"
            );
            tree.parents.push(open.last().copied());
            if let Some(&parent) = open.last() {
                tree.children[parent].push(index);
            }
            open.push(index);
        }
        Ok(tree)
    }

    /// Runs a recursive walk of this tree, on a stack of its own if the tree is deep.
    pub fn with_enough_stack(&self, walk: impl FnOnce() + Send) -> Result<()> {
        if self.nodes.iter().all(|node| node.depth < SHALLOW) {
            walk();
            return Ok(());
        }
        let thread = std::thread::Builder::new().stack_size(MAX_DEPTH * STACK_BYTES_A_LEVEL);
        Ok(std::thread::scope(|scope| thread.spawn_scoped(scope, walk).map(drop))?)
    }

    /// Every node, parents first.
    pub fn nodes(&'a self) -> impl Iterator<Item = Node<'a>> {
        (0..self.nodes.len()).map(|index| Node { tree: self, index })
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { tree: self, index: 0 }
    }
}

impl<'a> Node<'a> {
    pub fn kind(self) -> &'a str {
        &self.tree.nodes[self.index].kind
    }

    pub fn span(self) -> Span {
        self.tree.nodes[self.index].span
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.span().range()).unwrap_or_default()
    }

    /// The text as a name, without backticks.
    pub fn word(self) -> &'a str {
        self.text().trim_matches('`')
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { index: self.tree.parents[self.index]?, ..self })
    }

    /// The nodes round this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |inner| inner.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.tree.children[self.index].iter().map(move |&index| Self { index, ..self })
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The children that are expressions, blocks or local declarations.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| child.is_code())
    }

    /// The name that a declaration gives.
    pub fn name(self) -> Option<&'a str> {
        self.child("IDENTIFIER").map(Self::word)
    }

    pub fn operator(self) -> &'a str {
        self.child("OPERATION_REFERENCE").map_or("", Self::text)
    }

    /// The `L` of `L@` or `@L`.
    pub fn label(self) -> Option<&'a str> {
        self.child("LABEL_QUALIFIER")?.child("LABEL")?.name()
    }

    /// Whether a function, an accessor or a variable has its type written.
    pub fn declares_type(self) -> bool {
        let mut after = self
            .children()
            .rev()
            .take_while(|child| !matches!(child.kind(), "IDENTIFIER" | "VALUE_PARAMETER_LIST"));
        after.any(|child| child.kind() == "TYPE_REFERENCE")
    }

    pub fn is_declaration(self) -> bool {
        match self.kind() {
            "FUN" => self.name().is_some(),
            "CLASS" | "OBJECT_DECLARATION" | "TYPEALIAS" => true,
            kind => matches!(kind, "PROPERTY" | "DESTRUCTURING_DECLARATION"),
        }
    }

    fn is_code(self) -> bool {
        let kind = self.kind();
        kind.ends_with("_EXPRESSION") && !kind.starts_with("WHEN_CONDITION")
            || kind.ends_with("_CONSTANT")
            || self.is_declaration()
            || matches!(kind, "NULL" | "STRING_TEMPLATE" | "PARENTHESIZED" | "BINARY_WITH_TYPE")
            || matches!(kind, "FUN" | "OBJECT_LITERAL" | "BLOCK" | "IF" | "WHEN" | "TRY")
            || matches!(kind, "FOR" | "WHILE" | "DO_WHILE")
            || matches!(kind, "RETURN" | "THROW" | "BREAK" | "CONTINUE")
    }
}
