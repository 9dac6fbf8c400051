//! The folder of a finding, or of any other sighting.

use super::entries::{short_hash, visible_entries};
use super::format;
use super::marks::{DatedMark, Mark};
use super::record::Record;
use crate::files::write_atomically;
use crate::skeleton::Entry;
use crate::triage::tuning;
use anyhow::{Context, Result};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub const RECORD: &str = "finding.json";
pub const ORIGINAL: &str = "original.kt";
pub const REDUCED: &str = "reduced.kt";
/// The program that the original must behave like, where that is all that speaks against it.
pub const EQUIVALENT: &str = "equivalent.kt";
const EXAMPLES: &str = "examples";

/// Names within a finding's folder, with their contents.
pub type Files = Vec<(&'static str, String)>;

#[derive(Debug, Clone, Default)]
pub struct Finding {
    /// The name of its folder.
    pub id: String,
    pub directory: PathBuf,
    pub record: Record,
    /// The latest among its own and its twins'.
    pub marked: DatedMark,
    /// The folders of other campaigns that hold the same bug.
    pub twins: Vec<Finding>,
}

impl Finding {
    /// Writes `files`, then the record that speaks of them.
    pub fn write(&self, files: &[(&str, String)]) -> Result<()> {
        for (name, contents) in files {
            let path = self.directory.join(name);
            write_atomically(&path, contents)?;
            if name.ends_with(".sh") {
                std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?;
            }
        }
        write_atomically(&self.directory.join(RECORD), format::write(&self.record)?)
    }

    pub fn mark(&self) -> &Mark {
        &self.marked.mark
    }

    /// Marks its twins too, so that each campaign's folder knows.
    pub fn set_mark(&self, mark: Mark) -> Result<()> {
        let dated = self.marked.followed_by(mark);
        std::iter::once(self).chain(&self.twins).try_for_each(|it| dated.write(&it.directory))
    }

    /// The program's sighting still holds it.
    pub fn remove_example(&self, text: &str) {
        let _ = std::fs::remove_file(self.example_file(text));
    }

    fn example_file(&self, text: &str) -> PathBuf {
        self.directory.join(EXAMPLES).join(format!("{}.kt", short_hash(text)))
    }

    /// Keeps the first few programs that were taken for this bug, so that a wrong merge can be seen.
    /// A reduced one shows that best, and takes the place of the largest.
    pub fn add_example(&self, text: &str, is_reduced: bool) -> Result<()> {
        let examples = self.example_files();
        let size = |path: &&PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        let path = self.example_file(text);
        if examples.len() < tuning::EXAMPLES || examples.contains(&path) {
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
