//! What the user has said of a finding. Each mark is a file of its own, and the latest counts, so
//! folders that are copied together lose none.

use super::entries::{now, short_hash, visible_entries};
use crate::files::write_atomically;
use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

const DIRECTORY: &str = "marks";

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Mark {
    #[default]
    Open,
    Filed {
        ticket: String,
    },
    Duplicate {
        of: String,
    },
    False,
}

/// The later is the greater.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DatedMark {
    /// Milliseconds since 1970.
    made_at: u64,
    #[serde(flatten)]
    pub mark: Mark,
}

impl DatedMark {
    /// The latest in a finding's folder. One that cannot be read is named and left out.
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |path: &Path| anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
        let marks = visible_entries(&folder.join(DIRECTORY))?.into_iter().filter_map(|path| {
            read(&path).map_err(|why| eprintln!("tce: cannot read {}: {why}", path.display())).ok()
        });
        Ok(marks.max().unwrap_or_default())
    }

    /// It outranks this one even if that came from a machine whose clock is ahead.
    pub fn followed_by(&self, mark: Mark) -> Self {
        Self { made_at: now().max(self.made_at.saturating_add(1)), mark }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).context("cannot write a mark")? + "\n";
        let name = format!("{}-{}.json", self.made_at, short_hash(&json));
        write_atomically(&folder.join(DIRECTORY).join(name), json)
    }
}

impl Mark {
    /// One word, for scripts.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Filed { .. } => "filed",
            Self::Duplicate { .. } => "duplicate",
            Self::False => "false",
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open => write!(f, "open"),
            Self::Filed { ticket } => write!(f, "filed as {ticket}"),
            Self::Duplicate { of } => write!(f, "a duplicate of {of}"),
            Self::False => write!(f, "marked false"),
        }
    }
}

/// A placeholder would hide a bug that nobody has filed.
pub fn check_ticket(ticket: &str) -> Result<()> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)^(?:[a-z]*-|#)?(?:[xn0?._#-]*|todo|tbd|fixme|ticket|id|number|<.*>)$|[-/]$",
        )
        .expect("valid pattern")
    });
    ensure!(
        !PLACEHOLDER.is_match(ticket.trim()),
        "the ticket `{ticket}` is a placeholder; give the real one"
    );
    ensure!(!ticket.contains(char::is_control), "a ticket is one line of text");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_told_from_tickets() {
        for ticket in ["", " ", "KT-", "KT-XXXXX", "kt-?", "KT-0", "TODO", "TICKET", "KT-<id>", "#"]
        {
            assert!(check_ticket(ticket).is_err(), "{ticket}");
        }
        for ticket in ["KT-1", "KT-80010", "#12", "https://example.org/issue/KT-7", "wontfix"] {
            assert!(check_ticket(ticket).is_ok(), "{ticket}");
        }
    }

    #[test]
    fn a_new_mark_outranks_one_from_a_clock_that_is_ahead() {
        let folder = tempfile::tempdir().unwrap();
        let ahead = DatedMark { made_at: 2 * now(), mark: Mark::False };
        ahead.write(folder.path()).unwrap();
        assert_eq!(DatedMark::read(folder.path()).unwrap(), ahead);
        ahead.followed_by(Mark::Open).write(folder.path()).unwrap();
        assert_eq!(DatedMark::read(folder.path()).unwrap().mark, Mark::Open);
    }
}
