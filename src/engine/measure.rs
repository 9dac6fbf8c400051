//! The coverage and types of corpus inputs, remembered for each compiler build.

use crate::compiler::{Backend, Backends, Compilation, Outcome, Probes, Request, Session, Stage};
use crate::config::Config;
use crate::files::write_atomically;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use anyhow::Result;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::path::PathBuf;

/// Names an input by its bytes.
pub type Key = blake3::Hash;

/// An input that the compiler accepts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Measurement {
    pub probes: Probes,
    /// The entry with its skeleton.
    pub typed: String,
}

/// An entry on its way through the compilers that give coverage.
#[derive(Debug)]
pub struct Measured {
    pub entry: Entry,
    pub probes: Probes,
    /// By backend name.
    pub outcomes: Vec<(String, Outcome)>,
}

impl Measured {
    pub fn new(entry: Entry) -> Self {
        Self { entry, probes: Probes::default(), outcomes: vec![] }
    }

    fn any(&self, test: impl Fn(&Compilation) -> bool) -> bool {
        self.outcomes.iter().any(|(_, outcome)| test(&outcome.compilation))
    }

    pub fn is_accepted(&self) -> bool {
        self.any(|compilation| *compilation == Compilation::Accepted)
    }

    pub fn is_rejected(&self) -> bool {
        !self.is_accepted()
            && self.any(|compilation| matches!(compilation, Compilation::Rejected(_)))
    }

    /// The compiler crashed or hung on it.
    pub fn broke_compiler(&self) -> bool {
        self.any(|compilation| {
            matches!(compilation, Compilation::Crashed(_) | Compilation::TimedOut)
        })
    }

    /// How many fills made it, and how many of those hold an error: at least one, if it is invalid.
    pub fn count_fills(&self) -> (u64, u64) {
        let fills = || self.entry.lineage.steps.iter().filter(|step| step.is_fill());
        let errors = self.outcomes.iter().flat_map(|(_, outcome)| match &outcome.compilation {
            Compilation::Rejected(errors) => &errors[..],
            _ => &[],
        });
        let offsets: Vec<usize> = errors.filter_map(|error| error.offset).collect();
        let faulty = fills().filter(|step| offsets.iter().any(|at| step.span.range().contains(at)));
        (fills().count() as u64, if self.is_valid() { 0 } else { faulty.count().max(1) as u64 })
    }

    /// Its frontend accepted it, whatever came after.
    pub fn is_valid(&self) -> bool {
        self.is_accepted() || self.any(|compilation| matches!(compilation, Compilation::Crashed(crash) if crash.after_frontend))
    }
}

pub struct Measurer {
    /// One backend of the compiler under test for each platform; those that give coverage come first.
    backends: Vec<Backend>,
    covering: usize,
    memory: PathBuf,
}

impl Measurer {
    pub fn new(config: &Config, backends: &Backends) -> Result<Self> {
        let fingerprint = &backends.toolchain.fingerprint;
        let mut chosen: Vec<Backend> = Vec::new();
        for backend in
            backends.enabled.iter().filter(|backend| backend.toolchain.fingerprint == *fingerprint)
        {
            if chosen.iter().all(|other| other.platform != backend.platform) {
                chosen.push(backend.clone());
            }
        }
        anyhow::ensure!(
            !chosen.is_empty(),
            "every enabled backend is a reference; enable one of the compiler under test"
        );
        let covers = |backend: &Backend| {
            backend.platform == Platform::Native || config.coverage.contains(&backend.platform)
        };
        chosen.sort_by_key(|backend| (!covers(backend), backend.platform));
        let covering = chosen.iter().filter(|backend| covers(backend)).count().max(1);
        let setting: Vec<_> =
            chosen.iter().map(|backend| (&backend.name, &backend.flags)).collect();
        let setting = blake3::hash(
            format!("{} {covering} {setting:?}", env!("CARGO_PKG_VERSION")).as_bytes(),
        );
        let memory =
            backends.toolchain.derived.join(format!("coverage-{}", &setting.to_hex()[..16]));
        Ok(Self { backends: chosen, covering, memory })
    }

    /// The backends whose probes count.
    pub fn covering(&self) -> &[Backend] {
        &self.backends[..self.covering]
    }

