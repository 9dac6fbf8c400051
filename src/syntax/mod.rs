//! Programs as text: decoding, test-data directives, edits and syntax trees. No I/O.

mod decode;
mod directives;
mod edit;
mod expectation;
pub mod lexer;
mod markup;
mod platform;
mod program;
mod raw_tree;
mod sitter;
mod tokens;
mod tree;

pub use decode::decode;
pub use directives::{Flags, WRONG_BRANCH};
pub use edit::{Edit, Span, apply_edits};
pub use expectation::Expectation;
pub use platform::{Platform, Platforms};
pub use program::{Language, Module, Program, SourceFile};
pub use raw_tree::{RawNode, RawTree, SourceMap};
pub use sitter::{SyntaxTree, descendants, is_misread};
pub use tokens::{Token, dotted_name, tokenize};
pub use tree::{Node, Tree};

/// The largest program, in bytes. The largest of the compiler's own tests is an eighth of this.
pub const MAX_PROGRAM_BYTES: usize = 1 << 20;
/// The deepest nesting of brackets and string templates. The parser aborts at 513.
pub const MAX_NESTING: usize = 200;

/// Why some bytes are not a program.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("it is not text in UTF-8 or UTF-16")]
    NotText,
    #[error("it holds no code")]
    Empty,
    #[error("it is larger than the limit of {MAX_PROGRAM_BYTES} bytes")]
    TooLarge,
    #[error("it nests deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("line {line}: {problem}")]
    Directive { line: usize, problem: String },
}
