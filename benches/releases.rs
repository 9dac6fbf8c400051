//! A table of `tce doctor` on every feature release, the patches of the default one, and the newest preview.
//!
//!     cargo bench --all-features --bench releases [-- RELEASE...]
//!
//! TCE_BACKENDS narrows it. It fails if a backend does; one that a release lacks only gets a note.

use anyhow::{Result, ensure};
use clap::Parser;
use regex::Regex;
use std::process::{Command, Output};
use tce::internals::config::{Config, DEFAULT_KOTLIN};
use tce::internals::toolchain::{Version, published_releases};

#[derive(Parser)]
struct Arguments {
    releases: Vec<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let mut releases = Arguments::parse().releases;
    if releases.is_empty() {
        releases = chosen(&published_releases()?);
    }
    println!("| Release | Backends that pass | Notes |\n|---|---|---|");
    let mut failed = Vec::new();
    for release in releases {
        let mut lacking = Vec::new();
        let output = doctor(&release, Config::load()?.backends, &mut lacking)?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let passed = stdout.lines().filter_map(|it| it.strip_prefix("ok     ")?.split(':').next());
        let passed = Vec::from_iter(passed.filter(|&name| name != "confinement"));
        let steps = ["fetching", "unpacking", "building", "instrumenting", "trying", "waiting"];
        let notices = stderr.lines().filter_map(|line| line.strip_prefix("tce: "));
        let notices = notices.filter(|it| !steps.iter().any(|step| it.starts_with(step)));
        let notes = stdout.lines().filter(|line| line.starts_with("FAILED")).chain(notices);
        let notes = notes.chain(lacking.iter().map(String::as_str));
        println!("| {release} | {} | {} |", passed.join(", "), Vec::from_iter(notes).join("; "));
        failed.extend((!output.status.success()).then_some(release));
    }
    ensure!(failed.is_empty(), "these need mending: {}", failed.join(", "));
    Ok(())
}

/// A chosen backend whose libraries are not published is left out, with its cause in `lacking`.
fn doctor(release: &str, mut backends: Vec<String>, lacking: &mut Vec<String>) -> Result<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tce"));
    command.args(["doctor", "--kotlin", release]).env("TCE_BACKENDS", backends.join(","));
    let output = command.output()?;
    let unpublished =
        Regex::new("cannot use the backend `(.+)`: (Maven's repositories have no .+)")?;
    match unpublished.captures(&String::from_utf8_lossy(&output.stderr)) {
        Some(found) if backends.len() > 1 && backends.iter().any(|name| *name == found[1]) => {
            lacking.push(found[2].into());
            backends.retain(|name| *name != found[1]);
            doctor(release, backends, lacking)
        }
        _ => Ok(output),
    }
}

fn chosen(published: &[String]) -> Vec<String> {
    let default = Version::parse(DEFAULT_KOTLIN).map(|Version(major, minor, _)| (major, minor));
    let preview = published.iter().rfind(|release| release.contains('-'));
    let is_chosen = |release: &&String| match Version::parse(release) {
        Some(Version(major, minor, patch)) if !release.contains('-') => {
            patch % 20 == 0 || Some((major, minor)) == default
        }
        _ => Some(*release) == preview,
    };
    published.iter().filter(is_chosen).cloned().collect()
}
