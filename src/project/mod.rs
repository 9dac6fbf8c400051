//! Seeds from a real project: each of its tests, with the slice of the project that the test reaches.

mod build_files;
mod import;
mod junit;
mod layout;
mod seed;
mod slice;
mod source;
mod text;
mod trial;

pub use import::{Imported, Project};
