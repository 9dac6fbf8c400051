//! From the libraries and plugins that a program names to files for one compiler and platform.

mod files;
mod gradle_module;
mod klib;
mod libraries;
mod plugins;
mod resolve;

pub use files::{AddedFile, Origin, Resolved};
