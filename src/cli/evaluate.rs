//! `tce evaluate`, and the hidden `tce trial` that it starts for each trial.

use super::Status;
use crate::config::Config;
use crate::evaluate::{Experiment, run_trial};
use crate::interrupt;
use crate::mutate::Strategy;
use anyhow::{Result, anyhow};
use clap::{ArgAction, ValueEnum};
use rustix::process::{Signal, set_parent_process_death_signal};
use std::io::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

/// Compare strategies at equal CPU time, as Table II of the TCE paper does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce evaluate --strategies tce,all --time 300 --trials 5
  tce evaluate --strategies all --feedback on,off             what is coverage worth?
  tce evaluate --kotlin 1.4.10 --seeds box --feedback off     the paper's set-up

It prints the table, and writes results.md, results.json and bugs.svg. The same command resumes it,
and may add strategies, trials or time. It exits with 0 whatever the trials find.")]
pub struct Arguments {
    /// The strategies to compare [default: all eight]
    #[arg(long, alias = "strategy", value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    strategies: Vec<Strategy>,
    /// The CPU time of a trial, with all its compilers and without loading the seeds
    #[arg(long, value_name = "SECS", default_value = "900")]
    time: NonZeroU32,
    /// How many trials each strategy has
    #[arg(long, value_name = "N", default_value = "3")]
    trials: NonZeroU32,
    /// Whether mutants with new coverage become parents; `on,off` tries both [default: on]
    #[arg(long, value_name = "ON|OFF", value_delimiter = ',')]
    feedback: Vec<Feedback>,
    /// Seeds to use in place of the built-in ones; may be repeated [env: TCE_SEEDS]
    #[arg(long, value_name = "DIR")]
    seeds: Vec<PathBuf>,
    /// Use only so many of the seeds, evenly spread
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// The later release that says which findings are fixed [default: the default release, if that is later]
    #[arg(long, value_name = "VERSION|DIR")]
    later: Option<String>,
    /// How many trials run at once [env: TCE_JOBS] [default: 1]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The evaluation's directory
    #[arg(long, value_name = "DIR", default_value = "tce-evaluation")]
    out: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Feedback {
    On,
    Off,
}

/// A catalogue would steer a strategy away from bugs that it is to be credited with, and other
/// releases would take from its budget.
fn unaided(config: Config) -> Config {
    Config { trophies: false, catalogues: vec![], releases: vec![config.kotlin.clone()], ..config }
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let mut config = unaided(config);
    let Arguments { mut strategies, time, trials, feedback, seeds, sample, later, jobs, out } =
        arguments;
    if strategies.is_empty() {
        strategies = Strategy::value_variants().to_vec();
    }
    if !seeds.is_empty() {
        config.seeds = seeds;
    }
    let feedback: Vec<bool> = feedback.iter().map(|&mode| mode == Feedback::On).collect();
    let experiment = Experiment {
        out,
        strategies,
        feedback: if feedback.is_empty() { vec![config.feedback] } else { feedback },
        trials: trials.get() as usize,
        budget: Duration::from_secs(time.get().into()),
        sample: sample.map(usize::from),
        later,
        jobs: jobs.map(usize::from).or(config.jobs).unwrap_or(1).max(1),
        config,
    };
    let table = experiment.run().map_err(|error| match interrupt::check() {
        Ok(()) => error,
        Err(_) => anyhow!("interrupted; the same command resumes the evaluation"),
    })?;
    eprintln!("tce: results.md, results.json and bugs.svg are in {}", experiment.out.display());
    write!(std::io::stdout(), "{table}")?;
    Ok(Status::NothingFound)
}

#[derive(clap::Args)]
pub struct TrialArguments {
    #[arg(long)]
    strategy: Strategy,
    #[arg(long, action = ArgAction::Set)]
    feedback: bool,
    #[arg(long)]
    time: u64,
    seeds: PathBuf,
    out: PathBuf,
}

pub fn run_one_trial(arguments: TrialArguments, config: Config) -> Result<Status> {
    let TrialArguments { strategy, feedback, time, seeds, out } = arguments;
    set_parent_process_death_signal(Some(Signal::INT))?;
    let (seeds, out, jobs) = (vec![seeds], Some(out), Some(1));
    let config = Config { strategy, feedback, seeds, out, jobs, seeds_are_checked: true, ..config };
    run_trial(unaided(config), Duration::from_secs(time))?;
    Ok(Status::NothingFound)
}
