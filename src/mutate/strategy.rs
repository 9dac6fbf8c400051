//! The table of sources, and the strategies that mix them.

use super::enumerate::Enumerate;
use super::grammar::Derive;
use super::hybrid::FillAndTweak;
use super::models::{CallChains, Hierarchies, Routines};
use super::source::{Descent, Input, Mutant, Random, Weighted, produce};
use super::swap::Swap;
use super::{fill, preserve, tweak};
use Strategy::*;

/// Each row gives some strategies some sources, with their weights. The order of the rows decides
/// what a random seed picks, so new ones go last.
const SOURCES: &[(&[Strategy], &[Weighted])] = &[
    (&[Tce, TceEm], fill::MUTATORS),
    // A filled mutant must be traced, which doubles its cost, and it shows fewer bugs.
    (&[All], &[(&fill::Fill, 4), (&fill::MergeAndFill, 6)]),
    (&[M, Em, TceEm], &[(&Swap::Within, 7), (&Swap::Between, 8)]),
    (&[Em, TceEm], tweak::MUTATORS),
    // As much as the strategy's other mutators together.
    (&[TceEm], &[(&FillAndTweak, 75)]),
    (&[Preserve, All], preserve::MUTATORS),
    (&[Spe], &[(&Enumerate, 1)]),
    (&[G], &[(&Derive, 1)]),
    (&[Hierarchy, All], &[(&Hierarchies, 60)]),
    (&[Routine, All], &[(&Routines, 30)]),
    (&[Call, All], &[(&CallChains, 60)]),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Swap syntax nodes of one kind, within and between seeds
    M,
    /// Generate programs from the grammar
    G,
    /// `m`, and mutations that know Kotlin
    Em,
    /// Put other variables where variables are used
    Spe,
    /// Fill typed holes with generated expressions
    Tce,
    /// `tce` and `em`, apart and one after the other
    #[value(name = "tce+em")]
    #[serde(rename = "tce+em")]
    TceEm,
    /// Rewrite a program so that its meaning stays
    Preserve,
    /// Generate class hierarchies that check themselves
    Hierarchy,
    /// Generate loops, jumps, suspensions and arithmetic whose result is known
    Routine,
    /// Generate calls of every kind that pass values of unusual types
    Call,
    /// `tce`, `preserve`, `hierarchy`, `routine` and `call`
    #[default]
    All,
}

impl Strategy {
    pub fn sources(self) -> Vec<Weighted> {
        let rows = SOURCES.iter().filter(|(strategies, _)| strategies.contains(&self));
        rows.flat_map(|(_, sources)| sources.iter().copied()).collect()
    }

    /// Whether it has a mutator, and so any use for seeds.
    pub fn needs_seeds(self) -> bool {
        self.sources().iter().any(|(source, _)| source.descent() != Descent::Parentless)
    }
}

/// As `--strategy` takes it.
impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(clap::ValueEnum::to_possible_value(self).ok_or(std::fmt::Error)?.get_name())
    }
}

/// One program from one of the strategy's sources.
pub fn mutate(strategy: Strategy, input: &Input, random: &mut Random) -> Option<Mutant> {
    produce(&strategy.sources(), &input.material(), random).map(|(_, mutant)| mutant)
}
