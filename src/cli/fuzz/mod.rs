//! `tce fuzz`.

mod junit;
mod review;

pub use review::baseline;

use super::{CampaignDirectory, Status};
use crate::compiler::Backends;
use crate::config::Config;
use crate::engine::{replay, supervise};
use crate::interrupt;
use crate::mutate::Strategy;
use anyhow::Result;
use review::{Results, Review, Standing};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Run a campaign: the same one as `cargo fuzz run tce`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce fuzz                                  until Ctrl-C
  tce fuzz --time 28800 --out tonight       for eight hours
  tce fuzz --kotlin ~/kotlin/dist/kotlinc --backends jvm --seeds ~/kotlin/compiler/testData/codegen/box
  tce fuzz --time 3600 --baseline 2.2.0 --junit tce.xml   only what 2.2.0 does not have
  tce fuzz --replay --kotlin ~/kotlin/dist/kotlinc        the corpus and old findings on a new build

A campaign resumes from the corpus and findings in its directory.
Exit status: 0 nothing new, 1 a new finding (with --replay, also an old one that is still there), 2 a broken set-up, no mutant judged
(with --replay, also a finding that cannot be read or judged)")]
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
    /// Mutate nothing: judge the corpus, the seeds and the stored findings on this compiler
    #[arg(long, conflicts_with_all = ["strategy", "focus"])]
    replay: bool,
    /// Report only the findings that this earlier compiler does not have [env: TCE_BASELINE]
    #[arg(long, value_name = "VERSION|DIR")]
    baseline: Option<String>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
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
    config.baseline = arguments.baseline.or(config.baseline);
    let started = Instant::now();
    let write_junit = |result: Result<&Results, &anyhow::Error>| {
        arguments.junit.iter().try_for_each(|path| junit::write(path, result, started.elapsed()))
    };
    // This finds a bad path now, and a run that is killed leaves no results of an earlier one.
    write_junit(Err(&anyhow::anyhow!("the run was cut short")))?;
    let reviewed =
        run_and_review(&config, arguments.replay, arguments.time.map(Duration::from_secs));
    write_junit(reviewed.as_ref())?;
    reviewed?.print(&config.out())
}

fn run_and_review(config: &Config, is_replay: bool, time: Option<Duration>) -> Result<Results> {
    let review = Review::prepare(config)?;
    if is_replay {
        let backends = Backends::resolve(config)?;
        let left_out = replay(config, &backends, time)?;
        return review.after_replay(&backends, left_out);
    }
    let ended = supervise(config.clone(), time, true)?;
    interrupt::withdraw();
    let results = review.after_campaign()?;
    // No later run would call a seed's finding new, so it is reported even now.
    let has_failure = results.findings.iter().any(|it| matches!(it.standing, Standing::Fails(_)));
    match ended.no_mutant {
        Some(why) if !has_failure => return Err(why.into()),
        Some(why) => eprintln!("tce: {why}"),
        None => {}
    }
    Ok(results)
}
