//! A program as tokens, blocks, statements and declarations. No I/O.
//!
//! Reduction must cope with every program that the compiler takes, and with some that it does not.
//! tree-sitter's grammar loses whole regions at syntax that it lacks; brackets never do.

mod blocks;
mod declaration;
mod format;
mod reach;

pub use crate::syntax::lexer::Kind;
pub use blocks::{Block, BlockKind};
pub use declaration::{Declaration, is_modifier};
pub use format::{Layout, directive_lines, formatting};

use crate::syntax::lexer::{self, Token};
use crate::syntax::{Edit, Program, Span};
use std::ops::Range;

/// A range of token indices.
pub type Tokens = Range<usize>;

pub struct Outline<'a> {
    pub program: &'a Program,
    tokens: Vec<Token>,
    /// A block comes before those inside it.
    pub blocks: Vec<Block>,
    /// In text order.
    pub declarations: Vec<Declaration>,
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut outline = Self { program, tokens: vec![], blocks: vec![], declarations: vec![] };
        for file in program.files() {
            let first = outline.tokens.len();
            lexer::lex(program.text(), file.span, &mut outline.tokens);
            let blocks = blocks::of_file(&outline, first..outline.tokens.len(), file.language);
            outline.blocks.extend(blocks);
        }
        outline.declarations = declaration::all(&outline);
        outline
    }

    pub fn all(&self) -> Tokens {
        0..self.tokens.len()
    }

    /// Empty for an index out of bounds, so that a neighbour can be looked at without a check.
    pub fn text(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| &self.program.text()[token.span.range()])
    }

    pub fn before(&self, token: usize) -> &'a str {
        self.text(token.wrapping_sub(1))
    }

    pub fn kind(&self, token: usize) -> Kind {
        self.tokens.get(token).map_or(Kind::Symbol, |token| token.kind)
    }

    pub fn is_word(&self, token: usize) -> bool {
        self.kind(token) == Kind::Word
    }

    /// Whether the token is this keyword or symbol, and not a string's text that looks like it.
    pub fn is(&self, token: usize, text: &str) -> bool {
        self.text(token) == text && self.kind(token) != Kind::Text
    }

    /// Whether the token is this bracket and has a partner.
    pub fn opens(&self, token: usize, bracket: &str) -> bool {
        matches!(self.kind(token), Kind::Open(_)) && self.text(token) == bracket
    }

    pub fn opens_string(&self, token: usize) -> bool {
        matches!(self.kind(token), Kind::Open(_)) && self.text(token).ends_with('"')
    }

    pub fn starts_line(&self, token: usize) -> bool {
        self.tokens.get(token).is_none_or(|token| token.starts_line)
    }

    /// The token after this one, or after the group that it opens.
    pub fn skip(&self, token: usize) -> usize {
        if let Kind::Open(close) = self.kind(token) { close + 1 } else { token + 1 }
    }

    /// The group that `open` opens, with its brackets.
    pub fn group(&self, open: usize) -> Tokens {
        open..self.skip(open)
    }

    pub fn inside(&self, open: usize) -> Tokens {
        open + 1..(self.skip(open) - 1).max(open + 1)
    }

    /// The tokens that are not inside a group, each group's opening bracket standing for it.
    pub fn outermost(&self, tokens: Tokens) -> impl Iterator<Item = usize> + use<'_, 'a> {
        std::iter::successors(Some(tokens.start), |&token| Some(self.skip(token)))
            .take_while(move |&token| token < tokens.end)
    }

    pub fn find(&self, tokens: Tokens, text: &str) -> Option<usize> {
        self.outermost(tokens).find(|&token| self.is(token, text))
    }

    /// The parts between commas.
    pub fn items(&self, tokens: Tokens) -> Vec<Tokens> {
        let commas = self.outermost(tokens.clone()).filter(|&token| self.is(token, ","));
        let mut start = tokens.start;
        let mut items = Vec::new();
        for end in commas.chain([tokens.end]) {
            items.extend((start < end).then_some(start..end));
            start = end + 1;
        }
        items
    }

    pub fn span(&self, tokens: Tokens) -> Span {
        let start =
            self.tokens.get(tokens.start).map_or(self.program.text().len(), |t| t.span.start);
        if tokens.is_empty() {
            return Span::at(start);
        }
        Span::new(start, self.tokens.get(tokens.end - 1).map_or(start, |last| last.span.end))
    }

    /// The tokens that start within `span`.
    pub fn within(&self, span: Span) -> Tokens {
        let first_from = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        first_from(span.start)..first_from(span.end)
    }

    pub fn source(&self, tokens: Tokens) -> &'a str {
        self.program.slice(self.span(tokens))
    }

    pub fn delete(&self, tokens: Tokens) -> Edit {
        Edit::delete(self.span(tokens))
    }

    pub fn replace(&self, tokens: Tokens, text: impl Into<String>) -> Edit {
        Edit::replace(self.span(tokens), text)
    }

    /// Deletes one of a list's items with its comma.
    pub fn delete_item(&self, items: &[Tokens], index: usize) -> Edit {
        let item = &items[index];
        self.delete(match (index.checked_sub(1), items.get(index + 1)) {
            (_, Some(next)) => item.start..next.start,
            (Some(previous), None) => items[previous].end..item.end,
            (None, None) => item.start..item.end + usize::from(self.is(item.end, ",")),
        })
    }

    /// Where `name` occurs in `tokens`.
    pub fn mentions(&self, tokens: Tokens, name: &str) -> Vec<usize> {
        tokens.filter(|&token| self.is_word(token) && self.text(token) == name).collect()
    }

    pub fn words(&self, tokens: Tokens) -> impl Iterator<Item = &'a str> + use<'_, 'a> {
        tokens.filter(|&token| self.is_word(token)).map(|token| self.text(token))
    }

    /// The block between the braces that `open` opens.
    pub fn block_at(&self, open: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.brace() == Some(open))
    }

    pub fn is_top_level(&self, declaration: &Declaration) -> bool {
        self.blocks[declaration.block].brace().is_none()
    }

    pub fn top_level_function(&self, name: &str) -> Option<&Declaration> {
        self.declarations.iter().find(|declaration| {
            self.is(declaration.keyword, "fun")
                && self.name(declaration) == name
                && self.is_top_level(declaration)
        })
    }

    /// Empty if it has none.
    pub fn name(&self, declaration: &Declaration) -> &'a str {
        declaration.name.map_or("", |name| self.text(name))
    }

    pub fn has_modifier(&self, declaration: &Declaration, modifier: &str) -> bool {
        self.find(declaration.tokens.start..declaration.keyword, modifier).is_some()
    }
}
