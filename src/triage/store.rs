//! The findings on disk: a folder each under `OUT/findings/`.

use super::record::{FORMAT, Record};
use crate::files::write_atomically;
use crate::skeleton::Entry;
use anyhow::{Context, Result, ensure};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const RECORD: &str = "finding.json";
pub(super) const ORIGINAL: &str = "original.kt";
pub(super) const REDUCED: &str = "reduced.kt";
/// The program that the original must behave like, where that is all that speaks against it.
pub(super) const EQUIVALENT: &str = "equivalent.kt";
const EXAMPLES: &str = "examples";
const MOST_EXAMPLES: usize = 4;

/// Names within a finding's folder, with their contents.
pub(super) type Files = Vec<(&'static str, String)>;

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
    /// The folders of other campaigns that hold the same bug.
    pub twins: Vec<Finding>,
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
                    && record.is_called(&finding.record.signature)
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
            match read_record(&directory) {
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
    pub(super) fn create(&self, id: &str, record: Record, files: &Files) -> Result<Finding> {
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

fn read_record(directory: &Path) -> Result<Record> {
    let json = std::fs::read(directory.join(RECORD)).context(RECORD)?;
    let json: serde_json::Value = serde_json::from_slice(&json).context(RECORD)?;
    let format = json["format"].as_u64().unwrap_or_default();
    ensure!(format <= FORMAT.into(), "a newer tce wrote it (format {format})");
    let record: Record = serde_json::from_value(json).context(RECORD)?;
    ensure!(format > 0 && !record.signature.is_empty(), "{RECORD} describes no finding");
    Ok(record)
}

impl Finding {
    /// Writes `files`, then the record that speaks of them.
    pub(super) fn write(&self, files: &Files) -> Result<()> {
        for (name, contents) in files {
            let path = self.directory.join(name);
            write_atomically(&path, contents)?;
            if name.ends_with(".sh") {
                std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?;
            }
        }
        let json = serde_json::to_string_pretty(&self.record)?;
        write_atomically(&self.directory.join(RECORD), json + "\n")
    }

    /// A crash midway leaves a hidden folder, not half a finding.
    pub(super) fn remove(&self) -> Result<()> {
        let hidden = self.directory.with_file_name(format!(".removed-{}", self.id));
        let remove = || {
            std::fs::rename(&self.directory, &hidden)
                .and_then(|()| std::fs::remove_dir_all(&hidden))
        };
        remove().with_context(|| format!("cannot remove {}", self.directory.display()))
    }

    /// Keeps the first few programs that were taken for this bug, so that a wrong merge can be seen.
    /// A reduced one shows that best, and takes the place of the largest.
    pub(super) fn add_example(&self, text: &str, is_reduced: bool) -> Result<()> {
        let examples = self.example_files();
        let size = |path: &&PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        let path = self.directory.join(EXAMPLES).join(format!("{}.kt", short_hash(text)));
        if examples.len() < MOST_EXAMPLES || examples.contains(&path) {
            return write_atomically(&path, text);
        }
        match examples.iter().max_by_key(size) {
            Some(largest) if is_reduced && size(&largest) > 2 * text.len() as u64 => {
                write_atomically(&path, text)?;
                Ok(std::fs::remove_file(largest)?)
            }
            _ => Ok(()),
        }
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

    /// Every program that has shown the bug, the smallest first.
    pub fn program_files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.smallest_file()];
        files.extend(Some(self.original_file()).filter(|it| it.exists() && !files.contains(it)));
        files.extend(self.example_files());
        files.extend(self.twins.iter().flat_map(Self::program_files));
        files
    }

    /// Further programs that were taken for the same bug.
    pub fn example_files(&self) -> Vec<PathBuf> {
        visible_entries(&self.directory.join(EXAMPLES)).unwrap_or_default()
    }
}

pub fn read_entry(path: &Path) -> Result<Entry> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Entry::from_bytes(&bytes).with_context(|| format!("{} is not a program", path.display()))
}

pub(super) fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..10].to_owned()
}

/// Sorted; none if the directory does not exist.
pub(super) fn visible_entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = match std::fs::read_dir(directory) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(vec![]),
        entries => entries.with_context(|| format!("cannot read {}", directory.display()))?,
    };
    let visible = entries.flatten().filter(|e| !e.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}
