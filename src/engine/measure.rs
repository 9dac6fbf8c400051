//! Compiling programs for their coverage and types.

use super::memory::{Measurement, Memory};
use crate::compiler::{Backend, Backends, Compilation, Outcome, Probes, Request, Session, Stage};
use crate::config::Config;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use anyhow::Result;

/// Changes with the layout of what is remembered.
const MEMORY_FORMAT: u32 = 2;

/// Names an input by its bytes.
pub type Key = blake3::Hash;

/// An entry on its way through the compilers that give coverage.
#[derive(Debug)]
pub struct Measured {
    pub entry: Entry,
    /// What each compile hit, with the place of its backend among the measurer's.
    pub coverage: Vec<(usize, Probes)>,
    /// The probes that two compiles hit.
    pub repeated: Probes,
    /// By backend name.
    pub outcomes: Vec<(String, Outcome)>,
}

impl Measured {
    pub fn new(entry: Entry) -> Self {
        Self { entry, coverage: vec![], repeated: Probes::default(), outcomes: vec![] }
    }

    pub fn probes(&self) -> Probes {
        let mut all = Probes::default();
        self.coverage.iter().for_each(|(_, probes)| all.add_all(probes));
        all
    }

    pub fn has_met(&self, backend: &Backend) -> bool {
        self.outcomes.iter().any(|(name, _)| *name == backend.name)
    }

    fn is_for(&self, backend: &Backend) -> bool {
        self.entry.program.platforms().contains(backend.platform)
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
            matches!(compilation, Compilation::Crashed(_)) || compilation.is_hang()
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
    pub memory: Memory,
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
            format!("{} {MEMORY_FORMAT} {covering} {setting:?}", env!("CARGO_PKG_VERSION"))
                .as_bytes(),
        );
        let memory =
            backends.toolchain.derived.join(format!("coverage-{}", &setting.to_hex()[..16]));
        Ok(Self { backends: chosen, covering, memory: Memory(memory) })
    }

    /// Those of `enabled` that every mutant meets: the ones whose probes count, a second platform to
    /// compare with if they are of one, and any second code generator for these, such as `jvm-ir`.
    pub fn regulars(&self, enabled: &[Backend]) -> Vec<Backend> {
        let firsts = || self.backends.iter().take(self.covering.max(2));
        let is_regular = |backend: &&Backend| {
            firsts().any(|first| {
                first.name == backend.name
                    || first.platform == backend.platform && !backend.is_variant
            })
        };
        enabled.iter().filter(is_regular).cloned().collect()
    }

    /// A backend whose probes count and that has not compiled the program yet.
    pub fn still_to_cover(&self, measured: &Measured) -> Option<usize> {
        let mut covering = self.backends[..self.covering].iter();
        covering.position(|backend| measured.is_for(backend) && !measured.has_met(backend))
    }

    /// Compiles the batch on that backend, for the first time or again.
    pub fn cover_on(
        &self,
        session: &mut Session,
        position: usize,
        batch: Vec<&mut Measured>,
    ) -> Result<()> {
        self.compile(session, position, batch, Stage::Compile)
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
            let is_due = |measured: &&mut Measured| {
                measured.outcomes.len() < wanted
                    && !measured.is_rejected()
                    && measured.is_for(backend)
            };
            self.compile(session, position, batch.iter_mut().filter(is_due).collect(), stage)?;
        }
        Ok(())
    }

    /// As [`Self::measure`], for inputs from outside: one that only the JVM accepts becomes a
    /// program for the JVM. The results are remembered.
    pub fn load(&self, session: &mut Session, inputs: Vec<(Key, Entry)>) -> Result<Vec<Measured>> {
        let (keys, mut batch): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|(key, entry)| (key, Measured::new(entry))).unzip();
        self.measure(session, &mut batch, Stage::Compile, usize::MAX)?;
        if let Some(position) = self.backends.iter().position(|it| it.platform == Platform::Jvm) {
            let jvm = &self.backends[position];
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
            let again = batch.iter_mut().filter(|it| it.outcomes.is_empty() && it.is_for(jvm));
            self.cover_on(session, position, again.collect())?;
        }
        for (key, measured) in keys.iter().zip(&batch) {
            if measured.is_accepted() {
                let typed = measured.entry.to_text();
                self.memory.remember_accepted(key, &typed, &Measurement::of(measured))?;
            } else if measured.is_rejected() {
                self.memory.remember_rejected(key)?;
            }
        }
        Ok(batch)
    }

    fn compile(
        &self,
        session: &mut Session,
        position: usize,
        batch: Vec<&mut Measured>,
        stage: Stage,
    ) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let backend = &self.backends[position];
        let programs: Vec<&Program> =
            batch.iter().map(|measured| &measured.entry.program).collect();
        let types = batch.iter().any(|measured| measured.entry.skeleton.is_none());
        let request = Request { coverage: true, types, ..Request::to(stage) };
        let outcomes = session.compile(backend, &programs, request)?;
        for (measured, mut outcome) in batch.into_iter().zip(outcomes) {
            let facts = std::mem::take(&mut outcome.facts);
            if measured.entry.skeleton.is_none()
                && !matches!(outcome.compilation, Compilation::Rejected(_))
            {
                measured.entry.skeleton = Skeleton::build(&measured.entry.program, &facts).ok();
            }
            let probes = outcome.coverage.take().unwrap_or_default();
            measured.repeated.add_all(&probes.intersection(&measured.probes()));
            measured.coverage.push((position, probes));
            if !measured.has_met(backend) {
                measured.outcomes.push((backend.name.clone(), outcome));
            }
        }
        Ok(())
    }
}
