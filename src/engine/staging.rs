//! Programs waiting for enough others that can share their compile.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Past this, a batch's fixed cost is small beside its programs'.
pub const BATCH: usize = 40;
/// How long a lone program waits. A fuller batch waits less in proportion.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Debug)]
pub struct Staging<K, T> {
    groups: BTreeMap<K, (Instant, Vec<T>)>,
}

impl<K, T> Default for Staging<K, T> {
    fn default() -> Self {
        Self { groups: BTreeMap::new() }
    }
}

impl<K: Ord + Clone, T> Staging<K, T> {
    pub fn add(&mut self, key: K, item: T) {
        self.groups.entry(key).or_insert_with(|| (Instant::now(), Vec::new())).1.push(item);
    }

    /// A group that is full or has waited long enough.
    pub fn take_due(&mut self) -> Option<(K, Vec<T>)> {
        self.take_best(|since, count| {
            count >= BATCH || since.elapsed() * count as u32 >= LONGEST_WAIT
        })
    }

    /// The largest group, for when nothing more is coming.
    pub fn take_largest(&mut self) -> Option<(K, Vec<T>)> {
        self.take_best(|_, _| true)
    }

    fn take_best(&mut self, is_due: impl Fn(Instant, usize) -> bool) -> Option<(K, Vec<T>)> {
        let due = self.groups.iter().filter(|(_, (since, items))| is_due(*since, items.len()));
        let key = due.max_by_key(|(_, (_, items))| items.len())?.0.clone();
        self.groups.remove_entry(&key).map(|(key, (_, items))| (key, items))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_kind_waits_while_a_common_one_fills_its_batch() {
        let mut staging = Staging::default();
        staging.add("rare", 0);
        (1..BATCH).for_each(|item| staging.add("common", item));
        assert_eq!(staging.take_due(), None);
        staging.add("common", BATCH);
        assert_eq!(
            staging.take_due().map(|(key, items)| (key, items.len())),
            Some(("common", BATCH))
        );
        assert_eq!(staging.take_largest(), Some(("rare", vec![0])));
    }
}
