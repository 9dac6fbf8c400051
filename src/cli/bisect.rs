//! `tce bisect`.

mod search;

use super::Status;
use crate::compiler::typing::as_given_in;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::interrupt;
use crate::skeleton::Entry;
use crate::syntax::Platform;
use crate::toolchain::{Version, age, published_releases, releases_at_hand, smallest_download};
use crate::triage::{Bug, Presence, first_finding, read_entry, signature};
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::PathBuf;

/// Find the releases in which a program's bug began and ended
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce bisect Bug.kt
  tce bisect --releases 2.2.0,2.3.20,../kotlin/dist/kotlinc Bug.kt

Exit status: 0 no release has a finding, 1 one has, 2 none has but one could not be tried")]
pub struct Arguments {
    /// A Kotlin file or a corpus entry
    file: PathBuf,
    /// Try each of these versions or directories [default: `releases` in tce.toml, else search the published releases]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    releases: Vec<String>,
}

struct Row {
    release: String,
    /// `None` if it could not be set up.
    build: Option<String>,
    presence: Presence,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let entry = as_given_in(&arguments.file, read_entry(&arguments.file)?)?;
    let entry = Session::new(&config)?.equip(entry)?;
    let mut bisection = Bisection { config: &config, entry, bug: None, rows: Vec::new() };
    match [&arguments.releases, &config.releases].into_iter().find(|list| !list.is_empty()) {
        Some(list) => bisection.try_each(list)?,
        None => bisection.search_published()?,
    }
    let Bisection { bug, rows, .. } = bisection;
    let width = rows.iter().map(|row| row.release.len()).max().unwrap_or_default();
    let mut out = std::io::stdout().lock();
    for row in &rows {
        writeln!(out, "{:width$}  {}", row.release, row.presence)?;
    }
    writeln!(out, "{}", conclusion(&rows))?;
    ensure!(
        bug.is_some() || rows.iter().all(|row| row.build.is_some() && !row.presence.is_unknown()),
        "not every release could be tried"
    );
    Ok(if bug.is_some() { Status::Found } else { Status::NothingFound })
}

struct Bisection<'a> {
    config: &'a Config,
    entry: Entry,
    /// The first failure says what the bug is. With it comes whether looking for it takes Native.
    bug: Option<(Bug, bool)>,
    /// From old to new, once the search is over.
    rows: Vec<Row>,
}

