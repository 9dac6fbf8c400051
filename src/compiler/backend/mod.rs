//! Backends as data: a compiler, a platform and some flags.

mod capabilities;
mod class_path;
mod definitions;
mod llvm;
mod model;
mod resolve;

pub use llvm::{Linker, NATIVE_TARGET, STOP_AT_BITCODE, offline_flag};
pub use model::{ASSERTIONS, Backend, FIRST_K2, RELEASE_CACHE, VERIFICATION};
pub use resolve::{Backends, default_backend};
