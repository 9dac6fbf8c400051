//! What generated code is made of: the types that it passes about, the one value that it has of
//! each, and its helpers. No I/O.

mod samples;
mod text;
mod types;

pub use samples::{Nulls, Samples, numbered};
pub use text::{Helper, KEEPER, PAUSED, braced, braced_within, needed_helpers};
pub use types::*;
