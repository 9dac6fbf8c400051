//! The steps that take a compiler: from sources to an artifact, and from artifacts to code to run.

mod artifact;
mod compilers;

pub use artifact::{Artifact, Executable};
pub use compilers::{Compilers, Effort, LIBRARY_FAILED, Options};
