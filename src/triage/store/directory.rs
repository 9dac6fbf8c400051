//! The findings on disk: a folder each under `OUT/findings/`.

use super::finding::{Files, Finding, RECORD, visible_entries};
use super::format;
use super::record::Record;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Store {
    directory: PathBuf,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub findings: Vec<Finding>,
    pub unreadable: Vec<Unreadable>,
}

/// A folder whose `finding.json` is missing, damaged or of a newer format.
#[derive(Debug, Clone)]
pub struct Unreadable {
    pub id: String,
    /// Names the folder and the cause.
    pub problem: String,
}

impl Store {
    /// The store of the campaign in `out`. Nothing is made until there is a finding.
    pub fn of(out: &Path) -> Self {
        Self { directory: out.join("findings") }
    }

    /// Where programs wait that only reduction can tell from a stored finding.
    pub fn pending(&self) -> Self {
        Self { directory: self.directory.join(".pending") }
    }

    /// Ordered by id. Of folders that were copied together from several campaigns, those with one
    /// signature count as one.
    pub fn list(&self) -> Result<Listing> {
        let Listing { findings: folders, unreadable } = self.read()?;
        let mut findings: Vec<Finding> = Vec::new();
        for finding in folders {
            let is_twin = |Finding { record, .. }: &&mut Finding| {
                record.reduced
                    && record.signatures().any(|it| *it == finding.record.signature)
                    && !(record.dormant || finding.record.dormant)
            };
            match findings.iter_mut().find(is_twin) {
                Some(first) => {
                    first.record.hits += finding.record.hits;
                    first.twins.push(finding);
                }
                None => findings.push(finding),
            }
        }
        Ok(Listing { findings, unreadable })
    }

    /// As [`Self::list`], naming the unreadable folders on standard error.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.list()?.name_unreadable())
    }

    /// Every readable folder, twins included. The others are named on standard error.
    pub fn folders(&self) -> Result<Vec<Finding>> {
        Ok(self.read()?.name_unreadable())
    }

    fn read(&self) -> Result<Listing> {
        let mut listing = Listing::default();
        for directory in visible_entries(&self.directory)?.into_iter().filter(|p| p.is_dir()) {
            let id = directory.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let read = || format::read(&std::fs::read(directory.join(RECORD))?);
            match read().context(RECORD) {
                Ok(record) => {
                    listing.findings.push(Finding { id, directory, record, twins: vec![] })
                }
                Err(error) => {
                    let problem = format!("cannot read {}: {error:#}", directory.display());
                    listing.unreadable.push(Unreadable { id, problem });
                }
            }
        }
        Ok(listing)
    }

    /// Makes the folder whole or not at all. A damaged folder of that name is left as it is.
    pub fn create(&self, id: &str, record: Record, files: &Files) -> Result<Finding> {
        let mut id = id.to_owned();
        while self.directory.join(&id).exists() {
            id.push('_');
        }
        let directory = self.directory.join(&id);
        let create = || -> Result<Record> {
            std::fs::create_dir_all(&self.directory)?;
            let drafts = tempfile::Builder::new().prefix(".draft").tempdir_in(&self.directory)?;
            let draft = Finding {
                id: id.clone(),
                directory: drafts.path().join(&id),
                record,
                twins: vec![],
            };
            draft.write(files)?;
            std::fs::rename(&draft.directory, &directory)?;
            Ok(draft.record)
        };
        let record = create().with_context(|| format!("cannot write {}", directory.display()))?;
        Ok(Finding { id, directory, record, twins: vec![] })
    }
}

impl Listing {
    fn name_unreadable(self) -> Vec<Finding> {
        self.unreadable.iter().for_each(|folder| eprintln!("tce: {}", folder.problem));
        self.findings
    }
}
