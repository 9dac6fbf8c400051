//! `tce setup`.

use super::Status;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::engine::load_resources;
use anyhow::Result;
use std::io::Write;

/// Fetch and instrument a compiler, so that later commands need no network
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce setup
  tce setup --kotlin 2.2.0 --backends native,jvm
  tce setup --kotlin ~/kotlin/dist/kotlinc

It also fetches the `baseline` of tce.toml or TCE_BASELINE.
Everything goes into TCE_CACHE, by default ~/.cache/tce.")]
pub struct Arguments {}

pub fn run(_arguments: Arguments, config: Config) -> Result<Status> {
    let backends = Backends::resolve(&config)?;
    let instrumented = backends.toolchain.instrumented()?;
    load_resources(&mut Session::new(&config)?, &backends, &config)?;
    super::fuzz::baseline(&config)?;
    for notice in &backends.notices {
        eprintln!("tce: {notice}");
    }
    let names: Vec<&str> = backends.enabled.iter().map(|backend| backend.name.as_str()).collect();
    let build = &backends.toolchain.build;
    writeln!(
        std::io::stdout(),
        "Kotlin {build} is ready: {} probes; backends {}",
        instrumented.probes,
        names.join(", ")
    )?;
    Ok(Status::NothingFound)
}
