//! Which of the stored findings fail a run.

use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::triage::{Finding, KnownBugs, Presence, Store};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

pub enum Standing {
    /// With what else is known of it, for people.
    Fails(String),
    /// With why it does not fail the run.
    Excused(String),
    /// A known bug, which is no finding.
    Listed {
        ticket: String,
    },
    Fixed,
}

pub struct Reviewed {
    pub finding: Finding,
    pub standing: Standing,
}

pub struct Review<'a> {
    config: &'a Config,
    known: KnownBugs,
    baseline: Option<Backends>,
    /// The ids of the findings that were stored before the run.
    earlier: BTreeSet<String>,
}

impl<'a> Review<'a> {
    /// Comes before the run, so that a broken baseline does not cost a night.
    pub fn prepare(config: &'a Config) -> Result<Self> {
        let earlier = Store::of(&config.out()).folders()?;
        Ok(Self {
            config,
            known: KnownBugs::new(config)?,
            baseline: baseline(config)?,
            earlier: earlier.into_iter().map(|finding| finding.id).collect(),
        })
    }

    /// With `recheck_on`, an earlier finding fails the run if that compiler still has it.
    pub fn conclude(&self, recheck_on: Option<&Backends>) -> Result<Vec<Reviewed>> {
        let mut session = Session::new(self.config)?;
        let review = |finding| {
            Ok(Reviewed { standing: self.standing(&mut session, &finding, recheck_on)?, finding })
        };
        Store::of(&self.config.out()).findings()?.into_iter().map(review).collect()
    }

    fn standing(
        &self,
        session: &mut Session,
        finding: &Finding,
        recheck_on: Option<&Backends>,
    ) -> Result<Standing> {
        if let Some(ticket) = self.known.ticket_of_finding(&finding.record) {
            return Ok(Standing::Listed { ticket: ticket.into() });
        }
        let state = match recheck_on {
            _ if !self.earlier.contains(&finding.id) => "new",
            None => return Ok(Standing::Excused("found by an earlier run".into())),
            Some(backends) => match finding.recheck(session, backends)? {
                Presence::Absent => return Ok(Standing::Fixed),
                presence if presence.fails() => "still there",
                presence => return Ok(Standing::Excused(format!("this compiler {presence}"))),
            },
        };
        let Some(baseline) = &self.baseline else { return Ok(Standing::Fails(state.into())) };
        let release = &baseline.toolchain.build;
        // The next run would not call it new, so a finding that cannot be compared is reported.
        let presence = finding
            .recheck(session, baseline)
            .unwrap_or_else(|error| Presence::Unknown(format!("{error:#}")));
        eprintln!("tce: {} on Kotlin {release}: {presence}", finding.id);
        Ok(match presence {
            Presence::Absent => Standing::Fails(format!("{state}; not in Kotlin {release}")),
            _ if presence.fails() => Standing::Excused(format!("Kotlin {release} {presence}")),
            _ => Standing::Fails(format!("{state}; Kotlin {release} {presence}")),
        })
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