    /// Compiles each entry on the first `depth` covering backends that it is for, or failing that on
    /// the first other one, and types it. What one backend rejects goes no further.
    pub fn measure(
        &self,
        session: &mut Session,
        batch: &mut [Measured],
        stage: Stage,
        depth: usize,
    ) -> Result<()> {
        for (position, backend) in self.backends.iter().enumerate() {
            let wanted = if position < self.covering { depth } else { 1 };
            let is_due =
                |measured: &Measured| measured.outcomes.len() < wanted && !measured.is_rejected();
            compile(session, backend, batch, stage, is_due)?;
        }
        Ok(())
    }

    /// As [`Self::measure`], for inputs from outside: one that only the JVM accepts becomes a
    /// program for the JVM. The results are remembered.
    pub fn load(&self, session: &mut Session, inputs: Vec<(Key, Entry)>) -> Result<Vec<Measured>> {
        let (keys, mut batch): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|(key, entry)| (key, Measured::new(entry))).unzip();
        self.measure(session, &mut batch, Stage::Compile, usize::MAX)?;
        if let Some(jvm) = self.backends.iter().find(|backend| backend.platform == Platform::Jvm) {
            for measured in batch
                .iter_mut()
                .filter(|measured| measured.is_rejected() && measured.outcomes[0].0 != jvm.name)
            {
                if let Ok(program) = measured.entry.program.with_directive("TARGET_BACKEND: JVM") {
                    *measured = Measured::new(Entry {
                        program,
                        skeleton: None,
                        lineage: measured.entry.lineage.clone(),
                    });
                }
            }
            compile(session, jvm, &mut batch, Stage::Compile, |measured| {
                measured.outcomes.is_empty()
            })?;
        }
        for (key, measured) in keys.iter().zip(&batch) {
            // A crash is not remembered, so that each campaign on this compiler reports it.
            if measured.is_accepted() {
                let measurement = Measurement {
                    probes: measured.probes.clone(),
                    typed: measured.entry.to_text(),
                };
                self.remember(key, Some(&measurement))?;
            } else if measured.is_rejected() {
                self.remember(key, None)?;
            }
        }
        Ok(batch)
    }

    fn file(&self, key: &Key) -> PathBuf {
        self.memory.join(&key.to_hex()[..32])
    }

    /// `None` stands for an input that the compiler rejects.
    pub fn remember(&self, key: &Key, measurement: Option<&Measurement>) -> Result<()> {
        let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&postcard::to_stdvec(&measurement)?)?;
        write_atomically(&self.file(key), packed.finish()?)
    }

    /// What [`Self::remember`] was told, if anything.
    pub fn recall(&self, key: &Key) -> Option<Option<Measurement>> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(std::fs::File::open(self.file(key)).ok()?)
            .read_to_end(&mut bytes)
            .ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    /// The remembered input as an entry with its skeleton.
    pub fn recall_entry(&self, key: &Key) -> Option<Entry> {
        Entry::from_bytes(self.recall(key)??.typed.as_bytes()).ok()
    }
}

fn compile(
    session: &mut Session,
    backend: &Backend,
    batch: &mut [Measured],
    stage: Stage,
    is_due: impl Fn(&Measured) -> bool,
) -> Result<()> {
    let is_for_backend =
        |measured: &Measured| measured.entry.program.platforms().contains(backend.platform);
    let due: Vec<&mut Measured> =
        batch.iter_mut().filter(|measured| is_for_backend(measured) && is_due(measured)).collect();
    if due.is_empty() {
        return Ok(());
    }
    let programs: Vec<&Program> = due.iter().map(|measured| &measured.entry.program).collect();
    let types = due.iter().any(|measured| measured.entry.skeleton.is_none());
    let outcomes = session.compile(
        backend,
        &programs,
        Request { coverage: true, types, ..Request::to(stage) },
    )?;
    for (measured, mut outcome) in due.into_iter().zip(outcomes) {
        let facts = std::mem::take(&mut outcome.facts);
        if measured.entry.skeleton.is_none()
            && !matches!(outcome.compilation, Compilation::Rejected(_))
        {
            measured.entry.skeleton = Skeleton::build(&measured.entry.program, &facts).ok();
        }
        measured.probes.add_all(&outcome.coverage.take().unwrap_or_default());
        measured.outcomes.push((backend.name.clone(), outcome));
    }
    Ok(())
}
