//! The comment that ends a stored entry; `docs/entry-format.md` describes it.

use super::lineage::{Lineage, Step};
use crate::skeleton::Skeleton;
use crate::syntax::{Program, Span};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use std::io::Read;

const OPENING: &str = "// tce-entry ";
const CLOSING: &str = " tce-end";
const FORMAT_VERSION: &str = "1";
/// The skeleton is a cache. Raise this when its layout or the meaning of a fact changes.
const SKELETON_REVISION: &str = "1";
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

pub struct Trailer<'a> {
    fields: &'a str,
}

/// The stored form of a lineage. Fields may be added, never changed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredLineage {
    seed: Option<String>,
    generation: u32,
    steps: Vec<StoredStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredStep {
    mutator: String,
    kind: String,
    place: String,
    span: (usize, usize),
    inner: Option<(usize, usize)>,
    undo: Option<String>,
}

pub fn write(program: &Program, lineage: &Lineage, skeleton: Option<&Skeleton>) -> String {
    let lineage = serde_json::to_vec(&StoredLineage::from(lineage)).ok();
    let skeleton = skeleton.and_then(|skeleton| postcard::to_stdvec(skeleton).ok());
    let mut line = format!("{OPENING}{FORMAT_VERSION} text={}", program.hash());
    for (name, bytes) in [("lineage".to_owned(), lineage), (skeleton_field(), skeleton)] {
        line.extend(bytes.and_then(|bytes| pack(&bytes)).map(|packed| format!(" {name}={packed}")));
    }
    line + CLOSING + "\n"
}

fn skeleton_field() -> String {
    format!("skeleton{SKELETON_REVISION}")
}

impl<'a> Trailer<'a> {
    /// The text without its trailers, and the last of them.
    pub fn split_off(text: &'a str) -> (String, Option<Self>) {
        let fields = |line: &'a str| line.trim_start().strip_prefix(OPENING);
        let program = text.split_inclusive('\n').filter(|line| fields(line).is_none()).collect();
        (program, text.lines().rev().find_map(fields).map(|fields| Self { fields }))
    }

    pub fn is_of(&self, text: &str) -> bool {
        self.field("text") == Some(blake3::hash(text.as_bytes()).to_hex().as_str())
    }

    pub fn lineage(&self) -> Option<Lineage> {
        let stored: StoredLineage =
            serde_json::from_slice(&unpack(self.field("lineage")?)?).ok()?;
        Some(stored.into())
    }

    pub fn skeleton(&self) -> Option<Skeleton> {
        postcard::from_bytes(&unpack(self.field(&skeleton_field())?)?).ok()
    }

    /// The fields of a later format version may mean something else.
    fn field(&self, name: &str) -> Option<&'a str> {
        let mut words = self.fields.split_ascii_whitespace();
        words.next().filter(|&version| version == FORMAT_VERSION)?;
        words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }
}

fn pack(bytes: &[u8]) -> Option<String> {
    let mut packed = Vec::new();
    ZlibEncoder::new(bytes, Compression::new(3)).read_to_end(&mut packed).ok()?;
    Some(BASE64.encode(packed))
}

fn unpack(text: &str) -> Option<Vec<u8>> {
    let packed = BASE64.decode(text).ok()?;
    let mut bytes = Vec::new();
    let length =
        ZlibDecoder::new(&packed[..]).take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes).ok()?;
    ((length as u64) < MAX_UNPACKED_BYTES).then_some(bytes)
}

impl From<&Lineage> for StoredLineage {
    fn from(lineage: &Lineage) -> Self {
        let pair = |span: Span| (span.start, span.end);
        let steps = lineage.steps.iter().map(|step| StoredStep {
            mutator: step.mutator.clone(),
            kind: step.kind.clone(),
            place: step.place.clone(),
            span: pair(step.span),
            inner: step.inner.map(pair),
            undo: step.undo.clone(),
        });
        let Lineage { seed, generation, model, .. } = lineage.clone();
        Self { seed, generation, steps: steps.collect(), model }
    }
}

impl From<StoredLineage> for Lineage {
    fn from(stored: StoredLineage) -> Self {
        let span = |(start, end)| Span::new(start, end);
        let steps = stored.steps.into_iter().map(|step| Step {
            mutator: step.mutator,
            kind: step.kind,
            place: step.place,
            span: span(step.span),
            inner: step.inner.map(span),
            undo: step.undo,
        });
        Self {
            seed: stored.seed,
            generation: stored.generation,
            steps: steps.collect(),
            model: stored.model,
        }
    }
}
