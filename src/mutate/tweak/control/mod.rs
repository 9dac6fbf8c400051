//! Tweaks of control flow.

pub mod branch;
pub mod closure;
pub mod label;
pub mod lines;
pub mod loops;
pub mod try_block;
