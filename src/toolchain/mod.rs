//! Finding, fetching and instrumenting compilers.

mod cache;
mod compiler;
mod distribution;
mod export;
mod harness;
mod instrument;
mod maven;
mod programs;
mod releases;
mod task;
mod version;

pub use compiler::Toolchain;
pub use programs::{java, java_version, llvm, node};
pub use releases::releases_at_hand;
pub use task::output_of;
pub use version::Version;
