//! Sets of coverage probes.

/// A bit a probe.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Probes(pub Vec<u64>);

impl Probes {
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn contains(&self, probe: usize) -> bool {
        self.0.get(probe / 64).is_some_and(|word| word >> (probe % 64) & 1 == 1)
    }

    pub fn add_all(&mut self, other: &Probes) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn without(&self, other: &Probes) -> Probes {
        let others = other.0.iter().chain(std::iter::repeat(&0));
        Probes(self.0.iter().zip(others).map(|(word, other)| word & !other).collect())
    }

    pub fn intersection(&self, other: &Probes) -> Probes {
        Probes(self.0.iter().zip(&other.0).map(|(word, other)| word & other).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let non_zero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(non_zero(word), move |bits| non_zero(bits & (bits - 1)))
                .map(move |bits| index * 64 + bits.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for Probes {
    fn from_iter<I: IntoIterator<Item = usize>>(probes: I) -> Self {
        let mut words = Vec::new();
        for probe in probes {
            words.resize(words.len().max(probe / 64 + 1), 0);
            words[probe / 64] |= 1 << (probe % 64);
        }
        Self(words)
    }
}
