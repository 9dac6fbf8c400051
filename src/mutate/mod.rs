//! Mutators and generators, and the strategies that mix them. No I/O.

mod anonymize;
mod enumerate;
mod fill;
mod grammar;
mod hybrid;
mod merge;
mod models;
mod part;
mod preserve;
mod revision;
mod source;
mod strategy;
mod swap;
mod tuning;
mod tweak;

pub use preserve::{Forms, HELPERS_PACKAGE, HelperLibrary, Lean, introspection};
pub use source::*;
pub use strategy::{Strategy, mutate};
pub use tuning::{MAX_LARGE_MUTANT_BYTES, MAX_MUTANT_BYTES, size_limit};
