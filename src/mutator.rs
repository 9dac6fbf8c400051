//! The mutator, for other fuzz targets.

use crate::compiler::{Backends, Session, typing};
use crate::config::Config;
use crate::engine::{load_resources, seeds};
use crate::mutate::{Guidance, Input, Random, Resources, Strategy, Typed, mutate};
use crate::skeleton::Entry;
use anyhow::{Result, ensure};
use rand::SeedableRng;
use std::collections::HashMap;
use std::path::PathBuf;

/// The most parents whose types are kept in memory.
const REMEMBERED: usize = 4096;

/// Turns Kotlin programs into other programs that the compiler should accept.
///
/// It types each parent once, with a Kotlin compiler in a child process that ends when this is
/// dropped. Mutants are not compiled, so a few are invalid.
///
/// ```no_run
/// let mut mutator = tce::Mutator::new()?;
/// let parent = "fun box(): String = listOf(1, 2).joinToString()";
/// if let Some(mutant) = mutator.mutate(parent.as_bytes(), 7)? {
///     println!("{mutant}");
/// }
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// `fuzz/fuzz_targets/example.rs` makes it libFuzzer's custom mutator.
pub struct Mutator {
    session: Session,
    backends: Backends,
    resources: Resources,
    strategy: Strategy,
    seeds: Vec<PathBuf>,
    /// By the hash of their bytes; `None` for what is no valid program.
    typed: HashMap<blake3::Hash, Option<Entry>>,
}

impl Mutator {
    /// Takes the compiler, backends, strategy, forms and seeds from `tce.toml` and the `TCE_*`
    /// variables, as the `tce` command does. The first use on a machine fetches the compiler.
    ///
    /// # Errors
    /// If the settings are bad, or the compiler cannot be set up.
    pub fn new() -> Result<Self> {
        let config = Config::load()?;
        let backends = Backends::resolve(&config)?;
        let mut session = Session::new(&config)?;
        let seeds = seeds::files_in(&seeds::directories(&config, &backends.toolchain)?);
        ensure!(!seeds.is_empty(), "there is no file among the seeds");
        Ok(Self {
            resources: load_resources(&mut session, &backends, &config)?,
            session,
            backends,
            strategy: config.strategy,
            seeds: seeds.into_iter().map(|seed| seed.path).collect(),
            typed: HashMap::new(),
        })
    }

    /// A mutant of `parent`, as Kotlin source; `None` if it offers nothing to change. The same
    /// arguments give the same mutant.
    ///
    /// `parent` is a Kotlin file or a corpus entry. Any other bytes stand for one of the seeds,
    /// which `seed` picks, so a fuzzer can start with an empty corpus.
    ///
    /// # Errors
    /// If the compiler cannot be run; never because of `parent`.
    pub fn mutate(&mut self, parent: &[u8], seed: u64) -> Result<Option<String>> {
        self.cross_over(parent, &[], seed)
    }

    /// As [`Self::mutate`], and the mutant may also take in the declarations of `partner`.
    ///
    /// # Errors
    /// If the compiler cannot be run.
    pub fn cross_over(
        &mut self,
        parent: &[u8],
        partner: &[u8],
        seed: u64,
    ) -> Result<Option<String>> {
        let mut parent = self.typed(parent)?;
        if parent.is_none() {
            let stand_in = std::fs::read(&self.seeds[(seed % self.seeds.len() as u64) as usize])?;
            parent = self.typed(&stand_in)?;
        }
        let partner = self.typed(partner)?;
        let Some(parent) = parent.as_ref().and_then(Typed::of) else { return Ok(None) };
        let input = Input {
            parent,
            partner: partner.as_ref().and_then(Typed::of),
            resources: &self.resources,
            guidance: &Guidance::default(),
        };
        let mutant = mutate(self.strategy, &input, &mut Random::seed_from_u64(seed));
        Ok(mutant.map(|mutant| mutant.program.text().to_owned()))
    }

    fn typed(&mut self, bytes: &[u8]) -> Result<Option<Entry>> {
        let key = blake3::hash(bytes);
        if let Some(known) = self.typed.get(&key) {
            return Ok(known.clone());
        }
        let entries = Vec::from_iter(Entry::from_bytes(bytes));
        let typed = typing::type_entries(&mut self.session, &self.backends, entries)?;
        let typed = typed.into_iter().flatten().next();
        if self.typed.len() == REMEMBERED {
            self.typed.clear();
        }
        self.typed.insert(key, typed.clone());
        Ok(typed)
    }
}
