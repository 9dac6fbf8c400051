//! What identifies a symptom, and how it is put in words.

pub mod describe;
mod failure;
mod signature;
pub mod stack;

pub use describe::libfuzzer_failure;
pub use failure::{Failure, STACK_OVERFLOW, is_overflow};
pub use signature::{Signature, signature, telling_backends};
