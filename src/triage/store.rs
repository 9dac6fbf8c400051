//! The findings on disk: a folder each under `OUT/findings/`.

use super::record::{FORMAT, Record};
use crate::files::write_atomically;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const RECORD: &str = "finding.json";
const ORIGINAL: &str = "original.kt";
const REDUCED: &str = "reduced.kt";

#[derive(Debug, Clone)]
pub struct Store {
    directory: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Finding {
    /// The name of its folder.
    pub id: String,
    pub directory: PathBuf,
    pub record: Record,
}

impl Store {
    /// The store of the campaign in `out`. Nothing is made until there is a finding.
    pub fn of(out: &Path) -> Self {
        Self { directory: out.join("findings") }
    }

    /// Ordered by id. A folder that cannot be read is left out with a warning.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for directory in visible_entries(&self.directory)?.into_iter().filter(|p| p.is_dir()) {
            match Finding::read(&directory) {
                Ok(finding) => findings.push(finding),
                Err(error) => eprintln!("tce: skipping {}: {error:#}", directory.display()),
            }
        }
        Ok(findings)
    }

    /// Makes the folder whole or not at all.
    pub(super) fn create(&self, id: &str, record: Record, original: &str) -> Result<Finding> {
        let directory = self.directory.join(id);
        std::fs::create_dir_all(&self.directory)?;
        let draft = tempfile::Builder::new().prefix(".draft").tempdir_in(&self.directory)?;
        let finding = Finding { id: id.into(), directory: draft.path().join(id), record };
        write_atomically(&finding.original_file(), original)?;
        finding.save()?;
        std::fs::rename(&finding.directory, &directory)
            .with_context(|| format!("cannot write {}", directory.display()))?;
        Ok(Finding { directory, ..finding })
    }
}

impl Finding {
    fn read(directory: &Path) -> Result<Self> {
        let record: Record = serde_json::from_slice(&std::fs::read(directory.join(RECORD))?)?;
        ensure!(record.format <= FORMAT, "a newer tce wrote it (format {})", record.format);
        let id = directory.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { id, directory: directory.to_owned(), record })
    }

    pub(super) fn save(&self) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.record)?;
        write_atomically(&self.directory.join(RECORD), json + "\n")
    }

    /// The entry that first showed the bug; read it with `Entry::from_bytes`.
    pub fn original_file(&self) -> PathBuf {
        self.directory.join(ORIGINAL)
    }

    /// The smallest reproducer so far.
    pub fn smallest_file(&self) -> PathBuf {
        let reduced = self.directory.join(REDUCED);
        if reduced.exists() { reduced } else { self.original_file() }
    }

    /// Further programs that were taken for the same bug.
    pub fn example_files(&self) -> Vec<PathBuf> {
        visible_entries(&self.directory.join("examples")).unwrap_or_default()
    }
}

/// Sorted; none if the directory does not exist.
fn visible_entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = match std::fs::read_dir(directory) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(vec![]),
        entries => entries.with_context(|| format!("cannot read {}", directory.display()))?,
    };
    let visible = entries.flatten().filter(|e| !e.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}
