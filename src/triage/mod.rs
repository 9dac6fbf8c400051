//! From symptoms to a few reports: signatures, confirmation, reduction, grouping and the store.

mod box_test;
mod campaign;
mod confirm;
mod constructs;
mod describe;
mod dismissed;
mod filing;
mod job;
mod known;
mod ledger;
mod markdown;
mod outline;
mod presence;
mod recheck;
mod record;
mod reduction;
mod shrink;
mod signature;
mod stack;
mod store;
mod survey;
mod trial;
mod work;

pub use campaign::{Sighting, Summary, Triage};
pub use confirm::confirm;
#[cfg(feature = "internals")]
pub use constructs::Makeup;
pub use constructs::constructs;
pub use describe::libfuzzer_failure;
pub use dismissed::{Sample, UNCONFIRMED};
pub use known::KnownBugs;
pub use presence::Presence;
pub use recheck::{Bug, first_finding};
pub use record::{Record, StoredDifference};
pub use reduction::reduce;
pub use signature::{Signature, signature};
pub use store::{Finding, Listing, Store, Unreadable, read_entry};
pub use work::{Backlog, News};
