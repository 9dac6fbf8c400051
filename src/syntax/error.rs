//! The limits on a program, and why some bytes are none.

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
