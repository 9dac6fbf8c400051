//! Kotlin's types and declarations as values. No I/O.

mod declaration;
mod display;
mod library;
mod model;
mod query;
mod writer;

pub use declaration::*;
pub use library::Library;
pub use model::*;
pub use writer::{DEFAULT_IMPORTS, TypeWriter, identifier};
