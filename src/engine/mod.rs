//! Campaigns, and their connection to libFuzzer.
//!
//! libFuzzer runs one input at a time, and the compiler is cheap only in batches. So workers mutate
//! and compile ahead, from the parents that libFuzzer offered, and the custom mutator hands
//! libFuzzer mutants whose coverage is already known.
//!
//! `schedule` decides what to do next, `stages` turn each task into its result, and `campaign`
//! passes the values between them.

mod campaign;
mod coverage;
mod finish;
mod replay;
mod resources;
mod schedule;
pub mod seeds;
mod stages;
pub mod target;
mod tuning;
mod workers;

pub use campaign::supervisor::supervise;
#[cfg(feature = "internals")]
pub use coverage::Profiler;
pub use coverage::{Regions, measure_reached, read_reached};
pub use finish::finish_triage;
pub use replay::replay;
pub use resources::{load_resources, own_forms};
