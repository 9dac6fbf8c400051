//! Proposing smaller programs, and choosing which to try next. No I/O: the caller does the trying.

mod base;
mod candidates;
mod change;
mod declarations;
mod deletions;
mod draft;
mod expressions;
mod goal;
mod inlining;
mod meaning;
mod names;
mod odds;
mod search;
mod steps;

pub use draft::{Draft, NOT_SELF_CHECKING, Size};
pub use goal::{Answer, Costs, Goal};
pub use meaning::FAILURE;
pub use search::{Candidate, Search};
pub use steps::{StepSearch, Wrappers};

#[cfg(test)]
mod tests;
