//! Layout for reading: a statement a line, short blocks on one, no comments but directives.

use super::index::Outline;
use super::statements::{braces, statements};
use crate::syntax::{Edit, Language, Node, Span, Token, TokenKind};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const WIDTH: usize = 110;
const INDENT: &str = "    ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Compact,
    /// Code on several lines stays so: line numbers reach the bytecode, and some bugs need them.
    KeepLines,
    Untouched,
}

/// The edits that format the Kotlin files. They touch nothing but the gaps between tokens and
/// semicolons, so that a token can be followed from one version of a program to the next.
pub fn formatting(outline: &Outline, layout: Layout) -> Vec<Edit> {
    if layout == Layout::Untouched {
        return vec![];
    }
    let mut printer = Printer::new(outline, layout);
    let mut roots = outline.tree.files();
    for file in outline.program.files() {
        let tokens = outline.tokens_in(file.span);
        if file.language == Language::Kotlin {
            roots.next().into_iter().for_each(|root| printer.file(root, tokens));
        } else if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            printer.gap(Span::new(first.start, last.end()), "\n");
        }
    }
    printer.gap(Span::at(outline.program.text().len()), "\n");
    printer.edits
}

/// The lines of `text` that are directives, without their line ends.
pub fn directive_lines(text: &str) -> impl Iterator<Item = Span> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*(//[ \t]*!?[A-Z][A-Z0-9_]+[ \t]*(?::.*)?)$").expect("valid pattern")
    });
    let lines = DIRECTIVE.captures_iter(text).filter_map(|parts| parts.get(1));
    lines.map(|line| Span::new(line.start(), line.end()))
}

struct Printer<'o, 'a> {
    outline: &'o Outline<'a>,
    layout: Layout,
    /// By their opening brace.
    blocks: BTreeMap<usize, (Node<'a>, Span)>,
    /// Where the `<` and `>` that are brackets start.
    angles: BTreeSet<usize>,
    /// Where a semicolon is the body of a loop or a branch: the ends of those.
    empty_bodies: BTreeSet<usize>,
    /// The statements that an annotation covers whole only from the line above.
    annotated: BTreeSet<usize>,
    edits: Vec<Edit>,
    /// The end of the last token that was placed.
    offset: usize,
    column: usize,
}

/// A block that is being printed.
struct Open<'a> {
    lines: Vec<Node<'a>>,
    /// How many of `lines` have begun.
    begun: usize,
    end: usize,
    depth: usize,
    is_inline: bool,
}

