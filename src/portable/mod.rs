//! Where Kotlin's platforms may differ, and the limits that each has. No I/O.
//!
//! A rule finds its hazards in the source alone. Whether one of them excuses a given difference is
//! for the oracle to say, which knows what ran.

mod initialisation;
mod limits;
mod names;
mod reach;
mod rendering;
mod rule;
mod source;
mod table;
mod types;
mod values;

pub use limits::{Peer, compiler_limit, explains_rejection, run_time_limit};
pub use names::{is_unportable, renders_its_operands};
pub use reach::Reach;
pub use rule::{Effect, Hazard, Observed, Rule, hazards, rules_in};
pub use source::{child, children};
pub use table::RULES;
pub use types::{has_stable_identity, renders_portably};
