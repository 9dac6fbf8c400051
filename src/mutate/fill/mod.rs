//! Type-Centric Enumeration: holes get other expressions of their type.

use super::Mutator;

/// The weights add up to 30.
pub const MUTATORS: &[(&dyn Mutator, u32)] = &[];
