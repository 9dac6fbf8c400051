//! Whether a later release has fixed a finding, which stands in for the compiler team's judgement.

use super::{Experiment, stored};
use crate::compiler::{Backends, Session};
use crate::config::{Config, DEFAULT_KOTLIN};
use crate::toolchain::Version;
use crate::triage::{Bug, Finding, read_entry};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;

const FILE: &str = "later-release.json";

pub struct LaterRelease {
    session: Session,
    backends: Backends,
    /// The later backend for each of those under test.
    successors: BTreeMap<String, String>,
    /// The answers so far, by a hash of the question.
    answers: PathBuf,
}

impl LaterRelease {
    /// The one that was asked for, or else the default release if that is newer than the one under test.
    pub fn choose(experiment: &Experiment, under_test: &Backends) -> Result<Option<Self>> {
        let is_old = Some(under_test.toolchain.version) < Version::parse(DEFAULT_KOTLIN);
        let Some(kotlin) = experiment.later.clone().or(is_old.then(|| DEFAULT_KOTLIN.into()))
        else {
            return Ok(None);
        };
        let config = Config { kotlin, backends: vec![], ..experiment.config.clone() };
        let backends = Backends::resolve(&config)
            .with_context(|| format!("cannot use the later release {}", config.kotlin))?;
        // A variant that is gone, such as `jvm-ir`, has become its platform's default.
        let successors = under_test.enabled.iter().map(|old| {
            let is_kept = backends.enabled.iter().any(|new| new.name == old.name);
            (old.name.clone(), if is_kept { &old.name } else { old.platform.name() }.to_owned())
        });
        let (successors, answers) = (successors.collect(), experiment.out.join(FILE));
        Ok(Some(Self { session: Session::new(&config)?, backends, successors, answers }))
    }

    pub fn build(&self) -> String {
        self.backends.toolchain.build.clone()
    }

    /// The name of the bug's presence.
    pub fn presence(&mut self, finding: &Finding) -> Result<String> {
        let entry = read_entry(&finding.smallest_file())?;
        let question = (
            &self.backends.toolchain.fingerprint,
            finding.record.signature.to_string(),
            entry.program.text(),
        );
        let key = blake3::hash(format!("{question:?}").as_bytes()).to_string();
        let mut answers: BTreeMap<String, String> =
            stored::read(&self.answers)?.unwrap_or_default();
        if let Some(answer) = answers.remove(&key) {
            return Ok(answer);
        }
        let mut bug = Bug::of_record(&finding.record);
        bug.backends =
            bug.backends.iter().filter_map(|old| self.successors.get(old)).cloned().collect();
        if !bug.witnesses.is_empty() {
            let defaults = self.backends.enabled.iter().filter(|backend| !backend.is_variant);
            let names = defaults.map(|backend| backend.name.clone());
            bug.witnesses = names.filter(|name| !bug.backends.contains(name)).collect();
        }
        let answer = bug.look_for(&mut self.session, &self.backends, &entry)?;
        if !answer.is_unknown() {
            answers.insert(key, answer.name().into());
            stored::write(&self.answers, &answers)?;
        }
        Ok(answer.name().into())
    }
}
