//! A hierarchy as a program.

mod checks;
mod files;
mod java;
mod kotlin;
mod writer;

pub use checks::failed_calls;
