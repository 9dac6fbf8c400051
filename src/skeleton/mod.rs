//! Typed skeletons: a program's holes and scopes, and the stored form of a corpus entry. No I/O.

mod build;
mod entry;
mod facts;
mod model;
mod outline;
mod outside_world;
mod query;
mod validate;

pub use entry::{Entry, Lineage, MAX_ENTRY_BYTES, MODEL, Step};
pub use facts::FileFacts;
pub use model::*;
pub use outside_world::{outside_world_use, touches_outside_world, unvouched_use};
