//! What a form is, how files of forms are read, and the programs that test one.

pub mod form;
pub mod format;
pub mod library;
pub mod probe;
