//! Tweaks of declarations.

pub mod add_modifier;
pub mod class_kind;
pub mod default_argument;
pub mod localise;
pub mod nullability;
pub mod property;
pub mod receiver;
pub mod reified;
pub mod remove_modifier;
pub mod retype;
pub mod supertype;
pub mod variance;
