//! What triage keeps in a campaign's directory.

mod assessment;
mod directory;
mod entries;
mod finding;
mod format;
mod marks;
mod notation;
mod record;
mod samples;

pub use crate::toolchain::age;
pub use assessment::{Need, Release};
pub use directory::{Listing, Store, Unreadable};
pub use entries::{now, short_hash};
pub use finding::{EQUIVALENT, Files, Finding, ORIGINAL, RECORD, REDUCED, read_entry};
pub use format::read as read_record;
pub use marks::{DatedMark, Mark, check_ticket};
pub use notation::{former_signature, parse_signature};
pub use record::{Basis, Divergence, Explanation, MutationStep, Placement, Record, Trigger};
pub use samples::{Sample, Sampler, UNCONFIRMED};
