//! What a search is told: what it may change, what a try costs, and how each try went.

use super::tuning::LARGE_FIXED_COST;
use super::wrappers::Wrappers;

/// What the search may change.
#[derive(Debug, Clone)]
pub enum Goal {
    /// The bug shows in compiling or loading, so what `box()` returns is given up.
    Compile,
    /// A witness says whether a candidate is right.
    Run,
    /// The witness is the candidate without these wrappers.
    Unwrap(Wrappers),
    /// There is no witness.
    KeepMeaning,
}

#[derive(Debug, Clone, Copy)]
pub struct Costs {
    /// What a batch costs however small it is, in the bytes of source that would cost as much.
    pub fixed: usize,
    /// A batch ends at the first candidate that keeps the bug, or each such one costs a time-out.
    pub is_success_costly: bool,
    /// Try even the changes that are unlikely to repay their compile.
    pub is_thorough: bool,
}

impl Costs {
    /// Whether so large a part of a batch's cost is fixed that it pays to try everything at once.
    pub fn favour_large_batches(self) -> bool {
        self.fixed > LARGE_FIXED_COST
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Kept,
    /// It is a sound program, without the bug.
    Lost,
    /// It is rejected, or fails for a reason of its own.
    Invalid,
    /// The compiler accepted it, but a smaller candidate ended the batch.
    Valid,
}
