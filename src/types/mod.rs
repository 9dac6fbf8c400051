//! Kotlin's types and declarations as values. No I/O.

mod declaration;
mod library;
mod model;

pub use declaration::*;
pub use library::Library;
pub use model::*;
