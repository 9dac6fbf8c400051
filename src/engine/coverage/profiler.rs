//! Compiling programs for their coverage and types.

use super::compiled::Compiled;
use super::profile::{Key, Profile, ProfileCache};
use crate::compiler::{Backend, Backends, Compilation, Probes, Request, Session, Stage};
use crate::config::Config;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use anyhow::Result;

/// Changes with the layout of what is cached.
const CACHE_FORMAT: u32 = 2;

pub struct Profiler {
    /// One backend of the compiler under test for each platform; those that give coverage come first.
    backends: Vec<Backend>,
    covering: usize,
    pub cache: ProfileCache,
}

impl Profiler {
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
            format!("{} {CACHE_FORMAT} {covering} {setting:?}", env!("CARGO_PKG_VERSION"))
                .as_bytes(),
        );
        let directory =
            backends.toolchain.derived.join(format!("coverage-{}", &setting.to_hex()[..16]));
        Ok(Self { backends: chosen, covering, cache: ProfileCache(directory) })
    }

    /// Those of `enabled` that every mutant meets: the ones whose probes count, a second platform to
    /// compare with if they are of one, and any second code generator for these, such as `jvm-ir`.
    pub fn primary(&self, enabled: &[Backend]) -> Vec<Backend> {
        let firsts = || self.backends.iter().take(self.covering.max(2));
        let is_primary = |backend: &&Backend| {
            firsts().any(|first| {
                first.name == backend.name
                    || first.platform == backend.platform && !backend.is_variant
            })
        };
        enabled.iter().filter(is_primary).cloned().collect()
    }

    /// The backend that must compile a program before its new probes can be trusted: one whose
    /// probes count and that it has not met, or else once more the one that hit most of them. A new
    /// probe of the frontend has often been hit on two backends, and needs no such repeat.
    pub fn next_backend(&self, compiled: &Compiled, new_probes: &Probes) -> Option<usize> {
        let mut covering = self.backends[..self.covering].iter();
        let unmet = covering.position(|it| compiled.is_for(it) && !compiled.has_met(it));
        let is_decided = !new_probes.intersection(&compiled.repeated).is_empty()
            || compiled.coverage.len() > compiled.outcomes.len();
        let hit_on = |(_, probes): &&(usize, Probes)| probes.intersection(new_probes).count();
        let repeat = compiled.coverage.iter().filter(|_| !is_decided).max_by_key(hit_on);
        unmet.or(repeat.map(|&(backend, _)| backend)).filter(|_| !compiled.broke_compiler())
    }

    /// Compiles each entry on the first `depth` covering backends that it is for, or failing that on
    /// the first other one, and types it. What one backend rejects goes no further.
    pub fn measure(
        &self,
        session: &mut Session,
        batch: &mut [Compiled],
        stage: Stage,
        depth: usize,
    ) -> Result<()> {
        for (position, backend) in self.backends.iter().enumerate() {
            let wanted = if position < self.covering { depth } else { 1 };
            let is_due = |compiled: &&mut Compiled| {
                compiled.outcomes.len() < wanted
                    && !compiled.is_rejected()
                    && compiled.is_for(backend)
            };
            self.compile(session, position, batch.iter_mut().filter(is_due).collect(), stage)?;
        }
        Ok(())
    }

    /// As [`Self::measure`], for inputs from outside: one that only the JVM accepts becomes a
    /// program for the JVM. The results are cached.
    pub fn load(
        &self,
        session: &mut Session,
        inputs: Vec<(Key, Entry)>,
    ) -> Result<Vec<(Key, Compiled)>> {
        let (keys, mut batch): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|(key, entry)| (key, Compiled::new(entry))).unzip();
        self.measure(session, &mut batch, Stage::Compile, usize::MAX)?;
        if let Some(position) = self.backends.iter().position(|it| it.platform == Platform::Jvm) {
            let jvm = &self.backends[position];
            for compiled in batch
                .iter_mut()
                .filter(|compiled| compiled.is_rejected() && compiled.outcomes[0].0 != jvm.name)
            {
                if let Ok(program) = compiled.entry.program.with_directive("TARGET_BACKEND: JVM") {
                    *compiled = Compiled::new(Entry {
                        program,
                        skeleton: None,
                        lineage: compiled.entry.lineage.clone(),
                    });
                }
            }
            let again = batch.iter_mut().filter(|it| it.outcomes.is_empty() && it.is_for(jvm));
            self.compile(session, position, again.collect(), Stage::Compile)?;
        }
        for (key, compiled) in keys.iter().zip(&batch) {
            if compiled.is_accepted() {
                let typed = compiled.entry.to_text();
                self.cache.store_accepted(key, &typed, &Profile::of(compiled))?;
            } else if compiled.is_rejected() && !compiled.entry.program.expectation().compiles {
                // A false error is compiled again, so that each campaign reports it.
                self.cache.store_rejected(key)?;
            }
        }
        Ok(keys.into_iter().zip(batch).collect())
    }

    /// Compiles the batch on the backend at `position`, and types what has no skeleton.
    pub fn compile(
        &self,
        session: &mut Session,
        position: usize,
        batch: Vec<&mut Compiled>,
        stage: Stage,
    ) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let backend = &self.backends[position];
        let programs: Vec<&Program> =
            batch.iter().map(|compiled| &compiled.entry.program).collect();
        let types = batch.iter().any(|compiled| compiled.entry.skeleton.is_none());
        let request = Request { coverage: true, types, ..Request::to(stage) };
        let outcomes = session.compile(backend, &programs, request)?;
        for (compiled, mut outcome) in batch.into_iter().zip(outcomes) {
            let facts = std::mem::take(&mut outcome.facts);
            if compiled.entry.skeleton.is_none()
                && !matches!(outcome.compilation, Compilation::Rejected(_))
            {
                compiled.entry.skeleton = Skeleton::build(&compiled.entry.program, &facts).ok();
            }
            let probes = outcome.coverage.take().unwrap_or_default();
            compiled.repeated.add_all(&probes.intersection(&compiled.probes()));
            compiled.coverage.push((position, probes));
            if !compiled.has_met(backend) {
                compiled.outcomes.push((backend.name.clone(), outcome));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
impl Profiler {
    pub fn without_backends(cache: &std::path::Path) -> Self {
        Self { backends: vec![], covering: 0, cache: ProfileCache(cache.into()) }
    }
}
