//! Exporting to JavaScript all of a program that the frontend lets be exported.

use crate::compiler::Diagnostic;
use crate::syntax::{Edit, Node, Program, Span, Tree};
use std::collections::BTreeSet;

const ANNOTATION: &str = "@JsExport ";

/// The declarations of one program that are exported so far.
pub struct Exports {
    tree: Tree,
    /// In text order.
    exported: Vec<Span>,
}

impl Exports {
    /// Each public top-level declaration but those that tracing and proofs add.
    pub fn all(tree: Tree) -> Self {
        let has_own = |list: Option<Node>| list.is_some_and(|it| words(it).contains("JsExport"));
        let is_candidate = |it: &Node| {
            it.is_declaration()
                && it.kind() != "TYPEALIAS"
                && !["private", "internal"].iter().any(|word| it.has_modifier(word))
                && !it.name().is_some_and(|name| name.starts_with("Tce"))
                && !has_own(it.child("MODIFIER_LIST"))
        };
        let files = tree.files().filter(|file| !has_own(file.child("FILE_ANNOTATION_LIST")));
        let exported =
            files.flat_map(Node::children).filter(is_candidate).map(Node::span).collect();
        Self { tree, exported }
    }

    /// `None` once nothing is exported.
    pub fn program(&self) -> Option<Program> {
        let edits =
            Vec::from_iter(self.exported.iter().map(|it| Edit::insert(it.start, ANNOTATION)));
        self.tree.program().edited(&edits).filter(|_| !edits.is_empty())
    }

    /// Stops exporting the declarations that have errors. If those are not exported, what they
    /// name is to blame, and failing that everything.
    pub fn withdraw(&mut self, errors: &[Diagnostic]) {
        let offsets =
            Vec::from_iter(errors.iter().filter_map(|it| Some(self.own_offset(it.offset?))));
        let all = || self.tree.files().flat_map(Node::children);
        let faulty = || all().filter(|it| offsets.iter().any(|at| it.span().range().contains(at)));
        let named = BTreeSet::from_iter(faulty().flat_map(words));
        let suspects = all().filter(|it| it.name().is_some_and(|name| named.contains(name)));
        let blamed = [Vec::from_iter(faulty().map(Node::span)), suspects.map(Node::span).collect()];
        match blamed.iter().find(|spans| spans.iter().any(|span| self.exported.contains(span))) {
            Some(spans) => self.exported.retain(|span| !spans.contains(span)),
            None => self.exported.clear(),
        }
    }

    /// An offset inside an annotation becomes the start of its declaration.
    fn own_offset(&self, offset: usize) -> usize {
        let undo = |offset: usize, span: &Span| {
            offset - offset.saturating_sub(span.start).min(ANNOTATION.len())
        };
        self.exported.iter().fold(offset, undo)
    }
}

fn words(node: Node<'_>) -> BTreeSet<&str> {
    node.descendants().filter(|it| it.kind() == "IDENTIFIER").map(Node::word).collect()
}
