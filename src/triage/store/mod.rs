//! What triage keeps in a campaign's directory.

mod directory;
mod finding;
mod format;
mod notation;
mod record;
mod samples;

pub use directory::{Listing, Store, Unreadable};
pub use finding::{EQUIVALENT, Files, Finding, ORIGINAL, REDUCED, read_entry, short_hash};
pub use notation::{former_signature, parse_signature};
pub use record::{Divergence, Explanation, MutationStep, Record, Trigger};
pub use samples::{Sample, Sampler, UNCONFIRMED};
