//! Kotlin's types and declarations as values. No I/O.

mod declaration;
mod display;
mod indexing;
mod library;
mod model;
mod query;
mod substitution;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub use declaration::*;
pub use library::{Classifier, Library, Overloads};
pub use model::*;
pub use substitution::Substitution;
pub use table::{ClassTable, Side};
pub use writer::{DEFAULT_IMPORTS, TypeWriter, identifier};
