//! From symptoms to a few reports: signatures, confirmation, reduction, grouping and the store.

mod campaign;
mod confirm;
mod describe;
mod known;
mod record;
mod signature;
mod stack;
mod store;

pub use campaign::{News, Sighting, Triage};
pub use confirm::confirm;
pub use describe::libfuzzer_failure;
pub use known::KnownBugs;
pub use record::{Record, StoredDifference, StoredStep};
pub use signature::{Signature, signature};
pub use store::{Finding, Store};
