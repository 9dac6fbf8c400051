//! Which of the stored findings fail a run.

use crate::cli::Status;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::triage::{Finding, Overview, Presence, Store, Unreadable};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

/// Each but `Fixed` says why, for people.
pub enum Standing {
    Fails(String),
    /// It could not be judged, which fails the run too.
    Unknown(String),
    Skipped(String),
    /// The user has marked it or listed it as known.
    Settled(String),
    Fixed,
}

pub struct Reviewed {
    pub finding: Finding,
    pub standing: Standing,
}

pub struct Results {
    pub is_replay: bool,
    pub findings: Vec<Reviewed>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Review<'a> {
    config: &'a Config,
    store: Store,
    baseline: Option<Backends>,
    /// The hits of the findings that were stored before the run, by id.
    earlier: BTreeMap<String, u64>,
}

impl<'a> Review<'a> {
    /// Comes before the run, so that a broken baseline does not cost a night.
    pub fn prepare(config: &'a Config) -> Result<Self> {
        let store = Store::of(&config.out());
        let findings = Overview::of(&config.out(), config)?.findings;
        let folders = findings.iter().flat_map(|finding| finding.twins.iter().chain([finding]));
        let earlier = folders.map(|folder| (folder.id.clone(), folder.record.hits)).collect();
        Ok(Self { config, store, baseline: baseline(config)?, earlier })
    }

    /// Only a new finding fails a campaign.
    pub fn after_campaign(&self) -> Result<Results> {
        let backends =
            self.baseline.as_ref().map(|_| Backends::resolve(self.config)).transpose()?;
        self.review(backends.as_ref(), |_, _| {
            Ok(Standing::Skipped("found by an earlier run".into()))
        })
    }

    /// An earlier finding fails a replay until it is shown to be fixed. `left_out` counts the files of
    /// the corpus and the seeds that were not judged.
    pub fn after_replay(&self, backends: &Backends, left_out: usize) -> Result<Results> {
        let mut results = self.review(Some(backends), |session, finding| {
            let is_seen_again = finding.record.hits > self.earlier[&finding.id];
            Ok(match finding.recheck(session, backends)? {
                presence if presence.fails() || is_seen_again => {
                    Standing::Fails("still there".into())
                }
                Presence::Absent if finding.is_newer_than(backends) => {
                    Standing::Skipped("not in this older compiler".into())
                }
                Presence::Absent => Standing::Fixed,
                unknown @ Presence::Unknown(_) => Standing::Unknown(unknown.to_string()),
                presence => Standing::Skipped(format!("this compiler {presence}")),
            })
        })?;
        let mut session = Session::new(self.config)?;
        let mut failing = self.store.pending().folders()?;
        failing.retain(|pending| pending.record.build == backends.toolchain.build);
        let unfixed = results.findings.iter().filter(|it| !matches!(it.standing, Standing::Fixed));
        failing.extend(unfixed.map(|it| it.finding.clone()).filter(|it| !it.record.dormant));
        for Reviewed { finding, standing } in &mut results.findings {
            if !matches!(standing, Standing::Fixed) {
                continue;
            }
            let mut doubt = (left_out > 0).then(|| format!("{left_out} files were not replayed"));
            for other in &failing {
                if finding.may_recur_as(&mut session, other)? {
                    doubt = Some(format!("{} fails alike", other.smallest_file().display()));
                }
            }
            let Some(doubt) = doubt else { continue };
            *standing = Standing::Skipped(format!("its own programs pass, but {doubt}"));
        }
        Ok(Results { is_replay: true, ..results })
    }

    fn review(
        &self,
        backends: Option<&Backends>,
        of_earlier: impl Fn(&mut Session, &Finding) -> Result<Standing>,
    ) -> Result<Results> {
        let mut session = Session::new(self.config)?;
        let overview = Overview::of(&self.config.out(), self.config)?;
        overview.unmatched()?.iter().for_each(|notice| eprintln!("tce: {notice}"));
        let Overview { findings: stored, unreadable, known, .. } = overview;
        let mut findings = Vec::new();
        for finding in stored {
            let mut standing = match known.why_settled(&finding) {
                Some(why) => Standing::Settled(why),
                None if self.earlier.contains_key(&finding.id) => {
                    of_earlier(&mut session, &finding)?
                }
                None => Standing::Fails("new".into()),
            };
            if let (Standing::Fails(state), Some(backends), Some(baseline)) =
                (&standing, backends, &self.baseline)
            {
                let release = &baseline.toolchain.build;
                // The next run would not call it new, so a finding that cannot be compared is reported.
                let presence = finding
                    .recheck_on_baseline(&mut session, backends, baseline)
                    .unwrap_or_else(|error| Presence::Untried(format!("{error:#}")));
                eprintln!("tce: {} on Kotlin {release}: {presence}", finding.id);
                standing = match presence {
                    Presence::Present => Standing::Skipped(format!("Kotlin {release} {presence}")),
                    Presence::Absent => {
                        Standing::Fails(format!("{state}; not in Kotlin {release}"))
                    }
                    _ => Standing::Fails(format!("{state}; Kotlin {release} {presence}")),
                };
            }
            findings.push(Reviewed { finding, standing });
        }
        Ok(Results { is_replay: false, findings, unreadable })
    }
}

impl Results {
    /// Lists what fails the run of the campaign in `directory`.
    pub(super) fn print(&self, directory: &Path) -> Result<Status> {
        let mut out = std::io::stdout().lock();
        let (mut failing, mut unknown, mut fixed, mut all) = (0, 0, 0, self.findings.len());
        for Reviewed { finding, standing } in &self.findings {
            if let Standing::Fails(state) | Standing::Unknown(state) = standing {
                let file = finding.smallest_file();
                writeln!(
                    out,
                    "{} ({state})\n    {}",
                    finding.record.named_title(),
                    file.display()
                )?;
            }
            match standing {
                Standing::Fails(_) => failing += 1,
                Standing::Unknown(_) => unknown += 1,
                Standing::Fixed => fixed += 1,
                Standing::Settled(_) => all -= 1,
                Standing::Skipped(_) => {}
            }
        }
        for folder in self.unreadable.iter().filter(|_| self.is_replay) {
            writeln!(out, "{}", folder.problem)?;
            (unknown, all) = (unknown + 1, all + 1);
        }
        let summary = match self.is_replay {
            true => format!("{failing} failing findings, {fixed} fixed"),
            false => format!("{failing} new findings"),
        };
        writeln!(out, "{summary}, {all} in all, in {}", directory.display())?;
        ensure!(
            failing > 0 || unknown == 0,
            "it is unknown whether {unknown} of the findings are fixed"
        );
        Ok(if failing > 0 { Status::Found } else { Status::NothingFound })
    }
}

/// The baseline's backends, if one is set. It may lack some that the compiler under test has.
pub fn baseline(config: &Config) -> Result<Option<Backends>> {
    let resolve = |release: &String| {
        let mut config = Config { kotlin: release.clone(), ..config.clone() };
        let chosen = Backends::resolve(&config).or_else(|_| {
            config.backends.clear();
            Backends::resolve(&config)
        });
        chosen.with_context(|| format!("cannot use the baseline {release}"))
    };
    config.baseline.as_ref().map(resolve).transpose()
}
