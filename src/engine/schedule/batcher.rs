//! Programs waiting for enough others that can share their compile.

use crate::engine::tuning::BATCH;
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Batcher<K, T> {
    /// Each with the number of batches that have gone before it.
    groups: BTreeMap<K, (Vec<T>, usize)>,
    /// How many batches a lone program waits. A fuller group waits less in proportion.
    patience: usize,
}

impl<K: Ord + Clone, T> Batcher<K, T> {
    pub fn new(patience: usize) -> Self {
        Self { groups: BTreeMap::new(), patience }
    }

    pub fn add(&mut self, key: K, item: T) {
        self.groups.entry(key).or_default().0.push(item);
    }

    /// Notes that a batch has gone ahead of those that wait here.
    pub fn age(&mut self) {
        self.groups.values_mut().for_each(|(_, waited)| *waited += 1);
    }

    /// The largest group that is full or has waited long enough, or if `is_urgent` the largest.
    pub fn take(&mut self, is_urgent: bool) -> Option<(K, Vec<T>)> {
        let due = self.groups.iter().filter(|(_, (items, waited))| {
            is_urgent || items.len() >= BATCH || items.len() * waited >= self.patience
        });
        let key = due.max_by_key(|(_, (items, _))| items.len())?.0.clone();
        self.groups.remove_entry(&key).map(|(key, (items, _))| (key, items))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_kind_waits_while_a_common_one_fills_its_batch() {
        let mut batcher = Batcher::new(2);
        batcher.add("rare", 0);
        (1..BATCH).for_each(|item| batcher.add("common", item));
        assert_eq!(batcher.take(false), None);
        batcher.add("common", BATCH);
        assert_eq!(batcher.take(false), Some(("common", (1..=BATCH).collect())));
        batcher.age();
        assert_eq!(batcher.take(false), None);
        batcher.age();
        assert_eq!(batcher.take(false), Some(("rare", vec![0])));
    }
}
