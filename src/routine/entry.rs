//! A routine that has been checked and run, and the corpus entry that carries its model.

use super::evaluate::{Run, run};
use super::model::Node;
use super::{check, shape, write};
use crate::skeleton::Entry;
use std::collections::BTreeSet;

/// The name of the source, which each of a routine's steps has.
pub const SOURCE: &str = "routine";

/// A valid program, which knows what it must log.
#[derive(Debug, Clone)]
pub struct Routine {
    pub(super) root: Node,
    pub(super) run: Run,
    text: String,
}

impl Routine {
    pub(super) fn new(root: Node) -> Option<Self> {
        let run = check::is_valid(&root).then(|| run(&root))??;
        Some(Self { text: write::program(&root, &run.log)?, root, run })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shape(&self) -> BTreeSet<String> {
        shape::shape(&self.root)
    }

    pub fn to_entry(&self) -> Option<Entry> {
        Entry::modelled(SOURCE, self.text.clone(), self.shape(), &self.root)
    }

    /// `None` unless the entry has a model that still gives its very text.
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let routine = Self::new(serde_json::from_str(entry.lineage.model.as_ref()?).ok()?)?;
        (routine.text == entry.program.text()).then_some(routine)
    }
}
