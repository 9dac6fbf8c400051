//! The parents that libFuzzer offered lately, and how many mutants each deserves.

use super::measure::Key;
use super::seeds::chosen_by;
use crate::mutate::Random;
use crate::skeleton::Entry;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::HashMap;

/// Several batches' worth, so that a batch has many parents and a poor one can be passed over.
const WINDOW: usize = 256;
/// Places in the window that any input may take: libFuzzer favours its newest entries, and would
/// in time forget the seeds.
const STAND_INS: usize = WINDOW / 2;
/// The size at which a parent's weight halves: compile time grows with size, and bugs do not.
const HALVING_BYTES: f64 = 2500.0;

#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub parent: Key,
    pub partner: Option<Key>,
    /// Where the mutant's randomness starts.
    pub seed: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Record {
    /// From the entry alone; `None` until it is first mutated.
    merit: Option<f64>,
    mutants: u32,
    wasted: u32,
}

impl Record {
    fn weight(&self) -> f64 {
        let useful = f64::from(self.mutants - self.wasted + 2) / f64::from(self.mutants + 2);
        self.merit.unwrap_or(0.5) * useful.powi(3)
    }
}

#[derive(Debug, Default)]
pub struct Parents {
    known: Vec<Key>,
    records: HashMap<Key, Record>,
    window: Vec<Offer>,
    offers: usize,
}

impl Parents {
    /// Adds an input that the compiler accepts.
    pub fn add(&mut self, key: Key) {
        self.records.entry(key).or_insert_with(|| {
            self.known.push(key);
            Record::default()
        });
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Takes libFuzzer's choice. Bytes that are no accepted program choose one that is.
    pub fn offer(&mut self, parent: &[u8], partner: Option<&[u8]>, seed: u64) {
        let accepted =
            |bytes: &[u8]| Some(blake3::hash(bytes)).filter(|key| self.records.contains_key(key));
        let foreign = || chosen_by(parent, &self.known).map(|(&key, fills)| (key, fills ^ seed));
        let Some((parent, seed)) = accepted(parent).map(|key| (key, seed)).or_else(foreign) else {
            return;
        };
        let offer = Offer { parent, partner: partner.and_then(accepted), seed };
        match self.window.get_mut(self.offers % WINDOW) {
            Some(oldest) => *oldest = offer,
            None => self.window.push(offer),
        }
        self.offers += 1;
    }

    /// The next parent to mutate, by weight.
    pub fn draw(&self, random: &mut Random) -> Option<Offer> {
        // Where nearly every mutant is invalid all weights are small, and the best of them will do.
        let mut best: Option<(f64, Offer)> = None;
        for _ in 0..100 {
            let offer = match self.window.get(random.random_range(0..WINDOW + STAND_INS)) {
                Some(&offer) => offer,
                None => Offer {
                    parent: *self.known.choose(random)?,
                    partner: self.known.choose(random).copied(),
                    seed: 0,
                },
            };
            let margin = self.records.get(&offer.parent)?.weight() / random.random::<f64>();
            if margin > best.map_or(0.0, |(margin, _)| margin) {
                best = Some((margin, offer));
            }
            if margin > 1.0 {
                break;
            }
        }
        best.map(|(_, offer)| Offer { seed: offer.seed ^ random.random::<u64>(), ..offer })
    }

    /// Favours what is small, close to a seed and checks itself.
    pub fn appraise(&mut self, key: &Key, entry: &Entry) {
        let smallness = HALVING_BYTES / (HALVING_BYTES + entry.program.text().len() as f64);
        let freshness = 3.0 / (3.0 + f64::from(entry.lineage.generation));
        let oracle = if entry.program.is_self_checking() { 1.0 } else { 0.4 };
        self.records.entry(*key).or_default().merit.get_or_insert(smallness * freshness * oracle);
    }

    /// A mutant is wasted if it is invalid, or only shows a bug that is already stored.
    pub fn count_mutant(&mut self, parent: &Key, is_wasted: bool) {
        let record = self.records.entry(*parent).or_default();
        record.mutants += 1;
        record.wasted += u32::from(is_wasted);
    }

    /// For an entry that shows a bug itself, which its mutants would all show again.
    pub fn retire(&mut self, key: &Key) {
        self.records.entry(*key).or_default().merit = Some(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    fn draws_of(parents: &Parents, bytes: &[u8]) -> usize {
        let mut random = Random::seed_from_u64(1);
        (0..1000)
            .filter(|_| parents.draw(&mut random).unwrap().parent == blake3::hash(bytes))
            .count()
    }

    #[test]
    fn offers_decide_the_parents_and_waste_lowers_their_share() {
        let mut parents = Parents::default();
        [b"a", b"b", b"c"].iter().for_each(|bytes| parents.add(blake3::hash(*bytes)));
        for seed in 0..WINDOW as u64 {
            parents.offer(if seed % 2 == 0 { b"a" } else { b"b" }, None, seed);
        }
        assert!((60..160).contains(&draws_of(&parents, b"c")));
        assert!((380..520).contains(&draws_of(&parents, b"a")));
        (0..4).for_each(|_| parents.count_mutant(&blake3::hash(b"a"), true));
        assert!((1..100).contains(&draws_of(&parents, b"a")));
        parents.retire(&blake3::hash(b"a"));
        assert_eq!(draws_of(&parents, b"a"), 0);
    }
}
