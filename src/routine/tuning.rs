//! The numbers that shape routines. Changing one changes what a random seed gives.

use std::ops::{Range, RangeInclusive};

/// About how many nodes a routine has: enough for constructs to meet, and about 3 kB of text.
pub const NODES: RangeInclusive<usize> = 70..=170;
/// Deeper code is seldom reached, and hard to read.
pub const DEPTH: usize = 9;
/// With some features off for a routine, the rest meet each other far more often.
pub const SHARE_OF_FEATURES_ON: Range<f64> = 0.35..0.85;
/// Few types, so that variables are often of use to each other.
pub const TYPES: RangeInclusive<usize> = 2..=5;
/// How often a number is at or beside an edge of some type.
pub const BOUNDARY_SHARE: f64 = 0.3;

/// The nodes that a run may visit. A routine that needs more is dropped, as it may never end.
pub const FUEL: usize = 20_000;
/// The log stands in the program, and a short one says too little.
pub const LOG_BYTES: Range<usize> = 8..900;
/// Code that never runs can show only crashes.
pub const LEAST_REACHED_SHARE: f64 = 0.5;
/// Strings that double in a loop would fill the memory.
pub const LONGEST_STRING: usize = 200;

/// `break` and `continue` leave inlined lambdas, and `when` has guards, from this language version on.
pub const MODERN_JUMPS: (u32, u32) = (2, 2);
/// Routines rely on the smart casts of the K2 frontend.
pub const OLDEST_LANGUAGE: (u32, u32) = (2, 0);
