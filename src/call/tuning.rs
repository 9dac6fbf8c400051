//! The numbers that shape generated calls. Changing one changes what a random seed gives.

use std::ops::RangeInclusive;

/// The first call that fails hides the rest, and a program has a fixed cost.
pub const CALLS: RangeInclusive<usize> = 3..=5;
/// Types round the innermost. Boxing goes wrong where two meet, and seldom needs three.
pub const TYPE_DEPTHS: [(usize, u32); 4] = [(0, 2), (1, 5), (2, 4), (3, 1)];
/// Parameters besides a receiver and a context.
pub const PARAMETER_COUNTS: [(usize, u32); 4] = [(0, 1), (1, 5), (2, 5), (3, 2)];
/// Most choices go with most others, so a choice that breaks a rule is drawn again a few times.
pub const TRIES_FOR_A_CHOICE: usize = 3;
/// A call is drawn as a plain one and so many changes.
pub const CHANGES: RangeInclusive<usize> = 4..=12;
