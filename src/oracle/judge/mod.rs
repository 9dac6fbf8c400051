//! From the outcomes of a case to its verdict. No I/O: what is missing is asked for, and the case is
//! judged again once it is there.

mod compilation;
mod conclusion;
mod differences;
mod failures;
mod reflection;
mod report;
#[cfg(test)]
mod tests;
mod validity;

pub use conclusion::conclude;
pub use report::Needs;
