//! A syntax node with its text, for the mutators that use no types.

use crate::syntax::{Edit, Program, Span, SyntaxTree, descendants};
use tree_sitter::Node;

#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    node: Node<'a>,
    pub program: &'a Program,
}

impl<'a> Part<'a> {
    /// The code of every file, outer before inner, without headers and comments.
    pub fn all(program: &'a Program, trees: &'a [SyntaxTree]) -> Vec<Self> {
        let is_header =
            |part: &Self| part.is(&["package_header", "import_list", "file_annotation"]);
        let top_level =
            trees.iter().flat_map(|tree| Self { node: tree.root(), program }.children());
        top_level.filter(|part| !is_header(part)).flat_map(Self::with_descendants).collect()
    }

    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    pub fn is_in(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    pub fn span(self) -> Span {
        self.node.into()
    }

    pub fn text(self) -> &'a str {
        self.program.slice(self.span())
    }

    fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn is_code(self) -> bool {
        self.node.is_named() && !self.node.is_extra() && !self.span().is_empty()
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.at(node))
    }

    pub fn file(self) -> Self {
        std::iter::successors(Some(self), |part| part.parent()).last().unwrap_or(self)
    }

    /// Its children, keywords and punctuation included.
    pub fn tokens(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.children(&mut cursor);
        children.filter(|node| !node.is_extra()).map(|node| self.at(node)).collect()
    }

    pub fn children(self) -> Vec<Self> {
        self.tokens().into_iter().filter(|part| part.is_code()).collect()
    }

    /// Its first child, keyword or punctuation of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().into_iter().find(|part| part.kind() == kind)
    }

    pub fn with_descendants(self) -> impl Iterator<Item = Self> {
        descendants(self.node).map(move |node| self.at(node)).filter(|part| part.is_code())
    }

    /// The parts of this kind in it.
    pub fn find(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.with_descendants().filter(move |part| part.kind() == kind)
    }

    /// What a declaration or a parameter is called.
    pub fn name(self) -> Option<&'a str> {
        self.child("simple_identifier").or_else(|| self.child("type_identifier")).map(Self::text)
    }

    pub fn has_modifier(self, word: &str) -> bool {
        let modifiers = self.child("modifiers").map(Self::children).unwrap_or_default();
        modifiers.iter().any(|modifier| modifier.text() == word)
    }

    /// Whether it is an expression in whose place another may stand.
    pub fn is_value(self) -> bool {
        let Some(parent) = self.parent() else { return false };
        let (start, end) = (self.span().start, self.span().end);
        let (is_first, is_last) = (start == parent.span().start, end == parent.span().end);
        let is_expression = self.kind().ends_with("_expression")
            || self.kind().ends_with("_literal")
            || self.kind() == "simple_identifier";
        let is_place = match parent.kind() {
            "call_expression" | "directly_assignable_expression" => false,
            "postfix_expression" | "prefix_expression" => {
                parent.child("++").or(parent.child("--")).is_none()
            }
            "infix_expression" => is_first || is_last,
            "value_argument" | "class_parameter" | "assignment" => is_last,
            "property_declaration"
            | "property_delegate"
            | "function_body"
            | "statements"
            | "control_structure_body"
            | "when_subject"
            | "when_condition"
            | "for_statement"
            | "while_statement"
            | "do_while_statement"
            | "indexing_suffix"
            | "function_value_parameters" => true,
            kind => kind.ends_with("_expression"),
        };
        is_expression && is_place && !self.is(&["super_expression", "spread_expression"])
    }

    /// Whether it is a whole type, written where any type may be.
    pub fn is_type(self) -> bool {
        let places = [
            "parameter",
            "class_parameter",
            "variable_declaration",
            "function_declaration",
            "function_type",
            "function_type_parameters",
            "type_projection",
            "type_parameter",
            "type_alias",
            "type_test",
            "as_expression",
            "check_expression",
        ];
        self.is(&["user_type", "nullable_type", "function_type"]) && self.is_in(&places)
    }

    /// Whether it is a statement that declares nothing.
    pub fn is_action(self) -> bool {
        self.is_in(&["statements"])
            && !self.kind().ends_with("_declaration")
            && !self.is(&["label", "annotation"])
    }

    /// Its text, in brackets if a `.` after it would not apply to all of it.
    pub fn tight(self) -> String {
        let postfix = ["call", "navigation", "indexing", "parenthesized", "this"];
        let is_tight = self.is(&["simple_identifier", "string_literal", "integer_literal"])
            || self.kind().strip_suffix("_expression").is_some_and(|kind| postfix.contains(&kind));
        if is_tight { self.text().into() } else { format!("({})", self.text()) }
    }

    /// The callee and the arguments in brackets, if it is a call that has those.
    pub fn as_call(self) -> Option<(Self, Self)> {
        let suffix = self.child("call_suffix")?;
        Some((*self.children().first()?, suffix.child("value_arguments")?))
    }

    /// The `a` and `b` of `a.b`.
    pub fn as_member(self) -> Option<(Self, &'a str)> {
        let suffix =
            self.child("navigation_suffix").filter(|suffix| suffix.child(".").is_some())?;
        Some((*self.children().first()?, suffix.name()?))
    }

    pub fn becomes(self, text: impl Into<String>) -> Edit {
        Edit::replace(self.span(), text)
    }

    /// An edit for each template, in which `#` stands for its text.
    pub fn becomes_any(self, templates: &[&str]) -> Vec<Edit> {
        let text = if self.is_value() { self.tight() } else { self.text().into() };
        templates.iter().map(|template| self.becomes(template.replace('#', &text))).collect()
    }

    pub fn preceded_by(self, text: impl Into<String>) -> Edit {
        Edit::insert(self.span().start, text)
    }

    pub fn followed_by(self, text: impl Into<String>) -> Edit {
        Edit::insert(self.span().end, text)
    }

    /// One edit of its program that does what all of `edits` do; `None` if they clash.
    pub fn joined(self, edits: &[Edit]) -> Option<Edit> {
        let start = edits.iter().map(|edit| edit.span.start).min()?;
        let end = edits.iter().map(|edit| edit.span.end).max()?;
        let text = crate::syntax::apply_edits(self.program.text().get(..end)?, edits)?;
        Some(Edit::replace(Span::new(start, end), text.get(start..)?))
    }
}
