//! The numbers that shape hierarchies. Changing one changes what a random seed gives.

use std::ops::RangeInclusive;

/// How many classes a program declares, and how many members it tests.
pub struct Size {
    pub classes: RangeInclusive<u8>,
    pub members: RangeInclusive<usize>,
}

/// Nearly every bug needs at most five classes and one member. But most of a small program's cost is
/// fixed, and a large one holds many small ones; `docs/performance.md` compares the two.
pub const USUAL_SIZE: Size = Size { classes: 4..=8, members: 2..=4 };
/// With the library's, a drawn model stays far below this. A stored one with more is damaged.
pub const MOST_NODES: usize = 40;
/// Each call costs a lambda, and past this number they mostly repeat each other.
pub const MOST_CALLS: usize = 48;
/// Most drafts with Java in them break one of its rules, so a set of features gets many tries.
pub const DRAFTS: usize = 60;
/// How many of a program's failures are looked at, each as a program of its own.
pub const MOST_ISOLATED: usize = 3;
