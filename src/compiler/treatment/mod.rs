//! The texts that the export and module oracles give the compiler in place of a program's own.

mod compile;
mod export;
mod modules;

pub use compile::{PlainCompiler, as_compiled, compile};
