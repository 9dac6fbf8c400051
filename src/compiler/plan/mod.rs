//! The files and compiler calls that build and link a batch. Plans are plain values, which the
//! harness and the script for the stock compiler both follow.

mod build_plan;
pub mod driver;
mod flags;
mod layout;
mod lexed;
mod link_plan;
mod prepared;
mod script;
mod units;

pub use build_plan::{BuildPlan, Call, Places, Tool};
pub use flags::for_program as program_flags;
pub use layout::{Layout, Member, TRACER};
pub use link_plan::LinkPlan;
pub use prepared::{Prepared, TRACER_PACKAGE, slots_named, without_prefixes};
