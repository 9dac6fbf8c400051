//! `tce setup`.

use super::Status;
use crate::compiler::{Backends, Session, archive_classes};
use crate::config::{Config, DEFAULT_KOTLIN};
use crate::engine::load_resources;
use crate::interrupt;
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
    // Not every JVM can write an archive, and all work without one.
    if let Err(error) = archive_classes(&backends) {
        interrupt::check()?;
        eprintln!("tce: compilers will start more slowly, without a class-data archive: {error:#}");
    }
    load_resources(&mut Session::new(&config)?, &backends, &config)?;
    super::fuzz::baseline(&config)?;
    // Tomorrow's build in that directory may be too new for the type plugin.
    if !backends.toolchain.is_fetched()
        && let Err(error) = Backends::resolve(&Config {
            kotlin: DEFAULT_KOTLIN.into(),
            backends: platforms(&backends),
            ..Config::default()
        })
    {
        interrupt::check()?;
        eprintln!(
            "tce: there will be no Kotlin {DEFAULT_KOTLIN} to fall back on for types: {error:#}"
        );
    }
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
    eprintln!(
        "tce: KOTLIN_HOME for the scripts of findings is {}",
        backends.toolchain.home().display()
    );
    Ok(Status::NothingFound)
}

fn platforms(backends: &Backends) -> Vec<String> {
    backends.enabled.iter().map(|backend| backend.platform.name().into()).collect()
}
