//! What several commands have in common.

use crate::config::Config;
use std::path::PathBuf;

/// The `--out` of the commands that work on a campaign's files.
#[derive(clap::Args)]
pub struct CampaignDirectory {
    /// The campaign's directory [env: TCE_OUT] [default: tce-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl CampaignDirectory {
    pub fn or_configured(self, config: &Config) -> PathBuf {
        self.out.unwrap_or_else(|| config.out())
    }
}

/// How a command that did its work ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    NothingFound = 0,
    Found = 1,
}
