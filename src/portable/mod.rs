//! Where Kotlin's platforms may differ, and the limits that each has. No I/O.
//!
//! A rule finds its constructs in a typed program and says how to test each. Whether one of them
//! caused a given difference is for the oracle to prove, which can run programs.

mod flow;
mod limits;
mod names;
mod observation;
mod permits;
mod rule;
mod site;
mod sites;
mod source;
mod table;
mod types;

pub use limits::{Peer, compiler_limit, explains_rejection, is_set_up_error, run_time_limit};
pub use names::{is_unportable, renders_its_operands};
pub use observation::{EXHAUSTED, Observation, Observed, Signs, Value};
pub use rule::{Fix, Hazard, Rule, Scope};
pub use site::{Joint, Operand, Site, Test};
pub use source::Source;
#[cfg(any(test, feature = "internals"))]
pub use table::RULES;
pub use table::{hazards, rules_of};
pub use types::{has_stable_identity, renders_portably};
