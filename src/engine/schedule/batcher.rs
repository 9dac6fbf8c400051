//! Programs waiting for enough others that can share their compile.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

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

    pub fn count(&self) -> usize {
        self.groups.values().map(|(items, _)| items.len()).sum()
    }

    /// Notes that a batch has gone ahead of those that wait here.
    pub fn age(&mut self) {
        self.groups.values_mut().for_each(|(_, waited)| *waited += 1);
    }

    /// The oldest programs that fit, from the largest group that has a full batch of them, or has
    /// the least of `sizes` and has waited long enough. If `is_urgent`, any number will do.
    pub fn take(
        &mut self,
        sizes: RangeInclusive<usize>,
        is_urgent: bool,
        fits: impl Fn(&K, &T) -> bool,
    ) -> Option<(K, Vec<T>)> {
        let due = self.groups.iter().filter_map(|(key, (items, waited))| {
            let count = items.iter().filter(|item| fits(key, item)).count();
            let is_overdue = count >= *sizes.start() && count * waited >= self.patience;
            (count >= *sizes.end() || is_overdue || is_urgent && count > 0).then_some((count, key))
        });
        let key = due.max()?.1.clone();
        let (mut items, _) = self.groups.remove(&key)?;
        let batch = items.extract_if(.., |item| fits(&key, item)).take(*sizes.end()).collect();
        if !items.is_empty() {
            self.groups.insert(key.clone(), (items, 0));
        }
        Some((key, batch))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_kind_waits_while_a_common_one_fills_its_batch() {
        let mut batcher = Batcher::new(2);
        let take = |batcher: &mut Batcher<_, _>, least| batcher.take(least..=3, false, |_, _| true);
        batcher.add("rare", 0);
        (1..3).for_each(|item| batcher.add("common", item));
        assert_eq!(take(&mut batcher, 1), None);
        batcher.add("common", 3);
        assert_eq!(take(&mut batcher, 1), Some(("common", vec![1, 2, 3])));
        batcher.age();
        assert_eq!(take(&mut batcher, 1), None);
        batcher.age();
        assert_eq!(take(&mut batcher, 2), None);
        assert_eq!(take(&mut batcher, 1), Some(("rare", vec![0])));
    }

    #[test]
    fn what_does_not_fit_a_batch_stays_for_another() {
        let mut batcher = Batcher::new(2);
        (0..6).for_each(|item| batcher.add((), item));
        assert_eq!(batcher.take(1..=2, false, |_, item| item % 2 == 1), Some(((), vec![1, 3])));
        assert_eq!(batcher.take(1..=9, true, |_, _| true), Some(((), vec![0, 2, 4, 5])));
    }
}
