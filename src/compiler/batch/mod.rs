//! Many programs share one compile, and each gets the outcome that it would have had alone.

mod attribution;
mod grouping;
mod queue;
mod slow;

#[cfg(feature = "internals")]
pub use queue::CompiledCode;
pub use queue::{BatchQueue, Proven, TRIVIAL_PROGRAM, Tamper};
pub use slow::ordinary_code;
