//! The parents that libFuzzer offered lately, and how many mutants each deserves.

use crate::compiler::Probes;
use crate::engine::coverage::{Key, Novelty, Profile, Regions};
use crate::engine::seeds::chosen_by;
use crate::engine::tuning::*;
use crate::mutate::Random;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::HashMap;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, Default)]
pub struct Offer {
    /// `None` if the corpus has none to give, which leaves the generators.
    pub parent: Option<Key>,
    pub partner: Option<Key>,
    /// Where the mutant's randomness starts.
    pub seed: u64,
}

#[derive(Debug, Default)]
struct Parent {
    /// From its size and ancestry; zero once it is retired.
    merit: f64,
    /// The probes that it was the first in the corpus to hit.
    own: Vec<u32>,
    /// Those of them that are in the backend, and were rare when last looked at.
    rare: Vec<u32>,
    probes_in_focus: usize,
    is_seed: bool,
    mutants: u32,
    wasted: u32,
}

#[derive(Debug, Default)]
pub struct Parents {
    regions: Regions,
    /// Without guidance, every parent that is not retired weighs the same.
    is_guided: bool,
    known: Vec<Key>,
    records: HashMap<Key, Parent>,
    probes_in_focus: Option<RangeInclusive<usize>>,
    /// The few that reach most of the focus, the best first.
    nearest_to_focus: Vec<(usize, Key)>,
    window: Vec<Offer>,
    offers: usize,
}

impl Parents {
    pub fn new(regions: Regions, is_guided: bool) -> Self {
        Self { regions, is_guided, ..Self::default() }
    }

