//! One way to make a program smaller.

use crate::syntax::{Edit, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pass {
    /// Everything that `box()` does not lead to.
    Unreachable,
    /// Everything but one declaration and what it needs.
    Slice,
    /// Another function becomes `box()`.
    Reroot,
    /// One expression becomes `box()`.
    Extract,
    Statements,
    Statement,
    /// A declaration whose name still occurs, perhaps meaning something else.
    MentionedDeclaration,
    KeepStatement,
    Body,
    Directive,
    Parameter,
    TypeParameter,
    Supertype,
    /// A modifier, an annotation, a written type or the like.
    Detail,
    /// Parentheses or braces round one thing.
    Brackets,
    Argument,
    Inline,
    /// A declaration moves to the top level.
    Lift,
    /// A part takes the place of the whole, and has its type or need not.
    Hoist,
    /// The same, with types that differ or are not known.
    BlindHoist,
    /// The simplest expression of the same type.
    Simplest,
    /// A literal that may or may not fit.
    Guess,
    /// What nothing uses, or what only overrides another.
    Leftover,
    RenameAll,
    Rename,
}

impl Pass {
    /// Whether the code that it edits is gone afterwards, and not merely moved or renamed.
    pub fn removes_code(self) -> bool {
        !matches!(self, Self::Brackets | Self::Inline | Self::Lift | Self::RenameAll | Self::Rename)
    }
}

#[derive(Debug, Clone)]
pub struct Change {
    pub pass: Pass,
    pub edits: Vec<Edit>,
    /// What it is about, if its edits depend on the rest of the program.
    pub anchor: Option<Span>,
}

impl Change {
    pub fn new(pass: Pass, edits: impl Into<Vec<Edit>>) -> Self {
        Self { pass, edits: edits.into(), anchor: None }
    }

    pub fn about(self, anchor: Span) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// `part` takes the place of `whole`.
    pub fn hoist(pass: Pass, whole: Span, part: Span) -> Self {
        let sides = [Span::new(whole.start, part.start), Span::new(part.end, whole.end)];
        Self::new(pass, sides.map(Edit::delete))
    }
}