impl Bisection<'_> {
    fn try_each(&mut self, list: &[String]) -> Result<()> {
        let mut order = Vec::from_iter(list.iter().rev());
        order.sort_by_key(|&release| *release != self.config.kotlin);
        order.into_iter().try_for_each(|release| self.try_release(release))?;
        // Builds of one version keep the order in which they were given.
        let position = |row: &Row| list.iter().position(|release| *release == row.release);
        self.rows.sort_by_key(|row| (row.build.as_deref().map(age), position(row)));
        Ok(())
    }

    fn search_published(&mut self) -> Result<()> {
        let mut releases = published_releases().or_else(|error| {
            interrupt::check()?;
            eprintln!("tce: only the releases in the cache are searched: {error:#}");
            Ok::<_, anyhow::Error>(releases_at_hand(self.config))
        })?;
        let under_test = &self.config.kotlin;
        self.try_release(under_test)?;
        let build = self.rows[0].build.clone().unwrap_or(under_test.clone());
        releases.retain(|release| release != under_test);
        releases.push(under_test.clone());
        releases.sort_by_key(|release| age(if release == under_test { &build } else { release }));
        // The compiler under test may have fixed it, or be older than it.
        let is_first_of_a_language = |release: &&String| {
            matches!(Version::parse(release), Some(Version(.., 0))) && !release.contains('-')
        };
        for release in releases.iter().rev().filter(is_first_of_a_language) {
            if self.bug.is_none() {
                self.try_release(release)?;
            }
        }
        let has_it = |release| self.presence_in(release) == Some(&Presence::Present);
        if let Some(bad) = releases.iter().map(String::as_str).position(has_it) {
            while let Some(index) =
                search::next(&Vec::from_iter(releases.iter().map(|it| self.presence_in(it))), bad)
            {
                self.try_release(&releases[index])?;
            }
        }
        self.rows.sort_by_key(|row| releases.iter().position(|release| *release == row.release));
        Ok(())
    }

    fn presence_in(&self, release: &str) -> Option<&Presence> {
        self.rows.iter().find(|row| row.release == release).map(|row| &row.presence)
    }

    /// Adds its row, unless it has one.
    fn try_release(&mut self, release: &str) -> Result<()> {
        if self.presence_in(release).is_some() {
            return Ok(());
        }
        eprintln!("tce: trying {release}");
        let was_known = self.bug.is_some();
        let (build, presence) = match self.judge(release) {
            Ok((build, presence)) => (Some(build), presence),
            Err(error) => (None, Presence::Untried(format!("{error:#}"))),
        };
        interrupt::check()?;
        // A release that gave nothing to judge may yet prove to be without this bug.
        let is_open = |row: &mut Row| row.build.is_some() && row.presence.name() == "unknown";
        let is_news = self.bug.is_some() && !was_known;
        let open = Vec::from_iter(self.rows.extract_if(.., |row| is_news && is_open(row)));
        self.rows.push(Row { release: release.into(), build, presence });
        open.iter().try_for_each(|row| self.try_release(&row.release))
    }

    fn judge(&mut self, release: &str) -> Result<(String, Presence)> {
        let Some((bug, needs_native)) = &self.bug else { return self.look_for_any(release) };
        let config = Config {
            kotlin: smallest_download(release, *needs_native)?,
            backends: [&bug.backends[..], &bug.witnesses].concat(),
            ..self.config.clone()
        };
        let backends = Backends::resolve(&config)?;
        let presence = bug.look_for(&mut Session::new(&config)?, &backends, &self.entry)?;
        Ok((backends.toolchain.build.clone(), presence))
    }

    fn look_for_any(&mut self, release: &str) -> Result<(String, Presence)> {
        let config = Config { kotlin: release.into(), ..self.config.clone() };
        // An old release may lack some of the chosen backends, which is no reason to skip it.
        let backends = Backends::resolve(&config).or_else(|error| {
            if config.backends.is_empty() {
                return Err(error);
            }
            let mut all = Backends::resolve(&Config { backends: vec![], ..config.clone() })?;
            all.enabled.retain(|backend| config.backends.contains(&backend.name));
            if all.enabled.is_empty() { Err(error) } else { Ok(all) }
        })?;
        let presence = match first_finding(&mut Session::new(&config)?, &backends, &self.entry)? {
            Ok(symptom) => {
                let bug = Bug::on_fewest_backends(&symptom, &backends);
                eprintln!(
                    "tce: looking on {} for: {}",
                    bug.backends.join(", "),
                    signature(&symptom)
                );
                let asked = bug.backends_among(&backends);
                self.bug = Some((bug, asked.iter().any(|it| it.platform == Platform::Native)));
                Presence::Present
            }
            Err(presence) => presence,
        };
        Ok((backends.toolchain.build.clone(), presence))
    }
}

/// `rows` are ordered from old to new. A release that cannot judge the program decides nothing.
fn conclusion(rows: &[Row]) -> String {
    let Some(first) = rows.iter().position(|row| row.presence == Presence::Present) else {
        return "No release that was tried has a finding.".into();
    };
    let is_good = |row: &Row| row.presence == Presence::Absent;
    let good = rows[..first].iter().rposition(is_good);
    let broken = rows[good.unwrap_or(0)..].iter().find(|row| row.presence.fails());
    let broken = &broken.unwrap_or(&rows[first]).release;
    let mut text = match good.map(|good| &rows[good].release) {
        Some(good) => format!("A regression: {good} is right and {broken} is not."),
        None => format!("Not known to be a regression: no release before {broken} gets it right."),
    };
    let last = rows.iter().rposition(|row| row.presence.fails()).unwrap_or(first);
    if let Some(fixed) = rows[last..].iter().find(|row| is_good(row)) {
        text += &format!(" Fixed in {}.", fixed.release);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use Presence::{Absent, Present, Rejected, Unknown};

    fn conclude(presences: Vec<Presence>) -> String {
        let row = |(index, presence)| Row { release: format!("v{index}"), build: None, presence };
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
        assert_eq!(
            conclude(vec![Presence::Changed("other".into()), Absent, Present]),
            "A regression: v1 is right and v2 is not."
        );
        assert_eq!(conclude(vec![Absent]), "No release that was tried has a finding.");
    }
}
