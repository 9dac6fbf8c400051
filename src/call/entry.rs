//! A valid model with its program, and the corpus entry that carries both.

use super::model::{Model, SOURCE};
use super::{rules, shape, write};
use crate::skeleton::Entry;
use std::collections::BTreeSet;

#[derive(Debug, Clone)]
pub struct Calls {
    pub(super) model: Model,
}

impl Calls {
    pub(super) fn new(model: Model) -> Option<Self> {
        rules::is_valid(&model).then_some(Self { model })
    }

    pub fn text(&self) -> String {
        write::program(&self.model)
    }

    pub fn shape(&self) -> BTreeSet<String> {
        self.shapes_of_calls().flatten().collect()
    }

    /// A program has most words somewhere, but a bug needs them to meet in one call.
    pub fn shapes_of_calls(&self) -> impl Iterator<Item = BTreeSet<String>> {
        (0..self.model.calls.len()).map(|index| shape::shape(&self.model, index))
    }

    pub fn to_entry(&self) -> Option<Entry> {
        Entry::modelled(SOURCE, self.text(), self.shape(), &self.model)
    }

    /// `None` unless the entry has a model that still gives its very text.
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let calls = Self::new(serde_json::from_str(entry.lineage.model.as_ref()?).ok()?)?;
        (calls.text() == entry.program.text()).then_some(calls)
    }
}
