//! A campaign directory of a test's own, and the warm compiler that all tests share.

use crate::common::Sandbox;
use crate::programs::plant_fault;
use crate::stock;
use std::process::{Command, Output};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tce::internals::compiler::{Backends, Session};
use tce::internals::config::{Config, DEFAULT_KOTLIN};
use tce::internals::oracle::{Subject, Symptom};
use tce::internals::skeleton::Entry;
use tce::internals::triage::*;

static SESSION: LazyLock<Mutex<Session>> =
    LazyLock::new(|| Mutex::new(Session::new(&config()).unwrap()));

/// Other releases in the cache would be asked about each finding.
fn config() -> Config {
    Config { releases: vec![DEFAULT_KOTLIN.into()], ..Config::default() }
}

pub struct Campaign {
    pub sandbox: Sandbox,
    pub config: Config,
    pub backends: Backends,
    pub session: MutexGuard<'static, Session>,
}

impl Campaign {
    pub fn new() -> Self {
        let mut config = config();
        config.set_backends("jvm,jvm-class-lambdas");
        let backends = Backends::resolve(&config).unwrap();
        let mut session = SESSION.lock().unwrap_or_else(PoisonError::into_inner);
        session.tamper_with_code(plant_fault);
        Self { sandbox: Sandbox::new(), config, backends, session }
    }

    /// Judges the program, and submits its symptom.
    pub fn show(&mut self, triage: &Triage, entry: &Entry) -> Sighting {
        let symptom = self.symptom(entry);
        self.submit(triage, entry, &symptom)
    }

    /// Stores the program's bug, as an earlier campaign would have.
    pub fn store(&mut self, entry: &Entry) -> Finding {
        assert!(matches!(self.show(&self.open(), entry), Sighting::New { .. }));
        self.finding()
    }

    pub fn recheck(&mut self, finding: &Finding) -> Presence {
        finding.recheck(&mut self.session, &self.backends).unwrap()
    }

    pub fn open(&self) -> Triage {
        Triage::open(&self.sandbox.path("tce-out"), &self.config, &self.backends).unwrap()
    }

    pub fn symptom(&mut self, entry: &Entry) -> Symptom {
        first_finding(&mut self.session, &self.backends, entry).unwrap().unwrap()
    }

    pub fn submit(&mut self, triage: &Triage, entry: &Entry, symptom: &Symptom) -> Sighting {
        triage.submit(&mut self.session, &Subject::new(entry), symptom).unwrap()
    }

    pub fn finish(&mut self, triage: &Triage) -> Vec<News> {
        triage.set_effort(Effort::Finishing);
        triage.work(&mut self.session, Instant::now() + Duration::from_secs(3600)).unwrap()
    }

    pub fn reproduce(&self, finding: &Finding) -> Output {
        let script = finding.directory.join("reproduce.sh");
        stock::with_kotlin_home(&self.backends.enabled[0], &mut Command::new(script))
    }

    pub fn findings(&self) -> Vec<Finding> {
        Store::of(&self.sandbox.path("tce-out")).findings().unwrap()
    }

    /// The sightings that founded no finding, the earliest first.
    pub fn placed(&self) -> Vec<Finding> {
        let mut placed = Store::of(&self.sandbox.path("tce-out")).placed().folders().unwrap();
        placed.sort_by_key(|sighting| sighting.record.seen_at);
        placed
    }

    pub fn bases(&self) -> Vec<Basis> {
        self.placed().iter().map(|it| it.record.placement.as_ref().unwrap().basis).collect()
    }

    /// The only one.
    pub fn finding(&self) -> Finding {
        let mut findings = self.findings();
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings.remove(0)
    }
}
