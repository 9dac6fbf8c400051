//! `tce reduce`.

use super::Status;
use crate::compiler::typing::as_given_in;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::files::write_atomically;
use crate::interrupt::Interrupted;
use crate::syntax::Program;
use crate::triage::{TestCommand, reduce_by_command};
use crate::triage::{first_finding, isolate, read_entry, reduce, signature};
use anyhow::{Context, Result, anyhow};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Find the smallest program with the same finding, or that a command finds interesting
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce reduce Big.kt --out Small.kt                   judge it on every backend, then reduce
  tce reduce --backends jvm Crash.kt --out Small.kt  quicker, when one backend shows the bug
  tce reduce Big.kt --test ./bug.sh --out Small.kt   keep what makes `./bug.sh FILE` exit 0

A wrong result is reduced against a backend that gets it right, so enable one.
The output always holds the best program so far: Ctrl-C loses nothing.
Exit status: 0 reduced, 2 the program has no finding or is not interesting, or bad usage or set-up")]
pub struct Arguments {
    /// A Kotlin file or a corpus entry
    file: PathBuf,
    /// Where to write the result
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A shell command that gets a candidate's path as its last argument, and exits 0 if that is
    /// still interesting. Each try runs in a directory of its own
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// The time limit of one try [default: ten times what the input takes, and at least 10]
    #[arg(long, value_name = "SECONDS", requires = "test", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let Arguments { file, out, test, timeout } = arguments;
    anyhow::ensure!(!out.is_dir(), "--out must name a file, and {} is a directory", out.display());
    match test {
        Some(command) => {
            keep_interesting(&file, &out, &command, timeout.map(Duration::from_secs), &config)?
        }
        None => keep_finding(&file, &out, config)?,
    }
    Ok(Status::NothingFound)
}

fn keep_interesting(
    file: &Path,
    out: &Path,
    command: &str,
    timeout: Option<Duration>,
    config: &Config,
) -> Result<()> {
    let input = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut test = TestCommand::checked(command, file, &input, timeout)?;
    let before = size(&input);
    eprintln!("tce: reducing {before}");
    write_atomically(out, &input)?;
    let mut session = Session::new(config)?;
    let mut parse = |program: &Program| Ok(session.parse(&[program])?.pop().flatten());
    let reduced = reduce_by_command(input, &mut test, &mut parse, &mut |best| keep(out, best))
        .with_context(|| format!("the best so far is in {}", out.display()))?;
    eprintln!("tce: {} tries, of which {} ran out of time", test.tries(), test.timeouts);
    if reduced.is_empty() {
        eprintln!("tce: the command exits 0 on an empty file too; does it read its last argument?");
    }
    Ok(writeln!(std::io::stdout(), "{}: {}, from {before}", out.display(), size(&reduced))?)
}

fn keep_finding(file: &Path, out: &Path, config: Config) -> Result<()> {
    let entry = read_entry(file)?;
    let backends = Backends::resolve(&config)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    let mut session = Session::new(&config)?;
    let entry = session.equip(as_given_in(file, entry)?)?;
    let symptom = first_finding(&mut session, &backends, &entry)?.map_err(|reason| {
        let build = &backends.toolchain.build;
        anyhow!("{} has no finding to keep (Kotlin {build}: {reason})", file.display())
    })?;
    let failure = (&entry, std::slice::from_ref(&symptom));
    let call = isolate(&mut session, &backends.enabled, &[failure])?.into_iter().flatten().next();
    let before = size(entry.program.text());
    let (entry, symptom) = call.unwrap_or((entry, symptom));
    eprintln!("tce: reducing {before}: {}", signature(&symptom));
    write_atomically(out, entry.program.text())?;
    let mut keep = |best: &Program| keep(out, best.text().as_bytes());
    let reduced = match reduce(&mut session, &backends, &entry, &symptom, None, &mut keep) {
        Err(error) if error.is::<Interrupted>() => {
            return Err(error).with_context(|| format!("the best so far is in {}", out.display()));
        }
        reduced => reduced?,
    };
    if reduced.had_no_witness {
        eprintln!(
            "tce: no enabled backend gets this program right, so only changes that keep its meaning \
             were made; a release that does can be added as a backend in tce.toml"
        );
    }
    let after = size(reduced.program.text());
    Ok(writeln!(std::io::stdout(), "{}: {after}, from {before}", out.display())?)
}

fn keep(out: &Path, best: &[u8]) -> Result<()> {
    eprintln!("tce: {}", size(best));
    write_atomically(out, best)
}

fn size(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let lines = text.split_inclusive(|&byte| byte == b'\n').count();
    format!("{lines} line{} ({} bytes)", if lines == 1 { "" } else { "s" }, text.len())
}
