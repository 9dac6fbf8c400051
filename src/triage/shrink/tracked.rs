//! A program in the course of reduction.

use crate::syntax::{Edit, Edited, Parse, Program, Token, TokenKind, Tree, is_name_part};
use crate::triage::outline::{directive_lines, tokens_of};
use anyhow::Result;
use std::collections::BTreeSet;

pub const NOT_SELF_CHECKING: &str = "// TCE_NOT_SELF_CHECKING";

/// A program that knows where each of its bytes came from, so that a change can be recognised after
/// others have moved it.
#[derive(Debug, Clone)]
pub struct Tracked {
    pub program: Program,
    /// For each byte, its offset in the first program. New text takes that of the text it replaced.
    origins: Vec<u32>,
}

impl Tracked {
    pub fn new(program: Program) -> Self {
        Self { origins: (0..program.text().len() as u32).collect(), program }
    }

    pub fn origin(&self, offset: usize) -> usize {
        self.origins.get(offset).or(self.origins.last()).map_or(0, |&origin| origin as usize)
    }

    /// `None` if the edits clash or leave no program. Words that come to touch get a space.
    pub fn edited(&self, edits: &[Edit]) -> Option<Self> {
        let edited = Edited::new(self.program.text(), edits)?;
        (edited.placements.len() == edits.len()).then_some(())?;
        let seams =
            edited.placements.iter().flat_map(|placed| [placed.span.start, placed.span.end]);
        let joins_words = |&seam: &usize| {
            let (before, after) = edited.text.split_at(seam);
            before.ends_with(is_name_part) && after.starts_with(is_name_part)
        };
        let seams = BTreeSet::from_iter(seams.filter(joins_words));
        let spaces = Vec::from_iter(seams.into_iter().map(|seam| Edit::insert(seam, " ")));
        let spaced = Edited::new(&edited.text, &spaces)?;
        let earlier = Vec::from_iter(edited.origins());
        let mut origins =
            Vec::from_iter(spaced.origins().map(|at| self.origin(earlier[at]) as u32));
        let program = Program::parse(spaced.text).ok()?;
        origins.resize(program.text().len(), self.origin(usize::MAX) as u32);
        Some(Self { program, origins })
    }
}

/// A parser that has no tree for any program once it has failed.
pub type Read<'r> = dyn FnMut(&Program) -> Option<Tree> + 'r;

/// Does `work`, or else gives the first error of `parse`.
pub fn reading<T>(parse: &mut Parse, work: impl FnOnce(&mut Read) -> T) -> Result<T> {
    let mut state = Ok(());
    let done = work(&mut |program| {
        state.as_ref().ok()?;
        parse(program).map_err(|error| state = Err(error)).ok()?
    });
    state.map(|()| done)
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
    pub fn of(program: &Program) -> Self {
        let text = program.text();
        let directives =
            directive_lines(text).filter(|line| &text[line.range()] != NOT_SELF_CHECKING);
        let mut size = Self { weight: 0, bytes: 0 };
        for line in directives {
            size.weight += 1 + text[line.range()].split_whitespace().count();
        }
        for token in tokens_of(program).into_iter().filter(|token| !token.is(";")) {
            size.weight += token_weight(token);
            size.bytes += token.text.len();
        }
        size
    }
}

pub fn token_weight(token: Token) -> usize {
    match (token.kind, token.text) {
        (TokenKind::Text, _) | (TokenKind::Close, "\"") => 0,
        (TokenKind::Word, "null" | "true" | "false" | "Unit" | "Any" | "Int") => 1,
        (TokenKind::Word, _) => 2,
        _ => 1,
    }
}
