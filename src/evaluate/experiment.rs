//! What an evaluation is asked to do.

use crate::config::Config;
use crate::mutate::Strategy;
use std::path::PathBuf;
use std::time::Duration;

/// Below the evaluation's directory: the usable seeds, and the campaign that holds the others' bugs.
pub const USABLE_SEEDS: &str = "seeds";
pub const FAILING_SEEDS: &str = "seed-findings";

pub struct Experiment {
    pub config: Config,
    pub out: PathBuf,
    pub strategies: Vec<Strategy>,
    pub feedback: Vec<bool>,
    pub trials: usize,
    /// The CPU time of one trial.
    pub budget: Duration,
    /// How many of the seeds to take, if not all.
    pub sample: Option<usize>,
    /// The release that says which findings are fixed.
    pub later: Option<String>,
    /// How many trials run at once.
    pub jobs: usize,
}
