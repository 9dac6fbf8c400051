//! The log of sightings. Each has one folder, which moves between three directories and is never
//! deleted: the findings in `OUT/findings/`, those that wait, and those that have been placed.

use super::entries::visible_entries;
use super::finding::{Files, Finding, RECORD};
use super::format;
use super::marks::DatedMark;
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

    /// The sightings that founded no finding, each with its placement.
    pub fn placed(&self) -> Self {
        Self { directory: self.directory.join(".sightings") }
    }

    /// A directory of findings that need not be in a campaign's.
    pub fn at(directory: &Path) -> Self {
        Self { directory: directory.into() }
    }

    pub fn has(&self, id: &str) -> bool {
        self.directory.join(id).exists()
    }

    /// Ordered by id. Of folders that were copied together from several campaigns, those with one
    /// bug count as one.
    pub fn list(&self) -> Result<Listing> {
        let Listing { findings: folders, unreadable } = self.read()?;
        let mut findings: Vec<Finding> = Vec::new();
        for finding in folders {
            match findings.iter_mut().find(|first| are_twins(first, &finding)) {
                Some(first) => {
                    first.record.hits += finding.record.hits;
                    first.marked = first.marked.clone().max(finding.marked.clone());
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
                    let marked = DatedMark::read(&directory)?;
                    listing.findings.push(Finding { id, directory, record, marked, twins: vec![] })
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
        let create = || {
            std::fs::create_dir_all(&self.directory)?;
            let drafts = tempfile::Builder::new().prefix(".draft").tempdir_in(&self.directory)?;
            let directory = drafts.path().join(id);
            let draft = Finding { id: id.into(), directory, record, ..Finding::default() };
            self.take_over(draft, files)
        };
        create().with_context(|| format!("cannot write {}", self.directory.join(id).display()))
    }

    /// Writes the folder's record and `files`, and moves it here if it is elsewhere.
    pub fn take_over(&self, mut folder: Finding, files: &Files) -> Result<Finding> {
        folder.write(files)?;
        if folder.directory.parent() == Some(&self.directory) {
            return Ok(folder);
        }
        while self.has(&folder.id) {
            folder.id.push('_');
        }
        let directory = self.directory.join(&folder.id);
        std::fs::create_dir_all(&self.directory)
            .and_then(|()| std::fs::rename(&folder.directory, &directory))
            .with_context(|| format!("cannot write {}", directory.display()))?;
        Ok(Finding { directory, ..folder })
    }
}

fn are_twins(first: &Finding, second: &Finding) -> bool {
    let (one, other) = (&first.record, &second.record);
    let is_alike = one.reduced
        && one.signatures().any(|it| *it == other.signature)
        && one.shape() == other.shape();
    let were_told_apart =
        one.apart_from.contains(&second.id) || other.apart_from.contains(&first.id);
    (is_alike && !were_told_apart || one.trophy.is_some() && one.trophy == other.trophy)
        && !(one.dormant || other.dormant)
}

impl Listing {
    fn name_unreadable(self) -> Vec<Finding> {
        self.unreadable.iter().for_each(|folder| eprintln!("tce: {}", folder.problem));
        self.findings
    }
}
