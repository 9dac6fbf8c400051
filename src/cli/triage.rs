//! `tce triage`.

use super::{CampaignDirectory, Status};
use crate::compiler::Backends;
use crate::config::Config;
use crate::engine::finish_triage;
use crate::triage::Effort;
use anyhow::Result;
use std::time::Duration;

/// Finish reducing, grouping and assessing what a campaign has left, without fuzzing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce triage                       until nothing waits
  tce triage --regroup --out old   first derive the findings anew from all sightings

Exit status: 0 nothing new, 1 a waiting program has become a new finding, 2 bad usage or set-up")]
pub struct Arguments {
    /// Stop after about this long
    #[arg(long, value_name = "SECS")]
    time: Option<u64>,
    /// Place every sighting again, with this version's rules and the catalogues of today
    #[arg(long)]
    regroup: bool,
    /// Check every guess, and not only a sample
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    directory: CampaignDirectory,
}

pub fn run(arguments: Arguments, mut config: Config) -> Result<Status> {
    config.out = Some(arguments.directory.existing(&config)?);
    let effort = if arguments.all { Effort::Exhaustive } else { Effort::Finishing };
    let (backends, time) = (Backends::resolve(&config)?, arguments.time.map(Duration::from_secs));
    let summary = finish_triage(&config, &backends, effort, arguments.regroup, time)?;
    let rest = if summary.backlog.is_some() { "time is up" } else { "nothing waits" };
    eprintln!("tce: {} findings ({} new); {rest}", summary.findings, summary.new_findings);
    Ok(if summary.new_findings > 0 { Status::Found } else { Status::NothingFound })
}
