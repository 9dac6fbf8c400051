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
    RenameAll,
    Rename,
}

impl Pass {
    /// How often a change keeps the bug, until the reduction at hand says otherwise.
    pub fn prior(self) -> f64 {
        match self {
            Self::Unreachable | Self::RenameAll | Self::Rename | Self::Directive => 0.7,
            Self::Statement | Self::Statements | Self::Inline | Self::Parameter => 0.5,
            Self::Simplest | Self::Detail | Self::Supertype | Self::Body => 0.4,
            Self::Hoist | Self::TypeParameter | Self::Reroot => 0.3,
            Self::Slice | Self::KeepStatement | Self::Lift => 0.2,
            Self::Argument | Self::BlindHoist => 0.1,
            Self::Guess | Self::MentionedDeclaration => 0.03,
        }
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
