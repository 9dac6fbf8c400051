//! `tce coverage`.

use super::Status;
use crate::compiler::Backends;
use crate::config::Config;
use crate::engine::{Regions, measure_reached, read_reached, seeds};
use crate::files::write_atomically;
use crate::report::Coverage;
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::PathBuf;

/// List the methods and lines of the compiler that a campaign has reached, and those it has not
#[derive(clap::Args)]
#[command(after_help = "\
Without a campaign on this compiler, it measures the seeds and the corpus.

Examples:
  tce coverage                                      a row for each package
  tce coverage --focus TailrecLowering              each method of one class
  tce coverage --focus backend.jvm --lcov jvm.info  for genhtml or an editor
  tce coverage --focus ForLoopsLowering --seeds my-tests")]
pub struct Arguments {
    /// A package or class of the compiler to list by method; may be repeated [default: `focus` of tce.toml]
    #[arg(long, value_name = "NAME")]
    focus: Vec<String>,
    /// Also write the same in the LCOV format
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// The campaign's directory [env: TCE_OUT] [default: tce-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Measure these programs in place of a campaign; may be repeated
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    seeds: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, mut config: Config) -> Result<Status> {
    let Arguments { focus, lcov, out, seeds } = arguments;
    for path in out.iter().chain(&seeds) {
        ensure!(path.exists(), "there is no file or directory {}", path.display());
    }
    if !focus.is_empty() {
        config.focus = focus;
    }
    let (out, backends) = (out.unwrap_or_else(|| config.out()), Backends::resolve(&config)?);
    let (compiler, build) = (backends.toolchain.instrumented()?, &backends.toolchain.build);
    let regions = Regions::new(&compiler.classes()?, &config.focus)?;
    config.coverage.extend(regions.platforms.into_iter().flat_map(|it| it.iter()));
    let hit = match read_reached(&out, &compiler) {
        _ if !seeds.is_empty() => measure_reached(&config, &backends, &seeds)?,
        Some(hit) => hit,
        None => {
            let shown = out.display();
            eprintln!("tce: {shown} has no campaign on Kotlin {build}; measuring seeds and corpus");
            let seeds = seeds::directories(&config, &backends.toolchain)?;
            measure_reached(&config, &backends, &[seeds, vec![out.join("corpus")]].concat())?
        }
    };
    let mut classes = compiler.sources()?;
    if !config.focus.is_empty() {
        classes
            .retain(|class| class.methods.iter().any(|it| regions.focus.contains(it.first_probe)));
    }
    let coverage = Coverage { classes: &classes, hit: &hit };
    lcov.iter().try_for_each(|file| write_atomically(file, coverage.lcov()))?;
    let listing =
        if config.focus.is_empty() { coverage.by_package() } else { coverage.by_method() };
    std::io::stdout().write_all(listing.as_bytes())?;
    Ok(Status::NothingFound)
}
