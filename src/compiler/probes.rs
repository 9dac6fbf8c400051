//! Sets of coverage probes.

use fixedbitset::{Block, FixedBitSet};
use serde::{Deserialize, Serialize};

/// Stored as its words.
#[derive(Debug, Clone, Default, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Block>", into = "Vec<Block>")]
pub struct Probes(FixedBitSet);

impl Probes {
    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn contains(&self, probe: usize) -> bool {
        self.0.contains(probe)
    }

    pub fn add_all(&mut self, other: &Probes) {
        self.0.union_with(&other.0);
    }

    pub fn without(&self, other: &Probes) -> Probes {
        let mut rest = self.clone();
        rest.0.difference_with(&other.0);
        rest
    }

    pub fn intersection(&self, other: &Probes) -> Probes {
        Self(&self.0 & &other.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.ones()
    }
}

/// Whatever their capacities.
impl PartialEq for Probes {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl FromIterator<usize> for Probes {
    fn from_iter<I: IntoIterator<Item = usize>>(probes: I) -> Self {
        Self(probes.into_iter().collect())
    }
}

impl From<Vec<Block>> for Probes {
    fn from(words: Vec<Block>) -> Self {
        Self(FixedBitSet::with_capacity_and_blocks(words.len() * Block::BITS as usize, words))
    }
}

impl From<Probes> for Vec<Block> {
    fn from(probes: Probes) -> Self {
        probes.0.as_slice().into()
    }
}
