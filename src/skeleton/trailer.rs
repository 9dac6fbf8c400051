//! The comment that ends a stored entry; `docs/entry-format.md` describes it.

use super::{Entry, Lineage, Skeleton, Step};
use crate::syntax::{Span, SyntaxError, decode};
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

pub fn write(entry: &Entry) -> String {
    let lineage = serde_json::to_vec(&StoredLineage::from(&entry.lineage)).ok();
    let skeleton = entry.skeleton.as_ref().and_then(|skeleton| postcard::to_stdvec(skeleton).ok());
    let mut line = format!("{OPENING}{FORMAT_VERSION} text={}", entry.program.hash());
    for (name, bytes) in [("lineage".to_owned(), lineage), (skeleton_field(), skeleton)] {
        line.extend(bytes.and_then(|bytes| pack(&bytes)).map(|packed| format!(" {name}={packed}")));
    }
    line + CLOSING + "\n"
}

fn skeleton_field() -> String {
    format!("skeleton{SKELETON_REVISION}")
}

/// Bytes that are not text spoil a program, but in a trailer they spoil only the trailer.
pub fn decode_despite_damage(bytes: &[u8]) -> Result<String, SyntaxError> {
    decode(bytes).or_else(|error| {
        let lossy = String::from_utf8_lossy(bytes).replace('\0', "\u{FFFD}");
        let (program, _) = Trailer::split_off(&lossy);
        if program.contains('\u{FFFD}') { Err(error) } else { decode(lossy.as_bytes()) }
    })
}

impl<'a> Trailer<'a> {
    /// The text without any trailer or remains of one, and the last trailer.
    pub fn split_off(text: &'a str) -> (String, Option<Self>) {
        let mut program = String::with_capacity(text.len());
        let mut trailer = None;
        let mut is_unclosed = false;
        for line in text.split_inclusive('\n') {
            let content = line.trim();
            let is_closed = content.ends_with(CLOSING);
            let continues = std::mem::take(&mut is_unclosed);
            if let Some(fields) = line.trim_start().strip_prefix(OPENING) {
                trailer = Some(Self { fields });
                is_unclosed = !is_closed;
            } else if let Some((code, fields)) = line.split_once(OPENING).filter(|_| is_closed) {
                program.push_str(code);
                trailer = Some(Self { fields });
            } else if continues && (CLOSING.ends_with(content) || is_piece_of_trailer(content)) {
                is_unclosed = !is_closed;
            } else if is_closed && content.contains(" text=") {
                // The opening is damaged, and may have begun on the line before.
                let last_line = program.trim_end().rfind('\n').map_or(0, |at| at + 1);
                if OPENING.starts_with(program[last_line..].trim_end()) {
                    program.truncate(last_line);
                }
            } else if !OPENING.starts_with(line) {
                program.push_str(line);
            }
        }
        (program, trailer)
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

/// Whether a line that follows an unclosed trailer is more of it, as after an editor's line wrap.
fn is_piece_of_trailer(line: &str) -> bool {
    let is_packed = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    line.ends_with(CLOSING)
        || line.split(' ').all(|word| word.chars().all(is_packed))
            && line.split(' ').any(|word| word.len() > 40)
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
        Self { seed: lineage.seed.clone(), generation: lineage.generation, steps: steps.collect() }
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
        Self { seed: stored.seed, generation: stored.generation, steps: steps.collect() }
    }
}
