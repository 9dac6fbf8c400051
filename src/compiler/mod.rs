//! Building, linking and running programs in child processes.
//!
//! Each folder uses only those before it: `process`, `host`, `backend`, `plan`, `build`, `run`,
//! `batch`, `treatment`. [`Session`] puts them together.

mod archive;
mod backend;
mod batch;
mod build;
mod host;
mod outcome;
mod plan;
mod probes;
mod process;
mod request;
mod run;
mod session;
mod set_up;
mod treatment;
mod tuning;
pub mod typing;

pub use archive::archive_classes;
pub use backend::{ASSERTIONS, Backend, Backends, VERIFICATION};
pub use build::Artifact;
pub use outcome::*;
pub use plan::{TRACER, TRACER_PACKAGE};
pub use probes::Probes;
pub use request::{Request, Stage};
pub use session::Session;
#[cfg(feature = "internals")]
pub use {batch::CompiledCode, build::Executable, host::CompileReply, run::RunReply};
