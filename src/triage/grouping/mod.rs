//! Which stored, catalogued or listed bug a program shows.

mod catalogue;
mod cause;
mod features;
mod index;
mod known;

pub use catalogue::{Catalogue, is_surely_in};
pub use features::Features;
pub use index::Index;
pub use known::KnownBugs;
