//! A place where a permitted difference could arise, and the way to find out whether it did.

use crate::syntax::{Edit, Span};
use crate::types::Type;

#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub span: Span,
    /// The construct that must have run first. It is `span`, unless its effect shows elsewhere.
    pub origin: Span,
    pub test: Test,
}

impl Site {
    pub fn new(span: Span, test: Test) -> Self {
        Self { span, origin: span, test }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    /// Log the operands of this code, and how it ends.
    Watch {
        operands: Vec<Operand>,
        /// The type of its value, if the value is to be logged too.
        value: Option<Type>,
        /// It has no other effect, so one backend can be given another's value or exception.
        is_replayed: bool,
    },
    /// Replay the text that this value becomes.
    Render { shows_operand: bool },
    /// Log `input` and `code`, which have no effects, next to code that must stay as it is.
    Evaluate { input: String, code: String, joint: Joint },
    /// Put a portable construct in its place.
    Replace(Vec<Edit>),
    /// Only how the run ends can tell.
    Ending,
    /// Ask a platform on which the program is known to fail.
    IgnoredPlatform,
    /// Nothing can tell.
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operand {
    pub span: Span,
    /// It can be read a second time, which keeps a smart cast of it.
    pub is_variable: bool,
}

/// How the logging is joined to the code of a site without losing its smart casts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Joint {
    /// With `&&`, to a condition that casts when it holds.
    And,
    /// With `||`, to a condition that casts when it fails.
    Or,
    /// As a statement before it.
    Before,
    /// In an `also` after it, where its value is `it`.
    After,
}
