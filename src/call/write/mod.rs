//! A model's Kotlin.

mod callee;
mod home;
mod invocation;
mod program;
mod writer;

pub use program::program;
