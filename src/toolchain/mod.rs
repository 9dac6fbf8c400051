//! Finding, fetching and instrumenting compilers.

mod additions;
mod archive;
mod cache;
mod compiler;
mod distribution;
mod export;
mod harness;
mod instrument;
mod jdk_check;
mod launchers;
mod lines;
mod maven;
mod plugin_check;
mod programs;
mod releases;
mod standard_libraries;
mod task;
mod version;

pub use additions::{AddedFile, Origin, Resolved};
pub use compiler::Toolchain;
pub use distribution::smallest_download;
pub use instrument::Instrumented;
pub use lines::{SourceClass, SourceMethod};
pub use programs::{java, java_version, llvm, node};
pub use releases::{published_releases, releases_at_hand};
pub use task::{Task, output_of};
pub use version::{Version, age};
