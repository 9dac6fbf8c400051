//! The texts that the export and module oracles give the compiler in place of a program's own.

mod export;
mod modules;

pub use export::Exports;
pub use modules::Split;
