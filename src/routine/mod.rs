//! Routines: programs of loops, jumps, exceptions, suspensions and arithmetic, whose log the
//! generator works out by running their model. `docs/routines.md` describes them. No I/O.

mod check;
mod entry;
mod evaluate;
mod helpers;
mod iteration;
mod model;
mod operator;
mod sample;
mod scope;
mod shape;
mod simplify;
#[cfg(test)]
mod tests;
mod tuning;
mod value;
mod write;

pub use entry::{Routine, SOURCE};
pub use sample::sample;
pub use simplify::Simplification;
