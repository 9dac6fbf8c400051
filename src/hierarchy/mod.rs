//! Class hierarchies that check themselves. A model says which override each call reaches, so one
//! backend is enough to judge its program. `docs/hierarchies.md` describes them. No I/O.

mod bases;
mod calls;
mod entry;
mod model;
mod resolve;
mod sample;
mod shape;
mod simplify;
#[cfg(test)]
mod tests;
mod tuning;
mod write;

pub use entry::{SOURCE, isolate};
pub use resolve::Resolved;
pub use sample::sample;
pub use shape::{Words, mechanism, most_telling};
pub use simplify::Simplification;
#[cfg(feature = "internals")]
pub use tuning::Size;
pub use tuning::USUAL_SIZE;
