//! Typed skeletons: a program's holes and scopes, and the stored form of a corpus entry. No I/O.

mod entry;
mod facts;
mod model;

pub use entry::{Entry, Lineage, Step};
pub use facts::FileFacts;
pub use model::*;
