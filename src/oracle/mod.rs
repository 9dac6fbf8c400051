//! Judging programs: running them everywhere, comparing the runs, and proving excuses.

mod behaviour;
mod case;
mod gather;
mod judge;
mod proof;
mod safety;
mod subject;
mod trace;
mod verdict;

pub use gather::judge;
pub use safety::reason_not_to_run;
pub use subject::{Plan, Subject, Tracing};
pub use trace::trace;
#[cfg(feature = "internals")]
pub use trace::trace_for_batches;
pub use verdict::*;
