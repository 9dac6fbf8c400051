//! Programs as text: decoding, test-data directives, edits and syntax trees. No I/O.

mod declarations;
mod decode;
mod directives;
mod edit;
mod entry_point;
mod error;
mod expectation;
mod lexer;
mod markup;
mod parts;
mod platform;
mod program;
mod raw_tree;
mod sitter;
mod span;
mod test_cases;
mod tokens;
mod tree;

pub use decode::decode;
pub use directives::{Flags, MUST_COMPILE, NOT_SELF_CHECKING, PORTABLE, WRONG_BRANCH};
pub use edit::{Edit, Edited, apply_edits, moved};
pub use error::{MAX_NESTING, MAX_PROGRAM_BYTES, SyntaxError};
pub use expectation::Expectation;
pub use lexer::{Token, TokenKind, is_name_part, lex};
pub use platform::{Platform, Platforms};
pub use program::{Language, Module, Program, SourceFile};
pub use raw_tree::{RawNode, RawTree, SourceMap};
pub use sitter::{SyntaxTree, descendants};
pub use span::Span;
pub use test_cases::{TestCase, test_cases, with_tests};
pub use tokens::{dotted_name, tokenize};
pub use tree::{Node, Parse, Tree};
