//! Samples of the symptoms that did not become findings, under `OUT/dismissed/<kind>/`.

use super::entries::{short_hash, visible_entries};
use super::record::Record;
use crate::files::write_atomically;
use crate::syntax::Program;
use crate::triage::tuning::SAMPLES_OF_A_KIND;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The kind of a symptom that did not repeat. Every other kind is the name of a rule.
pub const UNCONFIRMED: &str = "unconfirmed";
const DIRECTORY: &str = "dismissed";

/// The JSON file beside a sample's program.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    /// The program.
    #[serde(skip)]
    pub file: PathBuf,
    pub kind: String,
    pub reason: String,
    pub signature: String,
    pub backends: Vec<String>,
    pub witnesses: Vec<String>,
    pub summary: String,
    pub detail: String,
    pub build: String,
}

impl Sample {
    /// The samples of the campaign in `out`, by kind. One that cannot be read is named and left out.
    pub fn read_all(out: &Path) -> Result<Vec<Self>> {
        let mut samples = Vec::new();
        for kind in visible_entries(&out.join(DIRECTORY))?.iter().filter(|it| it.is_dir()) {
            for path in records(kind)? {
                let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
                match read() {
                    Ok(sample) => samples.push(Self { file: path.with_extension("kt"), ..sample }),
                    Err(error) => eprintln!("tce: cannot read {}: {error:#}", path.display()),
                }
            }
        }
        Ok(samples)
    }
}

/// Counts one run's dismissed symptoms, and stores some.
#[derive(Default)]
pub struct Sampler {
    directory: PathBuf,
    counts: BTreeMap<String, u64>,
}

impl Sampler {
    pub fn new(out: &Path) -> Self {
        Self { directory: out.join(DIRECTORY), counts: BTreeMap::new() }
    }

    pub fn count(&self, kind: &str) -> u64 {
        self.counts.get(kind).copied().unwrap_or_default()
    }

    /// Stores a run's first few of a kind and then ever fewer, each in place of the oldest.
    pub fn add(
        &mut self,
        kind: &str,
        reason: &str,
        record: &Record,
        program: &Program,
    ) -> Result<()> {
        let count = self.counts.entry(kind.into()).or_default();
        *count += 1;
        if *count > SAMPLES_OF_A_KIND as u64 && !count.is_power_of_two() {
            return Ok(());
        }
        let directory = self.directory.join(kind);
        let file = directory.join(short_hash(program.text()));
        let Record { backends, witnesses, summary, detail, build, .. } = record.clone();
        let (kind, reason, signature) = (kind.into(), reason.into(), record.signature.to_string());
        let sample = Sample {
            file: file.clone(),
            kind,
            reason,
            signature,
            backends,
            witnesses,
            summary,
            detail,
            build,
        };
        let json = serde_json::to_string_pretty(&sample)?;
        write_atomically(&file.with_extension("kt"), program.text())?;
        write_atomically(&file.with_extension("json"), json + "\n")?;
        let mut others = records(&directory)?;
        others.retain(|other| other.with_extension("") != file);
        others.sort_by_cached_key(|other| other.metadata().and_then(|it| it.modified()).ok());
        for oldest in others.iter().rev().skip(SAMPLES_OF_A_KIND - 1) {
            std::fs::remove_file(oldest)
                .with_context(|| format!("cannot remove {}", oldest.display()))?;
            // The user may have moved the program away.
            let _ = std::fs::remove_file(oldest.with_extension("kt"));
        }
        Ok(())
    }
}

fn records(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = visible_entries(directory)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_are_counted_and_a_frequent_kind_crowds_out_no_other() {
        let out = tempfile::tempdir().unwrap();
        assert_eq!(Sample::read_all(out.path()).unwrap(), []);
        let mut sampler = Sampler::new(out.path());
        for (number, kind) in [UNCONFIRMED].into_iter().chain(["regex"; 70]).enumerate() {
            let program = Program::parse(format!("val x = {number}")).unwrap();
            sampler.add(kind, "why", &Record::default(), &program).unwrap();
        }
        assert_eq!((sampler.count("regex"), sampler.count(UNCONFIRMED)), (70, 1));

        let mut samples = Sample::read_all(out.path()).unwrap();
        let rare = samples.pop().unwrap();
        assert_eq!([rare.kind, rare.reason, rare.signature], [UNCONFIRMED, "why", "wrong result"]);
        let text = |file: &PathBuf| std::fs::read_to_string(file).unwrap();
        assert_eq!(text(&rare.file), "val x = 0\n");
        assert!(samples.iter().any(|sample| text(&sample.file) == "val x = 64\n"));
        let files = visible_entries(&out.path().join("dismissed/regex")).unwrap();
        assert_eq!((samples.len(), files.len()), (SAMPLES_OF_A_KIND, 2 * SAMPLES_OF_A_KIND));
    }
}
