//! The coverage and types of corpus inputs, remembered on disk for each compiler build.

use super::measure::{Key, Measured};
use crate::compiler::Probes;
use crate::files::write_atomically;
use crate::mutate::Typed;
use crate::skeleton::{Entry, touches_outside_world};
use crate::syntax::{Flags, Platforms};
use anyhow::Result;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::path::PathBuf;

/// What a campaign must know of an accepted input without opening it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Measurement {
    pub probes: Probes,
    pub traits: Traits,
    /// One backend accepted it and another crashed.
    pub broke_compiler: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Traits {
    pub bytes: usize,
    pub generation: u32,
    pub platforms: Platforms,
    pub kind: Kind,
}

/// Programs of one kind are compiled together and judged alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind {
    /// It is safe to run and must return `OK`. Otherwise its traces are compared.
    pub checks_itself: bool,
    pub flags: Flags,
    pub modules: usize,
}

impl Kind {
    pub fn of(entry: &Entry) -> Self {
        Self::new(entry, Typed::of(entry).is_some_and(checks_itself))
    }

    pub fn new(entry: &Entry, checks_itself: bool) -> Self {
        let program = &entry.program;
        Self { checks_itself, flags: program.flags().clone(), modules: program.modules().len() }
    }
}

pub fn checks_itself(Typed { program, skeleton }: Typed) -> bool {
    program.is_self_checking()
        && skeleton.entry_point().is_some_and(|entry_point| entry_point.returns_string)
        && !program.is_marked_compile_only()
        && !touches_outside_world(program, skeleton)
}

impl Measurement {
    pub fn of(measured: &Measured) -> Self {
        let entry = &measured.entry;
        let traits = Traits {
            bytes: entry.program.text().len(),
            generation: entry.lineage.generation,
            platforms: entry.program.platforms(),
            kind: Kind::of(entry),
        };
        Self { probes: measured.probes(), traits, broke_compiler: measured.broke_compiler() }
    }
}

/// Two files an input: its measurement, and the entry with its skeleton.
pub struct Memory(pub PathBuf);

impl Memory {
    fn file(&self, key: &Key) -> PathBuf {
        self.0.join(&key.to_hex()[..32])
    }

    pub fn remember_accepted(&self, key: &Key, typed: &str, found: &Measurement) -> Result<()> {
        write_atomically(&self.file(key).with_extension("kt"), typed)?;
        self.write(key, Some(found))
    }

    pub fn remember_rejected(&self, key: &Key) -> Result<()> {
        self.write(key, None)
    }

    fn write(&self, key: &Key, measurement: Option<&Measurement>) -> Result<()> {
        let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&postcard::to_stdvec(&measurement)?)?;
        write_atomically(&self.file(key), packed.finish()?)
    }

    /// `Some(None)` for an input that the compiler rejects.
    pub fn recall(&self, key: &Key) -> Option<Option<Measurement>> {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(self.file(key)).ok()?;
        DeflateDecoder::new(file).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    /// An accepted input as an entry with its skeleton.
    pub fn recall_entry(&self, key: &Key) -> Option<Entry> {
        Entry::from_bytes(&std::fs::read(self.file(key).with_extension("kt")).ok()?).ok()
    }
}
