//! A program's syntax, as the compiler's own parser reads it and under its names for the kinds.
//!
//! Comments, keywords and punctuation are not nodes; [`Node::tokens`] gives the latter two.

use super::lexer::lex;
use super::{Program, RawNode, Span};
use anyhow::{Result, ensure};
use std::sync::Arc;

/// Only a very long chain of calls or operators comes near this.
const MAX_DEPTH: usize = 2000;
/// A recursive walk of a tree this deep fits on any thread's stack.
const SHALLOW: usize = 100;
const STACK_BYTES_A_LEVEL: usize = 32 << 10;

/// How code without I/O gets a tree. `None` if the parser gives up on the program.
pub type Parse<'p> = dyn FnMut(&Program) -> Result<Option<Tree>> + 'p;

/// All the Kotlin files of a program. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Tree {
    program: Arc<Program>,
    /// Parents first.
    nodes: Arc<[Linked]>,
}

#[derive(Debug)]
struct Linked {
    raw: RawNode,
    parent: Option<usize>,
    children: Vec<usize>,
    /// One past its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl Tree {
    /// Takes the nodes of one file after those of another.
    pub fn new(program: &Program, raw: impl IntoIterator<Item = RawNode>) -> Result<Self> {
        let mut nodes: Vec<Linked> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (index, raw) in raw.into_iter().enumerate() {
            open.truncate(raw.depth);
            ensure!(
                open.len() < MAX_DEPTH,
                "its syntax is deeper than the limit of {MAX_DEPTH} levels"
            );
            let parent = open.last().copied();
            if let Some(parent) = parent {
                nodes[parent].children.push(index);
            }
            nodes.push(Linked { raw, parent, children: vec![], end: index + 1 });
            open.push(index);
        }
        for index in (0..nodes.len()).rev() {
            if let Some(&last) = nodes[index].children.last() {
                nodes[index].end = nodes[last].end;
            }
        }
        Ok(Self { program: program.clone().into(), nodes: nodes.into() })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs a recursive walk of this tree, on a stack of its own if the tree is deep.
    pub fn with_enough_stack(&self, walk: impl FnOnce() + Send) -> Result<()> {
        if self.nodes.iter().all(|node| node.raw.depth < SHALLOW) {
            walk();
            return Ok(());
        }
        let thread = std::thread::Builder::new().stack_size(MAX_DEPTH * STACK_BYTES_A_LEVEL);
        Ok(std::thread::scope(|scope| thread.spawn_scoped(scope, walk).map(drop))?)
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|index| Node { tree: self, index })
    }

    /// The root of each of [`Program::kotlin_files`].
    pub fn files(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(|node| node.parent().is_none())
    }

    /// Whether the text has a syntax error. The parser reads on after one.
    pub fn has_errors(&self) -> bool {
        self.nodes().any(Node::is_error)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && Arc::ptr_eq(&self.tree.nodes, &other.tree.nodes)
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {:?}", self.kind(), self.text())
    }
}

impl<'a> Node<'a> {
    fn linked(self) -> &'a Linked {
        &self.tree.nodes[self.index]
    }

    pub fn kind(self) -> &'a str {
        &self.linked().raw.kind
    }

    pub fn is_error(self) -> bool {
        self.kind() == "ERROR_ELEMENT"
    }

    /// Without the comments and spaces round it, unless it is a file.
    pub fn span(self) -> Span {
        self.linked().raw.span
    }

    /// Its span without the semicolon or comma that a declaration takes in.
    pub fn code_span(self) -> Span {
        let code = self.text().trim_end_matches([';', ',', ' ', '\t', '\n']);
        Span::new(self.span().start, self.span().start + code.len())
    }

    pub fn text(self) -> &'a str {
        self.tree.program.slice(self.span())
    }

    /// The text as a name, without backticks.
    pub fn word(self) -> &'a str {
        self.text().trim_matches('`')
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { index: self.linked().parent?, ..self })
    }

    /// The nodes round this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |inner| inner.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.linked().children.iter().map(move |&index| Self { index, ..self })
    }

    /// This node and every node below it, parents first.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.linked().end).map(move |index| Self { index, ..self })
    }

    /// Its own keywords and punctuation: the text between its children. A string has none.
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = (&'a str, Span)> {
        let (text, whole) = (self.tree.program.text(), self.span());
        let (mut tokens, mut start) = (Vec::new(), whole.start);
        if !self.kind().contains("STRING_TEMPLATE") {
            let children = self.children().map(Self::span).filter(|span| !span.is_empty());
            for child in children.chain([Span::at(whole.end)]) {
                tokens.extend(lex(text, Span::new(start, child.start)));
                start = child.end;
            }
        }
        tokens.into_iter().map(|token| (token.text, token.span()))
    }

    /// The first of its own tokens that is `text`, such as `else`, `var` or `->`.
    pub fn token(self, text: &str) -> Option<Span> {
        self.tokens().find(|token| token.0 == text).map(|token| token.1)
    }

    /// The children of its child of this kind, such as the items of a list.
    pub fn items(self, list: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        self.child(list).into_iter().flat_map(Self::children).filter(|item| !item.is_error())
    }

    pub fn is_in(self, kind: &str) -> bool {
        self.parent().is_some_and(|parent| parent.kind() == kind)
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }
}
