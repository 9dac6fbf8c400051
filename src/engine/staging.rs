//! Programs waiting for enough others that can share their compile.

use std::collections::BTreeMap;

/// Past this, a batch's fixed cost is small beside its programs'.
pub const BATCH: usize = 40;

#[derive(Debug)]
struct Group<T> {
    items: Vec<T>,
    rounds_waited: usize,
}

#[derive(Debug)]
pub struct Staging<K, T> {
    groups: BTreeMap<K, Group<T>>,
    /// How many rounds a lone program waits. A fuller group waits less in proportion.
    patience: usize,
}

impl<K: Ord + Clone, T> Staging<K, T> {
    pub fn new(patience: usize) -> Self {
        Self { groups: BTreeMap::new(), patience }
    }

    pub fn add(&mut self, key: K, item: T) {
        let empty = || Group { items: Vec::new(), rounds_waited: 0 };
        self.groups.entry(key).or_insert_with(empty).items.push(item);
    }

    pub fn count_round(&mut self) {
        self.groups.values_mut().for_each(|group| group.rounds_waited += 1);
    }

    /// A group that is full or has waited long enough.
    pub fn take_due(&mut self) -> Option<(K, Vec<T>)> {
        let patience = self.patience;
        self.take_best(|Group { items, rounds_waited }| {
            items.len() >= BATCH || items.len() * rounds_waited >= patience
        })
    }

    /// The largest group, for when nothing more is coming.
    pub fn take_largest(&mut self) -> Option<(K, Vec<T>)> {
        self.take_best(|_| true)
    }

    fn take_best(&mut self, is_due: impl Fn(&Group<T>) -> bool) -> Option<(K, Vec<T>)> {
        let due = self.groups.iter().filter(|(_, group)| is_due(group));
        let key = due.max_by_key(|(_, group)| group.items.len())?.0.clone();
        self.groups.remove_entry(&key).map(|(key, group)| (key, group.items))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_kind_waits_while_a_common_one_fills_its_batch() {
        let mut staging = Staging::new(2);
        staging.add("rare", 0);
        (1..BATCH).for_each(|item| staging.add("common", item));
        assert_eq!(staging.take_due(), None);
        staging.add("common", BATCH);
        assert_eq!(
            staging.take_due().map(|(key, items)| (key, items.len())),
            Some(("common", BATCH))
        );
        staging.count_round();
        assert_eq!(staging.take_due(), None);
        staging.count_round();
        assert_eq!(staging.take_due(), Some(("rare", vec![0])));
    }
}
