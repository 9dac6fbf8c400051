//! Whether a symptom repeats, and whether another compiler has a bug.

mod bug;
mod confirm;
mod presence;
mod stored;

pub use bug::Bug;
pub use confirm::{confirm, first_finding, needs_witness};
pub use presence::Presence;
