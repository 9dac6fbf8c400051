//! The numbers that shape mutants. Changing one changes what a random seed gives.

/// No source grows a program past this many bytes, or past its parent's size if that is larger:
/// compile time grows with size, and bugs do not.
pub const MAX_MUTANT_BYTES: usize = 12_000;
