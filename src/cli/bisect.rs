//! `tce bisect`.

use super::Status;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::interrupt;
use crate::skeleton::Entry;
use crate::toolchain::Version;
use crate::triage::{Bug, Presence, first_finding, read_entry, signature};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::path::PathBuf;

const DEFAULT_RELEASES: [&str; 2] = ["2.0.0", "2.2.0"];

/// Say which releases have a program's bug, and so whether it is a regression
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce bisect Bug.kt
  tce bisect --releases 2.2.0,2.3.20,../kotlin/dist/kotlinc Bug.kt

Exit status: 0 no release has a finding, 1 one has, 2 none has but one could not be tried")]
pub struct Arguments {
    /// A Kotlin file or a corpus entry
    file: PathBuf,
    /// The versions or directories to try [default: `releases` in tce.toml, else 2.0.0, 2.2.0 and the compiler under test]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    releases: Vec<String>,
}

struct Row {
    release: String,
    /// `None` if it could not be set up.
    version: Option<Version>,
    presence: Presence,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let entry = read_entry(&arguments.file)?;
    let mut releases =
        if arguments.releases.is_empty() { config.releases.clone() } else { arguments.releases };
    if releases.is_empty() {
        releases =
            DEFAULT_RELEASES.map(String::from).into_iter().chain([config.kotlin.clone()]).collect();
    }
    // The first failure says what the bug is, so the compiler under test goes first.
    let mut order: Vec<usize> = (0..releases.len()).rev().collect();
    order.retain(|&index| !releases[..index].contains(&releases[index]));
    order.sort_by_key(|&index| releases[index] != config.kotlin);
    let (mut bug, mut rows) = (None, BTreeMap::new());
    let mut waiting = VecDeque::from(order);
    while let Some(index) = waiting.pop_front() {
        let (release, was_known) = (releases[index].clone(), bug.is_some());
        eprintln!("tce: trying {release}");
        let config = Config { kotlin: release.clone(), ..config.clone() };
        let (version, presence) = match try_release(&config, &entry, &mut bug) {
            Ok((version, presence)) => (Some(version), presence),
            Err(error) => (None, Presence::Untried(format!("{error:#}"))),
        };
        interrupt::check()?;
        // A release that showed no finding may yet prove to be without this bug.
        if bug.is_some() && !was_known {
            let is_open = |row: &Row| row.version.is_some() && row.presence.name() == "unknown";
            waiting.extend(rows.iter().filter(|(_, row)| is_open(row)).map(|(index, _)| index));
        }
        rows.insert(index, Row { release, version, presence });
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(index, row)| (row.version, *index));
    let rows: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
    let width = rows.iter().map(|row| row.release.len()).max().unwrap_or_default();
    let mut out = std::io::stdout().lock();
    for row in &rows {
        writeln!(out, "{:width$}  {}", row.release, row.presence)?;
    }
    writeln!(out, "{}", conclusion(&rows))?;
    ensure!(
        bug.is_some() || rows.iter().all(|row| row.version.is_some() && !row.presence.is_unknown()),
        "not every release could be tried"
    );
    Ok(if bug.is_some() { Status::Found } else { Status::NothingFound })
}

fn try_release(
    config: &Config,
    entry: &Entry,
    bug: &mut Option<Bug>,
) -> Result<(Version, Presence)> {
    // An old release may lack some of the chosen backends, which is no reason to skip it.
    let mut backends = Backends::resolve(&Config { backends: vec![], ..config.clone() })?;
    let version = backends.toolchain.version;
    backends
        .enabled
        .retain(|backend| config.backends.is_empty() || config.backends.contains(&backend.name));
    ensure!(!backends.enabled.is_empty(), "it has no backend {}", config.backends.join(" or "));
    let mut session = Session::new(config)?;
    if let Some(bug) = bug {
        return Ok((version, bug.look_for(&mut session, &backends, entry)?));
    }
    let presence = match first_finding(&mut session, &backends, entry)? {
        Ok(symptom) => {
            eprintln!("tce: looking for: {}", signature(&symptom));
            *bug = Some(Bug::of_symptom(&symptom));
            Presence::Present
        }
        Err(presence) => presence,
    };
    Ok((version, presence))
}

/// `rows` are ordered from old to new. A release that cannot judge the program decides nothing.
fn conclusion(rows: &[Row]) -> String {
    let Some(first) = rows.iter().position(|row| row.presence.fails()) else {
        return "No release that was tried has a finding.".into();
    };
    let last = rows.iter().rposition(|row| row.presence.fails()).unwrap_or(first);
    let is_good = |row: &&Row| row.presence == Presence::Absent;
    let broken = &rows[first].release;
    let mut text = match rows[..first].iter().rfind(is_good) {
        Some(good) => format!("A regression: {} is right and {broken} is not.", good.release),
        None => format!("Not known to be a regression: no release before {broken} gets it right."),
    };
    if let Some(fixed) = rows[last..].iter().find(is_good) {
        text += &format!(" Fixed in {}.", fixed.release);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use Presence::{Absent, Present, Rejected, Unknown};

    fn conclude(presences: Vec<Presence>) -> String {
        let row = |(index, presence)| Row { release: format!("v{index}"), version: None, presence };
        conclusion(&Vec::from_iter(presences.into_iter().enumerate().map(row)))
    }

    #[test]
    fn only_a_release_that_is_right_makes_a_regression_or_a_fix() {
        assert_eq!(
            conclude(vec![Absent, Present, Absent]),
            "A regression: v0 is right and v1 is not. Fixed in v2."
        );
        let too_old = conclude(vec![Rejected("syntax".into()), Present]);
        assert_eq!(too_old, "Not known to be a regression: no release before v1 gets it right.");
        let killed = || Unknown("killed".into());
        assert_eq!(conclude(vec![killed(), Present, killed()]), too_old);
        assert_eq!(conclude(vec![Absent]), "No release that was tried has a finding.");
    }
}
