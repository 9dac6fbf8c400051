//! Tweaks of expressions.

pub mod brackets;
pub mod cast;
pub mod literal;
pub mod named_argument;
pub mod null_operator;
pub mod operator;
pub mod operator_call;
pub mod reference;
