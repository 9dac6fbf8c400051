//! Campaigns, and their connection to libFuzzer.
//!
//! libFuzzer runs one input at a time, and the compiler is cheap only in batches. So a campaign's
//! workers mutate and compile ahead, from the parents that libFuzzer offered, and the custom mutator
//! hands libFuzzer mutants whose coverage is already known.

mod breeding;
mod campaign;
mod claims;
mod link;
mod loading;
mod measure;
mod memory;
mod novelty;
mod parents;
mod progress;
mod regions;
mod replay;
mod resources;
mod round;
pub mod seeds;
mod sightings;
mod staging;
mod stats;
mod supervisor;
pub mod target;
mod visiting;
mod visits;
mod worker;

pub use campaign::BRIEF;
#[cfg(feature = "internals")]
pub use measure::Measurer;
pub use replay::replay;
pub use resources::{load_resources, own_forms};
pub use seeds::directories as seed_directories;
pub use stats::{PackageCoverage, Sample, Stats, read_history};
pub use supervisor::supervise;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For threads that judge programs: syntax trees are walked by recursion.
const STACK_BYTES: usize = 64 << 20;

/// A panic in one worker ends the campaign; the others must still get to the summary.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
