//! A program in the course of reduction.

use crate::syntax::lexer::is_name_part;
use crate::syntax::{Edit, Program, Span};
use crate::triage::outline::{Kind, Outline, directive_lines};

pub const NOT_SELF_CHECKING: &str = "// TCE_NOT_SELF_CHECKING";

/// A program that knows where each of its bytes came from, so that a change can be recognised after
/// others have moved it.
#[derive(Debug, Clone)]
pub struct Draft {
    pub program: Program,
    /// For each byte, its offset in the first draft. New text takes that of the text it replaced.
    origins: Vec<u32>,
}

impl Draft {
    pub fn new(program: Program) -> Self {
        Self { origins: (0..program.text().len() as u32).collect(), program }
    }

    pub fn origin(&self, offset: usize) -> usize {
        self.origins.get(offset).or(self.origins.last()).map_or(0, |&origin| origin as usize)
    }

    /// `None` if the edits clash or leave no program.
    pub fn edited(&self, edits: &[Edit]) -> Option<Self> {
        let old = self.program.text();
        let mut sorted: Vec<&Edit> = edits.iter().collect();
        sorted.sort_by_key(|edit| edit.span);
        let (mut text, mut origins, mut copied) = (String::new(), Vec::new(), 0);
        let end = Edit::delete(Span::at(old.len()));
        for edit in sorted.into_iter().chain([&end]) {
            let kept = old.get(copied..edit.span.start)?;
            keep_words_apart(&mut text, &mut origins, kept);
            text.push_str(kept);
            origins.extend_from_slice(&self.origins[copied..edit.span.start]);
            keep_words_apart(&mut text, &mut origins, &edit.text);
            text.push_str(&edit.text);
            origins.resize(text.len(), self.origin(edit.span.start) as u32);
            copied = edit.span.end;
        }
        let program = Program::parse(text).ok()?;
        origins.resize(program.text().len(), self.origin(old.len()) as u32);
        Some(Self { program, origins })
    }
}

fn keep_words_apart(text: &mut String, origins: &mut Vec<u32>, next: &str) {
    if text.ends_with(is_name_part) && next.starts_with(is_name_part) {
        text.push(' ');
        origins.push(origins.last().copied().unwrap_or_default());
    }
}

/// Every accepted change makes this smaller, so reduction ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Tokens, of which a name counts twice: a literal is simpler.
    pub weight: usize,
    /// Without layout.
    pub bytes: usize,
}

impl Size {
    pub fn of(outline: &Outline) -> Self {
        let text = outline.program.text();
        let directives =
            directive_lines(text).filter(|line| &text[line.range()] != NOT_SELF_CHECKING);
        let mut size = Self { weight: 0, bytes: 0 };
        for line in directives {
            size.weight += 1 + text[line.range()].split_whitespace().count();
        }
        for token in outline.all().filter(|&token| !outline.is(token, ";")) {
            size.weight += token_weight(outline, token);
            size.bytes += outline.text(token).len();
        }
        size
    }
}

pub fn token_weight(outline: &Outline, token: usize) -> usize {
    match (outline.kind(token), outline.text(token)) {
        (Kind::Text, _) | (Kind::Close(_), "\"") => 0,
        (Kind::Word, "null" | "true" | "false" | "Unit" | "Any" | "Int") => 1,
        (Kind::Word, _) => 2,
        _ => 1,
    }
}
