//! Runs linked programs, each confined and held to limits on time, memory and output.

mod native;
mod report;
mod runners;

#[cfg(feature = "internals")]
pub use report::RunReply;
pub use runners::Runners;
