//! The command line; one file a command.

mod bisect;
mod check;
mod common;
mod completions;
mod coverage;
mod doctor;
mod evaluate;
mod findings;
mod fuzz;
mod generate;
mod import;
mod mark;
mod reduce;
mod report;
mod setup;
mod show;
mod triage;

use crate::config::Config;
use crate::interrupt;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use common::{CampaignDirectory, Status};
use std::process::ExitCode;

/// Finds crashes and miscompilations in the Kotlin compiler
#[derive(Parser)]
#[command(
    name = "tce",
    version,
    after_help = "\
Examples:
  tce fuzz --time 3600              fuzz Kotlin for an hour
  tce findings                      list what was found
  tce check --kotlin 2.2.0 Bug.kt   judge one program on another release

Exit status: 0 nothing new found, 1 a finding, 2 bad usage, input or set-up"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The compiler: a version, or a Kotlin/Native or kotlinc directory [env: TCE_KOTLIN] [default: 2.4.20]
    #[arg(long, global = true, value_name = "VERSION|DIR")]
    kotlin: Option<String>,
    /// The backends to use, such as native,jvm [env: TCE_BACKENDS] [default: all that the compiler has]
    #[arg(long, global = true, value_name = "A,B")]
    backends: Option<String>,
    #[command(flatten)]
    dependencies: common::Dependencies,
}

#[derive(Subcommand)]
enum Command {
    Fuzz(fuzz::Arguments),
    Setup(setup::Arguments),
    Doctor(doctor::Arguments),
    Import(import::Arguments),
    Show(show::Arguments),
    Generate(generate::Arguments),
    Check(check::Arguments),
    Reduce(reduce::Arguments),
    Bisect(bisect::Arguments),
    Findings(findings::Arguments),
    Mark(mark::Arguments),
    Triage(triage::Arguments),
    Report(report::Arguments),
    Coverage(coverage::Arguments),
    Evaluate(evaluate::Arguments),
    #[command(hide = true)]
    Trial(evaluate::TrialArguments),
    Completions(completions::Arguments),
}

const BAD_USAGE_INPUT_OR_SETUP: u8 = 2;

/// Runs the `tce` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    match run(Cli::parse()) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tce: {error:#}");
            ExitCode::from(BAD_USAGE_INPUT_OR_SETUP)
        }
    }
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let is_bare = error.chain().count() == 1;
    is_bare
        && error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe)
}

fn run(cli: Cli) -> Result<Status> {
    interrupt::catch_signals()?;
    let mut config = Config::load()?;
    if let Some(kotlin) = cli.kotlin {
        config.kotlin = kotlin;
    }
    if let Some(backends) = cli.backends {
        config.set_backends(&backends);
    }
    cli.dependencies.apply_to(&mut config);
    match cli.command {
        Command::Fuzz(arguments) => fuzz::run(arguments, config),
        Command::Setup(arguments) => setup::run(arguments, config),
        Command::Doctor(arguments) => doctor::run(arguments, config),
        Command::Import(arguments) => import::run(arguments, config),
        Command::Show(arguments) => show::run(arguments, config),
        Command::Generate(arguments) => generate::run(arguments, config),
        Command::Check(arguments) => check::run(arguments, config),
        Command::Reduce(arguments) => reduce::run(arguments, config),
        Command::Bisect(arguments) => bisect::run(arguments, config),
        Command::Findings(arguments) => findings::run(arguments, config),
        Command::Mark(arguments) => mark::run(arguments, config),
        Command::Triage(arguments) => triage::run(arguments, config),
        Command::Report(arguments) => report::run(arguments, config),
        Command::Coverage(arguments) => coverage::run(arguments, config),
        Command::Evaluate(arguments) => evaluate::run(arguments, config),
        Command::Trial(arguments) => evaluate::run_one_trial(arguments, config),
        Command::Completions(arguments) => completions::run(arguments, Cli::command()),
    }
}
