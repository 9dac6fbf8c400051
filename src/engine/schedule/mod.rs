//! What to do next: which activity, which parent, which source and which batch. No compiler runs here.

pub mod batcher;
pub mod checks;
pub mod parents;
pub mod scheduler;
