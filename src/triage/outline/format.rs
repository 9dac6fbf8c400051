//! Layout for reading: a statement a line, short blocks on one, no comments but directives.

use super::{Block, BlockKind, Kind, Outline, Tokens};
use crate::syntax::{Edit, Language, Span};
use regex::Regex;
use std::collections::BTreeMap;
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
    let blocks = outline.blocks.iter().filter_map(|block| Some((block.brace()?, block))).collect();
    let mut printer = Printer { outline, layout, blocks, edits: vec![], offset: 0, column: 0 };
    for block in outline.blocks.iter().filter(|block| block.brace().is_none()) {
        if block.kind == BlockKind::File(Language::Kotlin) {
            printer.statements(block, 0, false);
        } else if !block.inside.is_empty() {
            printer.gap(outline.span(block.inside.clone()), "\n");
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
    blocks: BTreeMap<usize, &'o Block>,
    edits: Vec<Edit>,
    /// The end of the last token that was placed.
    offset: usize,
    column: usize,
}

impl Printer<'_, '_> {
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

    fn place(&mut self, token: usize, gap: &str) {
        self.gap(self.outline.span(token..token + 1), gap);
    }

    fn statements(&mut self, block: &Block, depth: usize, is_inline: bool) {
        let outline = self.outline;
        for (index, statement) in block.statements.iter().enumerate() {
            let previous = index.checked_sub(1).map(|previous| block.statements[previous].clone());
            let is_accessor = !block.is_code() && outline.is_accessor(statement.clone());
            let first_semicolon = outline.find(block.inside.clone(), ";");
            let ends_entries = block.kind == BlockKind::Enum
                && first_semicolon.is_some_and(|semicolon| {
                    (previous.as_ref().map_or(0, |p| p.end)..statement.start).contains(&semicolon)
                });
            let would_join = index > 0 && (is_inline || outline.is(statement.start, "{"));
            let semicolon = if ends_entries || would_join { ";" } else { "" };
            let follows_bare_property = previous.is_some_and(|property| {
                outline.find(property.clone(), "val").is_some()
                    && outline.find(property, "=").is_none()
            });
            let gap = if is_inline || (is_accessor && follows_bare_property) {
                format!("{semicolon} ")
            } else {
                format!("{semicolon}\n{}", INDENT.repeat(depth + usize::from(is_accessor)))
            };
            self.place(statement.start, &gap);
            self.rest_of(statement.clone(), depth + usize::from(is_accessor), is_inline);
        }
    }

    /// Lays out what follows the first of `tokens`.
    fn rest_of(&mut self, tokens: Tokens, depth: usize, is_inline: bool) {
        let mut token = tokens.start;
        while token < tokens.end {
            if token > tokens.start {
                self.place(token, spacing(self.outline, token));
            }
            match self.blocks.get(&token) {
                Some(block) => {
                    token = block.inside.end;
                    self.braced(block, depth, is_inline);
                }
                None if self.outline.opens_string(token) => {
                    token = self.outline.skip(token) - 1;
                    let end = self.outline.span(token..token + 1).end;
                    self.column += end - self.offset;
                    self.offset = end;
                }
                None => {}
            }
            token += 1;
        }
    }

    fn braced(&mut self, block: &Block, depth: usize, is_inline: bool) {
        let is_inline = is_inline || self.fits_on_line(block);
        if !block.header.is_empty() {
            self.place(block.header.start, " ");
            self.rest_of(block.header.clone(), depth, true);
        }
        self.statements(block, depth + 1, is_inline);
        let is_empty = block.statements.is_empty() && block.header.is_empty();
        let line = format!("\n{}", INDENT.repeat(depth));
        self.place(
            block.inside.end,
            if is_empty {
                ""
            } else if is_inline {
                " "
            } else {
                &line
            },
        );
    }

    fn fits_on_line(&self, block: &Block) -> bool {
        let source = self.outline.source(block.inside.clone());
        let width: usize = source.split_whitespace().map(|part| part.len() + 1).sum();
        let is_short = |block: &Block| match block.kind {
            BlockKind::Lambda => block.statements.len() <= 2,
            BlockKind::Body if self.outline.before(block.inside.start - 1) == "->" => {
                block.statements.len() <= 2
            }
            _ => block.statements.len() <= 1,
        };
        let with_braces = self.outline.source(self.outline.group(block.inside.start - 1));
        (self.layout == Layout::Compact || !with_braces.contains('\n'))
            && self.column + width + 2 <= WIDTH
            && self.blocks.range(block.inside.start - 1..block.inside.end).all(|(_, b)| is_short(b))
    }
}

/// What goes before a token within a line. Where the token alone does not say, it stays as it was.
fn spacing(outline: &Outline, token: usize) -> &'static str {
    const SPACED: [&str; 16] = [
        "=", "->", "==", "!=", "===", "!==", "&&", "||", "?:", "+=", "-=", "*=", "/=", "%=", "<=",
        ">=",
    ];
    let (before, text) = (outline.before(token), outline.text(token));
    let hugs_before =
        matches!(outline.kind(token - 1), Kind::Open(_)) || [".", "?."].contains(&before);
    let hugs_after =
        matches!(outline.kind(token), Kind::Close(_)) || [",", ".", "?.", "?"].contains(&text);
    let was_apart = outline.span(token - 1..token).end < outline.span(token..token + 1).start;
    let is_apart = was_apart
        || SPACED.contains(&before)
        || SPACED.contains(&text)
        || [",", ":"].contains(&before) && outline.text(token.wrapping_sub(3)) != "@"
        || (text == "{" && before != "@");
    if is_apart && !hugs_before && !hugs_after { " " } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Program, SyntaxTree, descendants};

    #[track_caller]
    fn check(before: &str, after: &str) {
        for text in [before, after] {
            let program = Program::parse(text).unwrap();
            let formatted =
                program.edited(&formatting(&Outline::new(&program), Layout::Compact)).unwrap();
            assert_eq!(formatted.text(), after);
        }
    }

    #[test]
    fn short_blocks_share_a_line_and_long_ones_are_indented() {
        check(
            "// a note\nclass A<T>(\n  val t: T\n)\n{\n\n fun f( )=t /* why */\n}\n\
             fun g(){val a=A(1);;if (a.f()<2)\nreturn\nelse\n a\n.let{ b,c->b }}",
            "class A<T>(val t: T) { fun f() = t }\nfun g() {\n    val a = A(1)\n    \
             if (a.f()<2) return else a.let { b, c -> b }\n}\n",
        );
    }

    #[test]
    fn what_gives_a_semicolon_or_a_line_its_meaning_stays() {
        check(
            "enum class E { A, B; fun f() = 1 }\nvar x = 1\nset(v) {}\nval y: Int\n get() = 2\n\
             fun g() { h(); { 1 }() }\nfun w() = when (x) { 1 -> if (x > 0) 2 else 3\n else -> 4 }",
            "enum class E {\n    A, B;\n    fun f() = 1\n}\nvar x = 1\n    set(v) {}\nval y: Int get() = 2\n\
             fun g() {\n    h();\n    { 1 }()\n}\n\
             fun w() = when (x) {\n    1 -> if (x > 0) 2 else 3\n    else -> 4\n}\n",
        );
    }

    #[test]
    fn every_seed_keeps_its_syntax_tree() {
        let shape = |program: &Program| {
            // The grammar wants a line break at the end of a class.
            let outline = Outline::new(program);
            let classes = outline.blocks.iter().filter(|it| it.brace().is_some() && !it.is_code());
            let ends = classes.map(|class| outline.span(class.inside.end..class.inside.end).start);
            let program =
                program.edited(&Vec::from_iter(ends.map(|at| Edit::insert(at, "\n")))).unwrap();
            let trees = SyntaxTree::parse_all(&program);
            let nodes = trees.iter().flat_map(|tree| descendants(tree.root()));
            let named = nodes.filter(|node| node.is_named() && !node.is_extra());
            let is_sound = trees.iter().all(|tree| !tree.root().has_error());
            is_sound.then(|| Vec::from_iter(named.map(|node| node.kind())))
        };
        let corpus = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
        let mut changed = Vec::new();
        for file in crate::files::program_files(&[corpus]).unwrap() {
            let seed = Program::parse(std::fs::read_to_string(&file).unwrap()).unwrap();
            let formatted =
                seed.edited(&formatting(&Outline::new(&seed), Layout::Compact)).unwrap();
            // The grammar joins a line that starts with `::` to the one before; the compiler does not.
            let is_misread = seed.text().lines().any(|line| line.trim_start().starts_with("::"));
            if !is_misread && shape(&seed).is_some_and(|before| shape(&formatted) != Some(before)) {
                changed.push(formatted.text().to_owned());
            }
        }
        assert!(changed.is_empty(), "{}", changed.join("\n-----\n"));
    }

    #[test]
    fn strings_directives_and_java_are_left_alone() {
        let text = "// LANGUAGE: +A\n// FILE: a.kt\nval s = \"  ${ f( \"}\" ) } // é\" + \"\"\"\n  $s\"\"\"\"\n\
                    // FILE: J.java\nclass J {  int a ; }\n// TCE_COMPILE_ONLY\n";
        check(text, text);
        check("val f=String?::orEmpty", "val f = String?::orEmpty\n");
    }
}
