//! From symptoms to a few reports. A symptom is confirmed, stored, reduced, and grouped with its likes.

mod ask;
mod assess;
mod box_test;
mod by_command;
mod constructs;
mod filing;
mod grouping;
mod isolation;
pub mod outline;
mod overview;
mod recheck;
mod reduction;
mod shrink;
mod stage;
mod store;
mod symptom;
mod tuning;

pub use by_command::{TestCommand, reduce_by_command};
pub use grouping::{Features, KnownBugs};
pub use isolation::isolate;
pub use overview::Overview;
pub use recheck::{Bug, Presence, confirm, first_finding};
pub use reduction::reduce;
pub use stage::{Backlog, Effort, News, Sighting, Summary, Triage};
pub use store::{
    Divergence, Finding, Mark, Record, Sample, Store, UNCONFIRMED, Unreadable, check_ticket,
    read_entry,
};
pub use symptom::{Signature, libfuzzer_failure, signature};
#[cfg(feature = "internals")]
pub use {
    box_test::box_test,
    constructs::{Makeup, constructs, misread},
    filing::standalone,
    grouping::{Catalogue, Index},
    reduction::ModelSearch,
    shrink::{Answer, Costs, Goal, Search, StepSearch, natural_forms},
    store::{Basis, Need, Placement, read_record},
};
