//! What triage tells a campaign.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What became of a symptom.
#[derive(Debug, Clone, PartialEq)]
pub enum Sighting {
    New {
        path: PathBuf,
        title: String,
    },
    SeenAgain,
    /// It is listed or marked.
    Known {
        ticket: String,
    },
    /// It does not repeat alone on the stock compiler.
    Unconfirmed,
    /// Only reduction can tell whether it is new.
    Queued,
}

/// Where triage stands.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    /// The distinct findings in the store, listed and marked bugs aside, and how many of them this run added.
    pub findings: usize,
    pub new_findings: usize,
    /// The programs that wait to be reduced and grouped.
    pub pending: usize,
    /// This run's symptoms that did not repeat alone on the stock compiler.
    pub unconfirmed: u64,
    /// For each mutator, how many of the findings it was the first to show.
    pub by_mutator: BTreeMap<String, usize>,
    /// For each backend, how many of this run's findings it is the cheapest to show, trophies aside.
    pub by_backend: BTreeMap<String, usize>,
    /// Sets of step kinds that lead to a catalogue's bug, or keep hitting a finding, which this
    /// compiler has.
    pub exhausted: Vec<BTreeSet<String>>,
    pub backlog: Option<Backlog>,
}

/// What a slice of work has to announce.
#[derive(Debug, Clone, PartialEq)]
pub enum News {
    New {
        path: PathBuf,
        title: String,
    },
    Reduced {
        path: PathBuf,
        title: String,
        lines: usize,
    },
    /// The finding that was at `path` turned out to be the one at `into`.
    Merged {
        path: PathBuf,
        into: PathBuf,
    },
}

/// The most pressing of what waits to be reduced, grouped or surveyed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Backlog {
    /// A stored finding that is not reduced, or a pending program that no stored bug explains.
    LikelyNew,
    Routine,
}

/// How much is done about bugs that are probably known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Effort {
    /// They get a small share of the time.
    #[default]
    Sparing,
    /// Every finding is reduced and assessed, and the sample of guesses is checked.
    Finishing,
    /// Every guess is checked too.
    Exhaustive,
}
