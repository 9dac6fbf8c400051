//! `tce mark`.

use super::{CampaignDirectory, Status};
use crate::config::Config;
use crate::triage::{Mark, Overview, check_ticket};
use anyhow::{Result, ensure};
use std::io::Write;

/// Record what has become of a finding
#[derive(clap::Args)]
#[command(
    disable_help_subcommand = true,
    subcommand_value_name = "MARK",
    after_help = "\
Examples:
  tce mark crash-3811582925 filed KT-80123
  tce mark 3811 duplicate c15e          the start of a hash is enough
  tce mark 3811 false --out nightly
  tce mark 3811 open                    take the mark back

A marked finding fails no run, and `tce findings` lists it only with --all."
)]
pub struct Arguments {
    /// The finding's id
    id: String,
    #[command(subcommand)]
    mark: Choice,
    #[command(flatten)]
    directory: CampaignDirectory,
}

#[derive(clap::Subcommand)]
enum Choice {
    /// It is in the tracker
    Filed { ticket: String },
    /// It is the same bug as another finding
    Duplicate { id: String },
    /// It is no bug
    False,
    /// It still needs a decision
    Open,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let overview = Overview::of(&arguments.directory.existing(&config)?, &config)?;
    let finding = overview.find(&arguments.id)?;
    let mark = match arguments.mark {
        Choice::Filed { ticket } => {
            check_ticket(&ticket)?;
            Mark::Filed { ticket: ticket.trim().into() }
        }
        Choice::Duplicate { id } => {
            let original = overview.find(&id)?;
            let chain = std::iter::successors(Some(original), |it| match it.mark() {
                Mark::Duplicate { of } => overview.find(of).ok(),
                _ => None,
            });
            ensure!(
                chain.take(overview.findings.len()).all(|it| it.id != finding.id),
                "that would make {} a duplicate of itself",
                finding.id
            );
            Mark::Duplicate { of: original.id.clone() }
        }
        Choice::False => Mark::False,
        Choice::Open => Mark::Open,
    };
    finding.set_mark(mark.clone())?;
    writeln!(std::io::stdout(), "{} is {mark}", finding.id)?;
    Ok(Status::NothingFound)
}
