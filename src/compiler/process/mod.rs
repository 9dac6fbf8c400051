//! Child processes that are held to limits and never outlive us.

mod child;
mod java;
mod pool;
mod scratch;
mod server;

pub use child::{CpuMeter, Limits, Process, Stop};
pub use java::{java_command, property};
pub use pool::Pool;
pub use scratch::Workspace;
pub use server::Server;
