//! Campaigns, and the glue to libFuzzer.

mod resources;
mod stats;

pub use resources::{load_resources, own_forms};
pub use stats::{MutatorStats, PackageCoverage, Sample, Stats, read_history};
