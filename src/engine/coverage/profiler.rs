//! Compiling programs for their coverage and types.

use super::compiled::Compiled;
use super::profile::{Key, Profile, ProfileCache};
use crate::compiler::{Backend, Backends, Compilation, Request, Session, Stage};
use crate::config::Config;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use anyhow::Result;

/// Changes with the layout of what is cached.
const CACHE_FORMAT: u32 = 4;

const MEASURING: Request = Request { coverage: true, types: true, ..Request::to(Stage::Compile) };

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
        let setting = (setting, config.additions()?);
        let setting = blake3::hash(
            format!("{} {CACHE_FORMAT} {covering} {setting:?}", env!("CARGO_PKG_VERSION"))
                .as_bytes(),
        );
        let directory =
            backends.toolchain.derived.join(format!("coverage-{}", &setting.to_hex()[..16]));
        Ok(Self { backends: chosen, covering, cache: ProfileCache(directory) })
    }

    /// Those of `enabled` that every kept, failing or traced mutant meets: the ones whose probes count, a second platform to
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

    /// Whether the backend's probes count: it is a covering backend, or a variant of one.
    pub fn covers(&self, backend: &Backend) -> bool {
        self.backends[..self.covering].iter().any(|it| {
            (it.platform, &it.toolchain.fingerprint)
                == (backend.platform, &backend.toolchain.fingerprint)
        })
    }

    /// The backend that must compile a program before it is kept: a covering one that it has not
    /// met, or else any that can type it.
    pub fn next_backend(&self, compiled: &Compiled) -> Option<&Backend> {
        let mut covering = self.backends[..self.covering].iter();
        let typing = || self.backends.iter().find(|it| compiled.is_for(it));
        (covering.find(|it| compiled.is_for(it) && !compiled.has_met(it)))
            .or_else(|| typing().filter(|_| !compiled.has_tried_typing))
    }

    /// Compiles each entry on the covering backends that it is for, or failing that on the first
    /// other one, and types it. What one backend rejects goes no further.
    fn measure(&self, session: &mut Session, batch: &mut [Compiled]) -> Result<()> {
        for (position, backend) in self.backends.iter().enumerate() {
            let is_due = |compiled: &&mut Compiled| {
                (position < self.covering || compiled.outcomes.is_empty())
                    && !compiled.is_rejected()
                    && compiled.is_for(backend)
            };
            compile(session, backend, batch.iter_mut().filter(is_due).collect(), MEASURING)?;
        }
        Ok(())
    }

    /// Measures inputs from outside. One that only the JVM accepts becomes a
    /// program for the JVM. The results are cached.
    pub fn load(
        &self,
        session: &mut Session,
        inputs: Vec<(Key, Entry)>,
    ) -> Result<Vec<(Key, Compiled)>> {
        // A program that the directives would take past the size limit goes without.
        let equipped = |entry: Entry| Compiled::new(session.equip(entry.clone()).unwrap_or(entry));
        let (keys, mut batch): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|(key, entry)| (key, equipped(entry))).unzip();
        self.measure(session, &mut batch)?;
        if let Some(jvm) = self.backends.iter().find(|it| it.platform == Platform::Jvm) {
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
            compile(session, jvm, again.collect(), MEASURING)?;
        }
        for (key, compiled) in keys.iter().zip(&batch) {
            if compiled.is_accepted() {
                let typed = compiled.entry.to_text();
                self.cache.store_accepted(key, &typed, &Profile::of(compiled))?;
            } else if compiled.is_rejected()
                && !compiled.entry.program.expectation().compiles
                && compiled.entry.program.flags().additions.is_empty()
            {
                // A false error is compiled again, so that each campaign reports it, and a library
                // may have been mended by then.
                self.cache.store_rejected(key)?;
            }
        }
        Ok(keys.into_iter().zip(batch).collect())
    }
}

/// Adds the backend's outcomes to the batch. If the request allows types, what lacks them is typed.
pub fn compile(
    session: &mut Session,
    backend: &Backend,
    batch: Vec<&mut Compiled>,
    request: Request,
) -> Result<()> {
    let programs: Vec<&Program> = batch.iter().map(|compiled| &compiled.entry.program).collect();
    let types = request.types && batch.iter().any(|compiled| !compiled.has_tried_typing);
    let outcomes = session.compile(backend, &programs, Request { types, ..request })?;
    for (compiled, mut outcome) in batch.into_iter().zip(outcomes) {
        let facts = std::mem::take(&mut outcome.facts);
        if types && compiled.entry.skeleton.is_none() {
            let is_rejected = matches!(outcome.compilation, Compilation::Rejected(_));
            let build = || Skeleton::build(&compiled.entry.program, &facts).ok();
            compiled.entry.skeleton = (!is_rejected).then(build).flatten();
            compiled.has_tried_typing = true;
        }
        compiled.add(backend, outcome);
    }
    Ok(())
}

#[cfg(test)]
impl Profiler {
    pub fn without_backends(cache: &std::path::Path) -> Self {
        Self { backends: vec![], covering: 0, cache: ProfileCache(cache.into()) }
    }
}
