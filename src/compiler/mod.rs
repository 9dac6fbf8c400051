//! Compiling and running batches of programs in child processes.

mod backend;
mod outcome;
mod probes;
mod session;

pub use backend::{Backend, Backends};
pub use outcome::*;
pub use probes::Probes;
pub use session::{Request, Session, Stage};
