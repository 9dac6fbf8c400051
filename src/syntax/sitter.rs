//! tree-sitter's view of a Kotlin file, for the paper's untyped strategies alone.
//!
//! They mutate text that no compiler has read. The grammar has gaps, and the text is patched round
//! the commonest, so that such a seed still has its declarations.

use super::{Program, SourceFile, Span, tokenize};
use regex::bytes::Regex;
use std::sync::LazyLock;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Range, Tree};

/// The parser reports progress about once in a hundred steps; real code needs far fewer than this.
const PROGRESS_REPORTS_PER_BYTE: usize = 2;

/// The syntax of one file. Node offsets are offsets into the whole program's text.
#[derive(Debug, Clone)]
pub struct SyntaxTree(Tree);

impl SyntaxTree {
    /// `None` if the parser runs out of fuel.
    pub fn parse(program: &Program, file: &SourceFile) -> Option<Self> {
        let text = without_context_parameters(&program.text().as_bytes()[..file.span.end]);
        let first = Self::of_text(&text, program, file)?;
        let misread = first.misreadings(program);
        if !first.root().has_error() && misread.is_empty() {
            return Some(first);
        }
        let mut text = with_braces_apart(text, program, file);
        for modifier in misread.iter().filter_map(|&keyword| modifier_taken_for_operand(keyword)) {
            text[modifier.byte_range()].fill(b' ');
        }
        let second = Self::of_text(&text, program, file);
        let better = second.filter(|second| second.misreadings(program).len() <= misread.len());
        Some(better.unwrap_or(first))
    }

    fn misreadings(&self, program: &Program) -> Vec<Node<'_>> {
        descendants(self.root()).filter(|&node| is_misread(program, node)).collect()
    }

    /// `text` is the program's up to the end of `file`, with no byte moved.
    fn of_text(text: &[u8], program: &Program, file: &SourceFile) -> Option<Self> {
        let point = |offset| Point::new(program.line_of(offset) - 1, 0);
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_kotlin::LANGUAGE.into()).ok()?;
        let Span { start, end } = file.span;
        let range = Range {
            start_byte: start,
            end_byte: end,
            start_point: point(start),
            end_point: point(end),
        };
        parser.set_included_ranges(&[range]).ok()?;
        let mut fuel = 1000 + file.span.len() * PROGRESS_REPORTS_PER_BYTE;
        let mut is_exhausted = |_: &ParseState| {
            fuel = fuel.saturating_sub(1);
            fuel == 0
        };
        let options = ParseOptions::new().progress_callback(&mut is_exhausted);
        let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).map(Self)
    }

    /// A tree for each Kotlin file that could be parsed.
    pub fn parse_all(program: &Program) -> Vec<Self> {
        program.kotlin_files().filter_map(|file| Self::parse(program, file)).collect()
    }

    pub fn root(&self) -> Node<'_> {
        self.0.root_node()
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node) -> Self {
        Self::new(node.start_byte(), node.end_byte())
    }
}

/// `root` and every node below it, parents first, without recursion.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = Some(root.walk());
    std::iter::from_fn(move || {
        let walk = cursor.as_mut()?;
        let node = walk.node();
        if !walk.goto_first_child() {
            while !walk.goto_next_sibling() {
                if !walk.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(node)
    })
}

/// Whether the grammar gave up at this node, or took the start of a declaration for an expression.
fn is_misread(program: &Program, node: Node) -> bool {
    const KEYWORDS: [&str; 6] = ["class", "object", "interface", "fun", "val", "var"];
    match node.kind() {
        "simple_identifier" => KEYWORDS.contains(&program.slice(node.into())),
        "object_literal" => program.slice(node.into()).trim_end() == "object",
        _ => node.is_error(),
    }
}

/// `open abstract class A { }` can pass for infix calls. Without its first word it does not.
fn modifier_taken_for_operand(keyword: Node<'_>) -> Option<Node<'_>> {
    let call = keyword.parent().filter(|parent| parent.kind() == "infix_expression")?;
    call.child(0)
        .filter(|first| first.kind() == "simple_identifier" && call.child(2) == Some(keyword))
}

/// Makes a line end of the space before each closing brace. The grammar misreads a class whose last
/// member shares a line with that brace.
fn with_braces_apart(mut text: Vec<u8>, program: &Program, file: &SourceFile) -> Vec<u8> {
    for brace in tokenize(program.slice(file.span)).iter().filter(|token| token.text == "}") {
        if let Some(space @ b' ') = text[..file.span.start + brace.start].last_mut() {
            *space = b'\n';
        }
    }
    text
}

/// Blanks each `context(...)` before a declaration or a function type, which the grammar lacks.
fn without_context_parameters(text: &[u8]) -> Vec<u8> {
    static CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b(context\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))\s*[A-Za-z@(]")
            .expect("valid pattern")
    });
    let mut blanked = text.to_vec();
    for list in CONTEXT.captures_iter(text).filter_map(|parts| parts.get(1)) {
        let before = text[..list.start()].trim_ascii_end();
        if !before.ends_with(b"fun") && !before.ends_with(b".") {
            blanked[list.range()]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
    }
    blanked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_not_taken_for_expressions() {
        for text in [
            "object A { init { f(\"{ }\") } }",
            "class A { val a = object { fun f() = 1 } }",
            "open abstract class A {\n    abstract fun f(): Int\n}\n\nclass B : A()",
        ] {
            let program = Program::parse(text).unwrap();
            let tree = SyntaxTree::parse_all(&program).remove(0);
            assert!(tree.misreadings(&program).is_empty(), "{}", tree.root().to_sexp());
            assert!(tree.root().child(0).unwrap().kind().ends_with("_declaration"), "{text}");
        }
    }

    #[test]
    fn offsets_are_those_of_the_whole_program() {
        let text =
            "// FILE: a.kt\nval é = 1\n// FILE: b.kt\ncontext(c: (Int) -> Int)\nfun f() = c(2)\n";
        let program = Program::parse(text).unwrap();
        let trees = SyntaxTree::parse_all(&program);
        assert!(!trees[1].root().has_error());
        let calls = descendants(trees[1].root()).filter(|node| node.kind() == "call_expression");
        assert_eq!(calls.map(|node| program.slice(node.into())).collect::<Vec<_>>(), ["c(2)"]);
    }
}