impl<'o, 'a> Printer<'o, 'a> {
    fn new(outline: &'o Outline<'a>, layout: Layout) -> Self {
        let spans = |kinds: &'static [&str]| {
            outline.tree.nodes().filter(move |node| kinds.contains(&node.kind())).map(Node::span)
        };
        let blocks = outline.tree.nodes().filter_map(|block| Some((block, braces(block)?)));
        let lists = spans(&["TYPE_ARGUMENT_LIST", "TYPE_PARAMETER_LIST"]);
        let empty = spans(&["BODY", "THEN", "ELSE"]).filter(|span| span.is_empty());
        let end_before =
            |span: Span| Some(outline.tokens[outline.within(span).start.checked_sub(1)?].end());
        let annotated = outline.tree.nodes().filter(|it| it.is_in("ANNOTATED_EXPRESSION"));
        let annotated =
            annotated.filter(|it| it.is_code() && it.child("OPERATION_REFERENCE").is_some());
        Self {
            outline,
            layout,
            blocks: blocks.map(|(block, braces)| (braces.start, (block, braces))).collect(),
            angles: lists.flat_map(|list| [list.start, list.end.saturating_sub(1)]).collect(),
            empty_bodies: empty.filter_map(end_before).collect(),
            annotated: annotated.map(|it| it.span().start).collect(),
            edits: vec![],
            offset: 0,
            column: 0,
        }
    }

    /// Makes `wanted` the text before `next`.
    fn gap(&mut self, next: Span, wanted: &str) {
        let text = self.outline.program.text();
        let span = Span::new(self.offset, next.start);
        let old = &text[span.range()];
        let mut new = wanted.to_owned();
        if old.contains("//") {
            // The first line of a gap follows code, unless it starts the program.
            let from = if self.offset == 0 { 0 } else { old.find('\n').unwrap_or(old.len()) };
            let lines: String = directive_lines(&old[from..])
                .map(|line| format!("\n{}", old[from..][line.range()].trim_end()))
                .collect();
            if !lines.is_empty() {
                let (semicolon, layout) = wanted.split_at(usize::from(wanted.starts_with(';')));
                new = format!("{semicolon}{lines}\n{}", layout.trim_start_matches('\n'));
            }
        }
        if self.offset == 0 {
            new = new.trim_start().to_owned();
        }
        self.column = new.rfind('\n').map_or(self.column + new.len(), |end| new.len() - end - 1);
        self.column += next.len();
        self.offset = next.end;
        if new != old {
            self.edits.push(Edit::replace(span, new));
        }
    }

    fn file(&mut self, root: Node<'a>, tokens: &[Token]) {
        let file =
            Open { lines: lines(root), begun: 0, end: usize::MAX, depth: 0, is_inline: false };
        let mut open = vec![file];
        for (index, &token) in tokens.iter().enumerate() {
            let is_separator = token.is(";") && !self.empty_bodies.contains(&self.offset);
            let Some(block) =
                open.last_mut().filter(|_| token.start >= self.offset && !is_separator)
            else {
                continue;
            };
            let gap = if token.end() == block.end {
                let is_empty = tokens[index - 1].is("{");
                let gap = if block.is_inline { " ".into() } else { line(block.depth - 1) };
                open.pop();
                if is_empty { String::new() } else { gap }
            } else if block.lines.get(block.begun).is_some_and(|it| it.span().start <= token.start)
            {
                block.begin_line()
            } else if token.starts_line && self.annotated.contains(&token.start) {
                line(block.line_depth())
            } else if self.blocks.contains_key(&self.offset.wrapping_sub(1)) {
                " ".into()
            } else {
                self.spacing(&tokens[..=index]).into()
            };
            // A string is left as it is.
            let inside = tokens[index + 1..]
                .iter()
                .take_while(|it| token.opens_string() && it.depth > token.depth);
            let last =
                (index + inside.count() + usize::from(token.opens_string())).min(tokens.len() - 1);
            self.gap(Span::new(token.start, tokens[last].end()), &gap);
            if let (Some(&(block, braces)), Some(outer)) =
                (self.blocks.get(&token.start), open.last())
            {
                let is_inline = outer.is_inline || self.fits_on_line(braces);
                let depth = outer.line_depth() + 1;
                open.push(Open {
                    lines: lines(block),
                    begun: 0,
                    end: braces.end,
                    depth,
                    is_inline,
                });
            }
        }
    }

    fn fits_on_line(&self, braces: Span) -> bool {
        let source = self.outline.program.slice(braces);
        let inside = self.outline.tokens_in(Span::new(braces.start + 1, braces.end - 1));
        let code = inside
            .first()
            .zip(inside.last())
            .map(|(first, last)| Span::new(first.start, last.end()));
        let words = self.outline.program.slice(code.unwrap_or_default()).split_whitespace();
        let width: usize = words.map(|word| word.len() + 1).sum();
        let is_short = |block: Node| match lines(block)[..] {
            [] | [_] => true,
            [first, _] => {
                let holders = ["FUNCTION_LITERAL", "WHEN_ENTRY", "PROPERTY_ACCESSOR"];
                block.kind() == "BLOCK"
                    && holders.iter().any(|it| block.is_in(it))
                    && !first.must_end_line()
            }
            _ => false,
        };
        (self.layout == Layout::Compact || !source.contains('\n'))
            && self.column + width + 2 <= WIDTH
            && self.blocks.range(braces.range()).all(|(_, &(block, _))| is_short(block))
    }

    /// What goes before the last of `tokens` within a line. Where the token alone does not say, it
    /// stays as it was.
    fn spacing(&self, tokens: &[Token]) -> &'static str {
        const SPACED: [&str; 16] = [
            "=", "->", "==", "!=", "===", "!==", "&&", "||", "?:", "+=", "-=", "*=", "/=", "%=",
            "<=", ">=",
        ];
        let [earlier @ .., before, token] = tokens else { return "" };
        let is_angle = |token: &Token, text| token.is(text) && self.angles.contains(&token.start);
        let hugs_before = before.kind == TokenKind::Open
            || is_angle(before, "<")
            || [".", "?."].contains(&before.text);
        let hugs_after = token.kind == TokenKind::Close
            || is_angle(token, ">")
            || [",", ".", "?.", "?", ";"].contains(&token.text);
        let ends_use_site = before.is(":") && matches!(earlier, [.., at, _] if at.is("@"));
        let is_apart = before.end() < token.start
            || SPACED.contains(&before.text)
            || SPACED.contains(&token.text)
            || [",", ":", ";"].contains(&before.text) && !ends_use_site
            || (token.is("{") && !before.is("@"));
        if is_apart && !hugs_before && !hugs_after { " " } else { "" }
    }
}

impl Open<'_> {
    /// The gap before its next line.
    fn begin_line(&mut self) -> String {
        let (earlier, next) = (&self.lines[..self.begun], self.lines[self.begun]);
        self.begun += 1;
        let is_entry = |line: &Node| line.kind() == "ENUM_ENTRY";
        let is_in_enum = next.ancestors().nth(1).is_some_and(|class| class.has_modifier("enum"));
        let ends_entries = is_in_enum
            && next.is_in("CLASS_BODY")
            && !is_entry(&next)
            && earlier.iter().all(is_entry);
        let would_join = !earlier.is_empty() && (self.is_inline || next.text().starts_with('{'));
        let semicolon = if ends_entries || would_join { ";" } else { "" };
        format!("{semicolon}{}", if self.is_inline { " ".into() } else { line(self.line_depth()) })
    }

    /// An accessor is indented under its property.
    fn line_depth(&self) -> usize {
        self.depth
            + usize::from(self.lines[..self.begun].last().is_some_and(|it| it.is_in("PROPERTY")))
    }
}

/// What starts a line in a block: all the entries of an enum, each statement, and each accessor
/// but the getter of a `val` without a value.
fn lines(block: Node<'_>) -> Vec<Node<'_>> {
    let with_accessors = statements(block).into_iter().flat_map(|statement| {
        let is_bare = statement.token("val").is_some() && statement.value().is_none();
        let is_accessor = move |part: &Node| {
            part.kind() == "BACKING_FIELD" || part.kind() == "PROPERTY_ACCESSOR" && !is_bare
        };
        std::iter::once(statement).chain(statement.children().filter(is_accessor))
    });
    block.child("ENUM_ENTRY").into_iter().chain(with_accessors).collect()
}

fn line(depth: usize) -> String {
    format!("\n{}", INDENT.repeat(depth))
}
