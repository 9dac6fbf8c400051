//! Which stored or listed bug a program shows.

mod features;
mod index;
mod known;

pub use features::Features;
pub use index::Index;
pub use known::KnownBugs;
