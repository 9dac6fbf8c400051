//! `tce setup`.

use super::Status;
use crate::config::Config;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_arguments: Arguments, _config: Config) -> Result<Status> {
    anyhow::bail!("not built yet")
}
