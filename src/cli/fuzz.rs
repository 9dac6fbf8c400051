//! `tce fuzz`.

use super::{CampaignDirectory, Status};
use crate::config::Config;
use crate::engine::supervise;
use crate::mutate::Strategy;
use anyhow::Result;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// Run a campaign: the same one as `cargo fuzz run tce`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce fuzz                                  until Ctrl-C
  tce fuzz --time 28800 --out tonight       for eight hours
  tce fuzz --kotlin ~/kotlin/dist/kotlinc --backends jvm --seeds ~/kotlin/compiler/testData/codegen/box

A campaign resumes from the corpus and findings in its directory. It exits with 1 if it added a finding.")]
pub struct Arguments {
    /// Stop after this long, loading the seeds included
    #[arg(long, value_name = "SECS")]
    time: Option<u64>,
    /// How many compilers work at once [env: TCE_JOBS] [default: one a core, as memory allows]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Seeds to use in place of the built-in ones; may be repeated [env: TCE_SEEDS]
    #[arg(long, value_name = "DIR")]
    seeds: Vec<PathBuf>,
    /// How to mutate [env: TCE_STRATEGY] [default: all]
    #[arg(long, value_name = "NAME")]
    strategy: Option<Strategy>,
    /// Favour inputs that reach this package or class of the compiler; may be repeated [env: TCE_FOCUS]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    focus: Vec<String>,
    #[command(flatten)]
    directory: CampaignDirectory,
}

pub fn run(arguments: Arguments, mut config: Config) -> Result<Status> {
    config.out = Some(arguments.directory.or_configured(&config));
    config.jobs = arguments.jobs.map(usize::from).or(config.jobs);
    config.strategy = arguments.strategy.unwrap_or(config.strategy);
    if !arguments.seeds.is_empty() {
        config.seeds = arguments.seeds;
    }
    if !arguments.focus.is_empty() {
        config.focus = arguments.focus;
    }
    let out = config.out();
    let stats = supervise(config, arguments.time.map(Duration::from_secs))?;
    writeln!(
        std::io::stdout(),
        "{} new findings, {} in all, in {}",
        stats.new_findings,
        stats.findings,
        out.display()
    )?;
    Ok(if stats.new_findings > 0 { Status::Found } else { Status::NothingFound })
}
