//! `tce reduce`.

use super::Status;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::files::write_atomically;
use crate::interrupt::Interrupted;
use crate::syntax::Program;
use crate::triage::{first_finding, isolate, read_entry, reduce, signature};
use anyhow::{Context, Result, anyhow};
use std::io::Write;
use std::path::PathBuf;

/// Find the smallest program with the same finding
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce reduce Big.kt --out Small.kt                   judge it on every backend, then reduce
  tce reduce --backends jvm Crash.kt --out Small.kt  quicker, when one backend shows the bug

A wrong result is reduced against a backend that gets it right, so enable one.
The output always holds the best program so far: Ctrl-C loses nothing.
Exit status: 0 reduced, 2 the program has no finding, or bad usage or set-up")]
pub struct Arguments {
    /// A Kotlin file or a corpus entry
    file: PathBuf,
    /// Where to write the result
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let Arguments { file, out } = arguments;
    let entry = read_entry(&file)?;
    anyhow::ensure!(!out.is_dir(), "--out must name a file, and {} is a directory", out.display());
    let backends = Backends::resolve(&config)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    let mut session = Session::new(&config)?;
    let symptom = first_finding(&mut session, &backends, &entry)?.map_err(|reason| {
        let build = &backends.toolchain.build;
        anyhow!("{} has no finding to keep (Kotlin {build}: {reason})", file.display())
    })?;
    let failure = (&entry, std::slice::from_ref(&symptom));
    let call = isolate(&mut session, &backends.enabled, &[failure])?.into_iter().flatten().next();
    let before = size(&entry.program);
    let (entry, symptom) = call.unwrap_or((entry, symptom));
    eprintln!("tce: reducing {before}: {}", signature(&symptom));
    write_atomically(&out, entry.program.text())?;
    let mut keep = |best: &Program| {
        eprintln!("tce: {}", size(best));
        write_atomically(&out, best.text())
    };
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
    let after = size(&reduced.program);
    writeln!(std::io::stdout(), "{}: {after}, from {before}", out.display())?;
    Ok(Status::NothingFound)
}

fn size(program: &Program) -> String {
    let lines = program.text().lines().count();
    format!("{lines} line{} ({} bytes)", if lines == 1 { "" } else { "s" }, program.text().len())
}