    /// Adds an input that the compiler accepts. Small ones, close to a seed, that check themselves
    /// are favoured.
    pub fn add(&mut self, key: Key, profile: &Profile, own: &Probes) {
        if self.records.contains_key(&key) {
            return;
        }
        let smallness = (QUARTERING_BYTES / (QUARTERING_BYTES + profile.bytes as f64)).powi(2);
        let freshness = HALVING_GENERATION / (HALVING_GENERATION + f64::from(profile.generation));
        let oracle = if profile.batch_key.returns_ok { 1.0 } else { TRACED_WEIGHT };
        let listed = |probes: &Probes| probes.iter().map(|probe| probe as u32).collect();
        let in_focus = self.regions.focus.intersection(&profile.probes).count();
        let (least, most) = self.probes_in_focus.take().map_or((in_focus, 0), |it| it.into_inner());
        self.probes_in_focus = Some(least.min(in_focus)..=most.max(in_focus));
        let record = Parent {
            merit: if profile.broke_compiler { 0.0 } else { smallness * freshness * oracle },
            own: listed(own),
            rare: listed(&own.intersection(&self.regions.backend)),
            probes_in_focus: in_focus,
            is_seed: profile.generation == 0,
            ..Parent::default()
        };
        if in_focus > 0 {
            let rank = self.nearest_to_focus.partition_point(|&(other, _)| other >= in_focus);
            self.nearest_to_focus.insert(rank, (in_focus, key));
            self.nearest_to_focus.truncate(NEAREST_TO_FOCUS);
        }
        self.records.insert(key, record);
        self.known.push(key);
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub fn is_seed(&self, key: &Key) -> bool {
        self.records.get(key).is_some_and(|record| record.is_seed)
    }

    /// What an input adds to the coverage of those before it; `None` if it has not been added.
    pub fn own_probes(&self, key: &Key) -> Option<Probes> {
        Some(self.records.get(key)?.own.iter().map(|&probe| probe as usize).collect())
    }

    /// Takes libFuzzer's choice. Bytes that are no accepted program choose one that is.
    pub fn offer(&mut self, parent: &[u8], partner: Option<&[u8]>, seed: u64) {
        let accepted =
            |bytes: &[u8]| Some(blake3::hash(bytes)).filter(|key| self.records.contains_key(key));
        let foreign = || chosen_by(parent, &self.known).map(|(&key, fills)| (key, fills ^ seed));
        let Some((parent, seed)) = accepted(parent).map(|key| (key, seed)).or_else(foreign) else {
            return;
        };
        let offer = Offer { parent: Some(parent), partner: partner.and_then(accepted), seed };
        match self.window.get_mut(self.offers % OFFERS) {
            Some(oldest) => *oldest = offer,
            None => self.window.push(offer),
        }
        self.offers += 1;
    }

    /// The next parent to mutate, by weight.
    pub fn draw(&mut self, novelty: &Novelty, random: &mut Random) -> Offer {
        let mut rivals = Vec::new();
        for _ in 0..RIVALS {
            let offer = match self.window.get(random.random_range(0..OFFERS + STAND_INS)) {
                Some(&offer) => offer,
                None => Offer {
                    parent: self.known.choose(random).copied(),
                    partner: self.known.choose(random).copied(),
                    seed: 0,
                },
            };
            rivals.push((offer, offer.parent.map_or(0.0, |key| self.weigh(&key, novelty))));
        }
        // Among hundreds of seeds, the few that reach a lowering would seldom be drawn.
        let nearest = self.nearest_to_focus.choose_multiple(random, FOCUSED_RIVALS);
        for (_, key) in Vec::from_iter(nearest.copied()) {
            let offer =
                Offer { parent: Some(key), partner: self.known.choose(random).copied(), seed: 0 };
            rivals.push((offer, self.weigh(&key, novelty)));
        }
        let chosen = rivals.choose_weighted(random, |(_, weight)| *weight);
        let offer = chosen.map_or(Offer::default(), |&(offer, _)| offer);
        // A partner's bug would show again in the program that it is put into.
        let partner =
            offer.partner.filter(|key| self.records.get(key).is_some_and(|it| it.merit > 0.0));
        Offer { seed: offer.seed ^ random.random::<u64>(), partner, ..offer }
    }

    fn weigh(&mut self, key: &Key, novelty: &Novelty) -> f64 {
        let Some(record) = self.records.get_mut(key).filter(|record| record.merit > 0.0) else {
            return 0.0;
        };
        let focus = self.probes_in_focus.as_ref().map_or(1.0, |range| {
            let above_least = record.probes_in_focus - range.start();
            let share = above_least as f64 / (range.end() - range.start()).max(1) as f64;
            OUT_OF_FOCUS + share.powi(STEEPNESS)
        });
        if !self.is_guided {
            return focus;
        }
        record.rare.retain(|&probe| novelty.is_rare(probe as usize));
        let rare = record.rare.len() as f64;
        let rarity = 1.0 + (RARITY_BOOST - 1.0) * rare / (rare + HALF_BOOST_PROBES);
        let useful =
            1.0 - f64::from(record.wasted) / f64::from(record.mutants + PRIOR_USEFUL_MUTANTS);
        record.merit * focus * rarity * useful.powi(STEEPNESS)
    }

    /// A mutant is wasted if it is invalid, or only shows a bug that is already stored.
    pub fn count_mutant(&mut self, parent: &Key, is_wasted: bool) {
        if let Some(record) = self.records.get_mut(parent) {
            record.mutants += 1;
            record.wasted += u32::from(is_wasted);
        }
    }

    /// For an entry that shows a bug itself, which its mutants would all show again.
    pub fn retire(&mut self, key: &Key) {
        if let Some(record) = self.records.get_mut(key) {
            record.merit = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    /// The parents `a`, `b` and `c`, of which each is the first to hit its own ten probes.
    fn parents(regions: Regions) -> Parents {
        let mut parents = Parents::new(regions, true);
        for (bytes, first) in [(b"a", 0), (b"b", 10), (b"c", 20)] {
            let probes: Probes = (first..first + 10).collect();
            let found = Profile { probes, ..Profile::default() };
            parents.add(blake3::hash(bytes), &found, &found.probes);
        }
        parents
    }

    /// Out of a thousand.
    fn draws_of(parents: &mut Parents, novelty: &Novelty, bytes: &[u8]) -> usize {
        let mut random = Random::seed_from_u64(1);
        let drawn = (0..1000).map(|_| parents.draw(novelty, &mut random));
        drawn.filter(|offer| offer.parent == Some(blake3::hash(bytes))).count()
    }

    #[test]
    fn offers_decide_the_parents_and_waste_lowers_their_share() {
        let (mut parents, novelty) = (parents(Regions::default()), Novelty::default());
        for seed in 0..OFFERS as u64 {
            parents.offer(if seed % 2 == 0 { b"a" } else { b"b" }, None, seed);
        }
        assert!((120..220).contains(&draws_of(&mut parents, &novelty, b"c")));
        assert!((360..480).contains(&draws_of(&mut parents, &novelty, b"a")));
        (0..4).for_each(|_| parents.count_mutant(&blake3::hash(b"a"), true));
        assert!((1..100).contains(&draws_of(&mut parents, &novelty, b"a")));
        parents.retire(&blake3::hash(b"a"));
        assert_eq!(draws_of(&mut parents, &novelty, b"a"), 0);
    }

    #[test]
    fn a_retired_entry_is_no_partner() {
        let (mut parents, novelty) = (parents(Regions::default()), Novelty::default());
        let mut random = Random::seed_from_u64(1);
        parents.retire(&blake3::hash(b"a"));
        let partners =
            Vec::from_iter((0..100).filter_map(|_| parents.draw(&novelty, &mut random).partner));
        assert_eq!([b"a", b"b"].map(|it| partners.contains(&blake3::hash(it))), [false, true]);
    }

    #[test]
    fn a_parent_is_favoured_while_its_backend_blocks_are_rare() {
        let backend: Probes = (0..10).collect();
        let mut parents = parents(Regions { backend: backend.clone(), ..Regions::default() });
        let mut novelty = Novelty::default();
        assert!(draws_of(&mut parents, &novelty, b"a") > 600);
        (0..10).for_each(|_| _ = novelty.count(&backend));
        assert!(draws_of(&mut parents, &novelty, b"a") < 400);
    }

    #[test]
    fn a_parent_that_reaches_the_focus_is_favoured() {
        let mut parents = parents(Regions { focus: (12..15).collect(), ..Regions::default() });
        assert!((900..1000).contains(&draws_of(&mut parents, &Novelty::default(), b"b")));
    }

    #[test]
    fn the_one_seed_of_many_that_reaches_the_focus_gets_most_mutants() {
        let mut parents = parents(Regions { focus: (12..15).collect(), ..Regions::default() });
        for number in 0..500u32 {
            parents.add(
                blake3::hash(&number.to_le_bytes()),
                &Profile::default(),
                &Probes::default(),
            );
        }
        assert!(draws_of(&mut parents, &Novelty::default(), b"b") > 700);
    }
}
