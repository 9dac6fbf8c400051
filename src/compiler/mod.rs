//! Compiling and running batches of programs in child processes.

mod attempt;
mod backend;
mod batch;
mod blame;
mod capabilities;
mod driver;
mod ending;
mod flags;
mod host;
mod native;
mod outcome;
mod parse;
mod plan;
mod probes;
mod process;
mod protocol;
mod report;
mod run;
mod scratch;
mod session;
mod shared;
mod slow;
mod source;
mod stock;
pub mod typing;

pub use backend::{Backend, Backends};
pub use outcome::*;
pub use plan::{TRACER, TRACER_PACKAGE};
pub use probes::Probes;
#[cfg(feature = "internals")]
pub use protocol::{read_frame, write_frame};
#[cfg(feature = "internals")]
pub use run::CompiledCode;
pub use session::{Request, Session, Stage};
