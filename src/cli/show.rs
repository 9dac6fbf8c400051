//! `tce show`.

use super::Status;
use crate::compiler::typing::{read_entry, type_entries};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::skeleton::{Entry, Skeleton};
use anyhow::{Context, Result};
use std::io::Write;
use std::path::PathBuf;

/// Print a corpus entry's program, or its typed holes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce show tce-out/corpus/0a1b2c   the program, without the entry's trailer
  tce show --skeleton Seed.kt      the program with [Type] in place of its expressions")]
pub struct Arguments {
    /// A Kotlin file or a corpus entry
    file: PathBuf,
    /// Print each outermost expression as its type
    #[arg(long)]
    skeleton: bool,
}

pub fn run(Arguments { file, skeleton }: Arguments, config: Config) -> Result<Status> {
    let cannot_show = || format!("cannot show {}", file.display());
    let entry = read_entry(&file).with_context(cannot_show)?;
    let text = if skeleton {
        skeleton_of(&entry, &config).with_context(cannot_show)?.outline(&entry.program)
    } else {
        entry.program.text().to_owned()
    };
    write!(std::io::stdout(), "{text}")?;
    Ok(Status::NothingFound)
}

fn skeleton_of(entry: &Entry, config: &Config) -> Result<Skeleton> {
    let typed = if entry.skeleton.is_some() {
        entry.clone()
    } else {
        let backends = Backends::resolve(config)?;
        type_entries(&mut Session::new(config)?, &backends, vec![entry.clone()])?.remove(0)?
    };
    typed.skeleton.context("it has no skeleton")
}
