//! `tce report`.

use super::{CampaignDirectory, Status};
use crate::config::Config;
use crate::report;
use anyhow::Result;
use std::io::Write;

/// Writes a campaign's findings and figures as one HTML page, and prints its path
#[derive(clap::Args)]
#[command(after_help = "\
The page is report.html in the campaign's directory. It needs no network and no other file,
and can be written while the campaign runs.

Examples:
  tce report                            write tce-out/report.html
  xdg-open \"$(tce report --out night)\"  write the page of another campaign, and open it")]
pub struct Arguments {
    #[command(flatten)]
    campaign: CampaignDirectory,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let page = report::write(&arguments.campaign.or_configured(&config), &config)?;
    writeln!(std::io::stdout(), "{}", page.display())?;
    Ok(Status::NothingFound)
}
