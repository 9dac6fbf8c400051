//! Proposing smaller programs, and choosing which to try next. No I/O: the caller does the trying.

mod base;
mod change;
mod declarations;
mod deletions;
mod draft;
mod expressions;
mod inlining;
mod meaning;
mod names;
mod search;
mod steps;

pub use draft::{Draft, NOT_SELF_CHECKING, Size};
pub use meaning::FAILURE;
pub use search::{Candidate, Goal, Search};
pub use steps::{StepSearch, Wrappers};

#[cfg(test)]
mod tests;
