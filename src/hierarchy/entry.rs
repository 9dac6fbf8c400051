//! A hierarchy as a corpus entry, which carries its model and its shape in its lineage.

use super::model::Hierarchy;
use super::resolve::Resolved;
use super::tuning::MOST_ISOLATED;
use super::write::failed_calls;
use crate::skeleton::Entry;
use std::collections::BTreeSet;

/// The name of the source, which each of a hierarchy's steps has.
pub const SOURCE: &str = "hierarchy";

impl Resolved {
    pub fn to_entry(&self) -> Option<Entry> {
        Entry::modelled(SOURCE, self.text(), self.shape(), &self.model)
    }

    /// `None` unless the entry has a model that still gives its very text.
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let model: Hierarchy = serde_json::from_str(entry.lineage.model.as_ref()?).ok()?;
        let resolved = Self::new(model)?;
        let is_sound = resolved.model.calls.iter().all(|&call| resolved.expected(call).is_some());
        (is_sound && resolved.text() == entry.program.text()).then_some(resolved)
    }
}

/// For a hierarchy whose `box()` returned `result`, a program for each different failure, with one
/// call that nothing catches. So a known bug does not hide a new one beside it.
pub fn isolate(entry: &Entry, result: &str) -> Vec<Entry> {
    let Some(resolved) = Resolved::of_entry(entry) else { return vec![] };
    let mut seen = BTreeSet::new();
    let failed =
        failed_calls(result).filter_map(|(at, kind)| Some((*resolved.model.calls.get(at)?, kind)));
    let distinct = failed.filter(|(call, kind)| seen.insert((call.member, *kind)));
    distinct
        .take(MOST_ISOLATED)
        .filter_map(|(call, _)| resolved.with_only(call)?.to_entry())
        .collect()
}
