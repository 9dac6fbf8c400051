//! Proposing smaller programs, and choosing which to try next. No I/O: the caller does the parsing
//! and the trying.

mod base;
mod batch;
mod candidates;
mod change;
mod goal;
mod natural;
mod passes;
mod probabilities;
mod search;
mod steps;
mod tracked;
mod tuning;
mod wrappers;

pub use candidates::Candidate;
pub use goal::{Answer, Costs, Goal};
pub use natural::natural_forms;
pub use passes::meaning::FAILURE;
pub use search::Search;
pub use steps::StepSearch;
pub use tracked::NOT_SELF_CHECKING;
