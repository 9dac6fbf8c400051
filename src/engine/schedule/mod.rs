//! What to do next: which activity, which parent, which source and which batch. No compiler runs here.

pub mod batcher;
pub mod checks;
pub mod credit;
pub mod parents;
pub mod role;
pub mod scheduler;
mod yields;
