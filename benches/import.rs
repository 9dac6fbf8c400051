//! How many seeds are imported, and how time and memory grow with their number.
//!
//!     cargo bench --all-features --bench import -- DIR... [--out DIR]

use anyhow::{Context, Result};
use clap::Parser;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tce::internals::compiler::typing::{Cause, load_typed};
use tce::internals::compiler::{Backends, Session};
use tce::internals::config::Config;
use tce::internals::files::{program_files, write_atomically};

#[derive(Parser)]
struct Arguments {
    /// Seeds, or directories of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Keep the entries here
    #[arg(long)]
    out: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { paths, out, .. } = Arguments::parse();
    let config = Config::load()?;
    let backends = Backends::resolve(&config)?;
    let files = program_files(&paths)?;
    let tenth: Vec<_> = files.iter().step_by(10).cloned().collect();
    measure(&config, &backends, &tenth, None)?;
    measure(&config, &backends, &files, out.as_deref())
}

fn measure(
    config: &Config,
    backends: &Backends,
    files: &[PathBuf],
    out: Option<&Path>,
) -> Result<()> {
    let started = own_cpu_time()?;
    let mut session = Session::new(config)?;
    let (mut imported, mut holes) = (0, 0);
    let mut skipped: BTreeMap<Cause, usize> = BTreeMap::new();
    load_typed(&mut session, backends, files, |path, loaded| {
        match loaded {
            Ok(entry) => {
                imported += 1;
                holes += entry.skeleton.as_ref().map_or(0, |skeleton| skeleton.holes.len());
                let text = entry.to_text();
                if let Some(out) = out {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    write_atomically(&out.join(format!("{imported}-{name}")), text)?;
                }
            }
            Err(why) => {
                eprintln!("{}: {why}", path.display());
                *skipped.entry(why.cause).or_default() += 1;
            }
        }
        Ok(())
    })?;

    // Whatever the compiler has not refused counts as accepted, even if it never saw it.
    let is_refused = |cause: &Cause| matches!(cause, Cause::Rejected(_) | Cause::CompilerFailed);
    let refused: usize = skipped.iter().filter(|(cause, _)| is_refused(cause)).map(|it| it.1).sum();
    let accepted = files.len() - refused;
    let (own, workers) = (own_cpu_time()? - started, session.cpu_time());
    println!("{} files, {refused} refused by the compiler", files.len());
    let share = 100.0 * imported as f64 / accepted.max(1) as f64;
    println!("  imported {imported} of the other {accepted} ({share:.1}%), with {holes} holes");
    for (cause, count) in skipped.iter().filter(|(cause, _)| !is_refused(cause)) {
        println!("  lost {count}: {cause}");
    }
    println!(
        "  CPU {:.1} s, of which tce {:.1} s; {:.0} ms a file",
        (own + workers).as_secs_f64(),
        own.as_secs_f64(),
        (own + workers).as_secs_f64() * 1000.0 / files.len().max(1) as f64
    );
    println!("  peak memory of tce {}", peak_memory()?);
    Ok(())
}

fn own_cpu_time() -> Result<Duration> {
    let statistics = std::fs::read_to_string("/proc/self/schedstat")?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}

fn peak_memory() -> Result<String> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    Ok(peak.context("the system reports no peak")?.trim().to_owned())
}
