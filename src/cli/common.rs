//! What several commands have in common.

use crate::config::Config;
use crate::syntax::{Library, Plugin};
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

/// What programs are compiled and run with.
#[derive(clap::Args)]
pub struct Dependencies {
    /// A library for the programs; may be repeated [env: TCE_LIBRARIES]
    #[arg(long, global = true, value_name = "GROUP:ARTIFACT:VERSION|FILE")]
    library: Vec<Library>,
    /// A compiler plugin, such as serialization or allopen:annotation=a.B; may be repeated [env: TCE_PLUGINS]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    plugin: Vec<Plugin>,
}

impl Dependencies {
    pub fn apply_to(self, config: &mut Config) {
        if !self.library.is_empty() {
            config.libraries = self.library;
        }
        if !self.plugin.is_empty() {
            config.plugins = self.plugin;
        }
    }
}

/// How a command that did its work ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    NothingFound = 0,
    Found = 1,
}
