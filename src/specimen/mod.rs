//! The types that generated code passes about, and the one value that it has of each. No I/O.

mod samples;
mod types;

pub use samples::{Nulls, Samples, numbered};
pub use types::*;
