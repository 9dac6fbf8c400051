//! Calls: programs that pass a value of an unusual type to declarations of every kind, in every way,
//! and check that it comes back. `docs/calls.md` describes them. No I/O.

mod entry;
mod model;
mod rules;
mod sample;
mod shape;
mod simplify;
#[cfg(test)]
mod tests;
mod tuning;
mod write;

pub use entry::Calls;
pub use model::SOURCE;
pub use sample::sample;
pub use shape::mechanism;
pub use simplify::Simplification;
