//! The target on given files, where a finding must fail as libFuzzer expects.

use super::arguments::Arguments;
use super::artifact::{self, cost_rank};
use super::role::{Role, fail};
use crate::compiler::{
    Backend, Backends, Compilation, Outcome, Probes, Request, Session, Stage, typing,
};
use crate::config::Config;
use crate::oracle::{Plan, Subject, Symptom, Tracing, judge, reason_not_to_run};
use crate::skeleton::Entry;
use crate::triage::{Features, Finding, KnownBugs, libfuzzer_failure};
use anyhow::Result;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Reproduce {
    config: Config,
    backends: Backends,
    known: KnownBugs,
}

impl Reproduce {
    pub fn new(config: Config, backends: Backends) -> Result<Self> {
        Ok(Self { known: KnownBugs::new(&config)?, backends, config })
    }

    pub fn is_listed(&self, finding: &Finding) -> bool {
        self.known.why_settled(finding).is_some()
    }

    /// The first bug that `entry` shows alone on the stock compiler. If it or the folder of its
    /// `file` names backends, only those start.
    pub fn symptom(
        &self,
        session: &mut Session,
        entry: &Entry,
        file: Option<&Path>,
    ) -> Result<Option<Symptom>> {
        let named = [
            file.map(|file| artifact::named_beside(file, &self.backends)).unwrap_or_default(),
            artifact::named_in(&entry.program, &self.backends),
        ];
        let enabled = &self.backends.enabled;
        let stages = match named.into_iter().find(|named| !named.is_empty()) {
            Some(named) => vec![named],
            None => {
                vec![enabled.iter().filter(|it| !it.is_variant).cloned().collect(), enabled.clone()]
            }
        };
        let mut trial = Trial { reproduce: self, session, entry: entry.clone(), outcomes: vec![] };
        for backends in &stages {
            if let Some(symptom) = trial.on(backends)? {
                return Ok(Some(symptom));
            }
        }
        Ok(None)
    }
}

/// One program, with what it has done on the backends so far.
struct Trial<'a> {
    reproduce: &'a Reproduce,
    session: &'a mut Session,
    entry: Entry,
    outcomes: Vec<(String, Outcome)>,
}

impl Trial<'_> {
    /// From the cheapest sign of a bug to the dearest.
    fn on(&mut self, backends: &[Backend]) -> Result<Option<Symptom>> {
        let mut untried: Vec<&Backend> = backends.iter().collect();
        untried.retain(|backend| self.outcomes.iter().all(|(name, _)| *name != backend.name));
        untried.retain(|backend| self.entry.program.platforms().contains(backend.platform));
        untried.sort_by_key(|backend| cost_rank(backend));
        if untried.is_empty() {
            return Ok(None);
        }
        for backend in untried {
            // A crash needs no second opinion.
            if self.crashes(backend)?
                && let Some(crash) = self.judge(std::slice::from_ref(backend), Tracing::Off)?
            {
                return Ok(Some(crash));
            }
        }
        self.add_types(backends)?;
        if self.entry.program.expectation().returns_ok
            && let Some(symptom) = self.judge(backends, Tracing::Off)?
        {
            return Ok(Some(symptom));
        }
        self.judge(backends, Tracing::Both)
    }

    fn crashes(&mut self, backend: &Backend) -> Result<bool> {
        let Entry { program, skeleton, .. } = &self.entry;
        // Any other program may never end, so the oracle runs it traced first.
        let may_run = program.expectation().returns_ok
            && reason_not_to_run(program, skeleton.as_ref()).is_none();
        let stage = if may_run { Stage::Run } else { Stage::Compile };
        let request = Request { pristine: true, ..Request::to(stage) };
        let outcome = self.session.compile(backend, &[program], request)?.remove(0);
        let has_crashed = matches!(outcome.compilation, Compilation::Crashed(_));
        self.outcomes.push((backend.name.clone(), outcome));
        Ok(has_crashed)
    }

    /// Only types say that a `box()` which throws was to return a String.
    fn add_types(&mut self, backends: &[Backend]) -> Result<()> {
        let is_accepted =
            |(_, outcome): &(String, Outcome)| outcome.compilation == Compilation::Accepted;
        if self.entry.skeleton.is_none() && self.outcomes.iter().any(is_accepted) {
            let mut typing =
                Backends { enabled: backends.to_vec(), ..self.reproduce.backends.clone() };
            typing.enabled.sort_by_key(cost_rank);
            let typed = typing::type_entries(self.session, &typing, vec![self.entry.clone()])?;
            self.entry.skeleton = typed.into_iter().flatten().find_map(|typed| typed.skeleton);
        }
        Ok(())
    }

    fn judge(&mut self, backends: &[Backend], tracing: Tracing) -> Result<Option<Symptom>> {
        let subject =
            Subject { known_outcomes: self.outcomes.clone(), ..Subject::new(&self.entry) };
        let plan = Plan { backends, tracing, pristine: true };
        let symptoms = judge(self.session, &[subject], plan)?.remove(0).symptoms;
        if symptoms.is_empty() {
            return Ok(None);
        }
        let (known, features) =
            (&self.reproduce.known, Features::of(self.session, &self.entry.program)?);
        Ok(symptoms.into_iter().find(|it| known.ticket_of_program(it, &features).is_none()))
    }
}

/// `cargo fuzz run tce FILE...`.
pub struct Files {
    reproduce: Reproduce,
    /// By their contents.
    paths: HashMap<blake3::Hash, PathBuf>,
    /// The last input. ClusterFuzz runs each a hundred times.
    judged: Option<blake3::Hash>,
}

impl Files {
    pub fn prepare(config: Config, arguments: &Arguments) -> Result<Self> {
        let hashed = |path| Some((blake3::hash(&std::fs::read(&path).ok()?), path));
        let backends = Backends::resolve(&config)?;
        Ok(Self {
            reproduce: Reproduce::new(config, backends)?,
            paths: arguments.inputs().into_iter().filter_map(hashed).collect(),
            judged: None,
        })
    }
}

impl Role for Files {
    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        let key = blake3::hash(input);
        let is_repeat = self.judged.replace(key) == Some(key);
        let Some(entry) = Entry::from_bytes(input).ok().filter(|_| !is_repeat) else {
            return Ok(None);
        };
        let (reproduce, file) = (&self.reproduce, self.paths.get(&key).map(PathBuf::as_path));
        let mut session = Session::new(&reproduce.config)?;
        let entry = session.equip(entry)?;
        let symptom = reproduce.symptom(&mut session, &entry, file)?;
        // libFuzzer exits without running destructors.
        drop(session);
        symptom.map_or(Ok(None), |symptom| fail(&libfuzzer_failure(&symptom)))
    }
}
