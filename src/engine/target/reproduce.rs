//! The target on given files, where a finding must fail as libFuzzer expects, and under `tmin`.

use super::Role;
use super::arguments::Arguments;
use crate::compiler::{Backend, Backends, Probes, Session};
use crate::config::Config;
use crate::oracle::{Plan, Subject, Symptom, Tracing, Verdict, judge};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use crate::triage::{KnownBugs, libfuzzer_failure};
use anyhow::{Context, Result};
use std::time::Instant;

/// libFuzzer's own status for a failure. Its exit handler stores the input.
const FAILURE: i32 = 77;

pub struct Reproduce {
    config: Config,
    backends: Backends,
    known: KnownBugs,
}

impl Reproduce {
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { backends: Backends::resolve(&config)?, known: KnownBugs::new(&config)?, config })
    }

    /// The first bug that `entry` shows alone on the stock compiler.
    fn symptom(&self, session: &mut Session, entry: &Entry) -> Result<Option<Symptom>> {
        let mut unlisted = |backends: &[Backend], tracing| -> Result<Vec<Symptom>> {
            let plan = Plan { backends, tracing, pristine: true };
            let mut symptoms = judge(session, &[Subject::new(entry)], plan)?.remove(0).symptoms;
            symptoms.retain(|symptom| self.known.ticket(symptom, &entry.program).is_none());
            Ok(symptoms)
        };
        // A crash needs no second opinion, so the quick backends are asked first, each alone.
        for platform in [Platform::Jvm, Platform::Native] {
            let Some(backend) = self.backends.enabled.iter().find(|it| it.platform == platform)
            else {
                continue;
            };
            let mut symptoms = unlisted(std::slice::from_ref(backend), Tracing::Off)?.into_iter();
            if let Some(crash) = symptoms.find(|symptom| symptom.verdict() == Verdict::Crash) {
                return Ok(Some(crash));
            }
        }
        Ok(unlisted(&self.backends.enabled, Tracing::Both)?.into_iter().next())
    }
}

fn fail(symptom: &Symptom) -> ! {
    eprintln!("{}", libfuzzer_failure(symptom));
    std::process::exit(FAILURE)
}

impl Role for Reproduce {
    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        let Ok(entry) = Entry::from_bytes(input) else { return Ok(None) };
        // The session ends first, since libFuzzer exits without running destructors.
        let symptom = self.symptom(&mut Session::new(&self.config)?, &entry)?;
        symptom.map_or(Ok(None), |symptom| fail(&symptom))
    }
}

/// One step of `tmin`. Each step is a new process with a cold compiler, so the first does the whole
/// reduction, and offers libFuzzer only its result: no other bug can take over.
pub struct Minimize {
    smaller: String,
    symptom: Symptom,
}

impl Minimize {
    pub fn prepare(config: Config, arguments: &Arguments) -> Result<Self> {
        let deadline = arguments.time_limit().map(|time| Instant::now() + time);
        let path = arguments.inputs().pop().context("tmin needs a file")?;
        let bytes =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let entry = Entry::from_bytes(&bytes)
            .with_context(|| format!("{} is not a program", path.display()))?;
        let reproduce = Reproduce::new(config)?;
        let mut session = Session::new(&reproduce.config)?;
        let symptom = reproduce.symptom(&mut session, &entry)?.context("the input shows no bug")?;
        let reduced = crate::triage::reduce(
            &mut session,
            &reproduce.backends,
            &entry,
            &symptom,
            deadline,
            &mut |_| Ok(()),
        )?;
        drop(session);
        if reduced.program.text().len() >= bytes.len() {
            eprintln!("tce: no smaller program shows this bug");
            std::process::exit(0);
        }
        Ok(Self { smaller: reduced.program.text().to_owned(), symptom })
    }
}

impl Role for Minimize {
    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        if input == self.smaller.as_bytes() { fail(&self.symptom) } else { Ok(None) }
    }

    fn mutate(
        &mut self,
        _parent: &[u8],
        _partner: Option<&[u8]>,
        _seed: u32,
    ) -> Result<Option<String>> {
        Ok(Some(self.smaller.clone()))
    }
}
