//! `tce completions`.

use super::Status;
use anyhow::Result;
use clap_complete::Shell;
use std::io::Write;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(tce completions bash)
  tce completions zsh > ~/.zfunc/_tce
  tce completions fish > ~/.config/fish/completions/tce.fish")]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: Arguments, mut command: clap::Command) -> Result<Status> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "tce", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::NothingFound)
}
