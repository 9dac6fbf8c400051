//! A coverage-guided fuzzer for the Kotlin compiler.
//!
//! Most users want the `tce` command. [`Mutator`] brings its mutations to a fuzz target of your own.

mod bundle;
mod call;
mod cli;
mod compiler;
mod config;
mod engine;
mod evaluate;
mod files;
mod generate;
mod hierarchy;
mod interrupt;
mod linux;
mod mutate;
mod mutator;
mod oracle;
mod portable;
mod project;
mod report;
mod routine;
mod skeleton;
mod specimen;
mod syntax;
mod toolchain;
mod triage;
mod types;

pub use cli::run_command_line;
pub use mutator::Mutator;

/// For `src/libfuzzer.rs`, which the binary and the fuzz target share. Not a stable API.
#[doc(hidden)]
pub use engine::target;

/// The private modules, for this repository's tests, benchmarks and fuzz targets. Not a stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($layer:ident),*) => { $(pub mod $layer { pub use crate::$layer::*; })* };
    }
    open!(syntax, types, skeleton, portable, generate, hierarchy, routine, call, mutate);
    open!(files, config, toolchain, compiler, oracle, triage, engine, report);
}
