//! What several commands have in common.

use crate::config::Config;
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// The `--out` of the commands that work on a campaign's files.
#[derive(clap::Args)]
pub struct CampaignDirectory {
    /// The campaign's directory [env: TCE_OUT] [default: tce-out]
    #[arg(long, value_name = "DIR", global = true)]
    out: Option<PathBuf>,
}

impl CampaignDirectory {
    pub fn or_configured(self, config: &Config) -> PathBuf {
        self.out.unwrap_or_else(|| config.out())
    }

    /// For a command that makes no campaign of its own.
    pub fn existing(self, config: &Config) -> Result<PathBuf> {
        let out = self.or_configured(config);
        ensure!(
            out.is_dir(),
            "there is no campaign in {}; name its directory with --out",
            out.display()
        );
        Ok(out)
    }
}

/// How a command that did its work ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    NothingFound = 0,
    Found = 1,
}
