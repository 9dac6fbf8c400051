//! The coverage and types of corpus inputs, cached on disk for each compiler build.

use super::compiled::Compiled;
use crate::compiler::Probes;
use crate::files::write_atomically;
use crate::oracle::reason_not_to_run;
use crate::skeleton::Entry;
use crate::syntax::{Flags, Platforms};
use anyhow::Result;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::path::PathBuf;

/// Names an input by its bytes.
pub type Key = blake3::Hash;

/// What a campaign must know of an accepted input without opening it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    pub probes: Probes,
    pub bytes: usize,
    pub generation: u32,
    pub platforms: Platforms,
    pub batch_key: BatchKey,
    /// One backend accepted it and another crashed.
    pub broke_compiler: bool,
}

impl Profile {
    pub fn of(compiled: &Compiled) -> Self {
        let entry = &compiled.entry;
        Self {
            probes: compiled.probes.clone(),
            bytes: entry.program.text().len(),
            generation: entry.lineage.generation,
            platforms: entry.program.platforms(),
            batch_key: BatchKey::of(entry),
            broke_compiler: compiled.broke_compiler(),
        }
    }
}

/// Programs with equal keys are compiled together and judged alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BatchKey {
    /// It is safe to run and must return `OK`. Otherwise its traces are compared.
    pub returns_ok: bool,
    pub flags: Box<Flags>,
    pub modules: usize,
}

impl BatchKey {
    pub fn of(entry: &Entry) -> Self {
        Self::new(entry, entry)
    }

    /// For an entry that behaves as `model` does.
    pub fn new(Entry { program, .. }: &Entry, model: &Entry) -> Self {
        let returns_ok = model.expectation().returns_ok
            && reason_not_to_run(&model.program, model.skeleton.as_ref()).is_none();
        Self { returns_ok, flags: program.flags().clone().into(), modules: program.modules().len() }
    }
}

/// Two files an input: its profile, and the entry with its skeleton.
pub struct ProfileCache(pub PathBuf);

impl ProfileCache {
    fn file(&self, key: &Key) -> PathBuf {
        self.0.join(&key.to_hex()[..32])
    }

    pub fn store_accepted(&self, key: &Key, typed: &str, found: &Profile) -> Result<()> {
        write_atomically(&self.file(key).with_extension("kt"), typed)?;
        self.write(key, Some(found))
    }

    pub fn store_rejected(&self, key: &Key) -> Result<()> {
        self.write(key, None)
    }

    fn write(&self, key: &Key, profile: Option<&Profile>) -> Result<()> {
        let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&postcard::to_stdvec(&profile)?)?;
        write_atomically(&self.file(key), packed.finish()?)
    }

    /// `Some(None)` for an input that the compiler rejects.
    pub fn profile(&self, key: &Key) -> Option<Option<Profile>> {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(self.file(key)).ok()?;
        DeflateDecoder::new(file).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    /// An accepted input as an entry with its skeleton.
    pub fn entry(&self, key: &Key) -> Option<Entry> {
        Entry::from_bytes(&std::fs::read(self.file(key).with_extension("kt")).ok()?).ok()
    }
}
