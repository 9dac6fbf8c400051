//! Mutators, and the strategies that mix them. No I/O.

mod enumerate;
mod fill;
mod grammar;
mod hybrid;
mod part;
mod preserve;
mod revision;
mod swap;
mod tweak;

pub use preserve::Forms;

use crate::skeleton::{Entry, Lineage, Skeleton, Step};
use crate::syntax::Program;
use crate::types::Library;
use rand::distr::{Distribution, weighted::WeightedIndex};
use std::collections::BTreeSet;

/// The same sequence on every machine.
pub type Random = rand_chacha::ChaCha8Rng;

/// No mutator grows a program past this many bytes, or past its parent's size if that is larger.
pub const MAX_MUTANT_BYTES: usize = 12_000;

/// What mutators draw on. It depends on the compiler under test, never on a program.
#[derive(Debug, Default)]
pub struct Resources {
    pub library: Library,
    pub forms: Forms,
    /// The language version of the compiler under test, as (major, minor).
    pub language_version: (u32, u32),
}

/// What a campaign has learnt so far.
#[derive(Debug, Clone, Default)]
pub struct Guidance {
    /// How often each (step kind, place or enclosing step kind) pair has been tried.
    pub tried: std::collections::BTreeMap<(String, String), u32>,
    /// Sets of step kinds that keep finding a bug which is already stored.
    pub exhausted: Vec<BTreeSet<String>>,
}

/// A program together with its skeleton.
#[derive(Debug, Clone, Copy)]
pub struct Typed<'a> {
    pub program: &'a Program,
    pub skeleton: &'a Skeleton,
}

impl<'a> Typed<'a> {
    pub fn of(entry: &'a Entry) -> Option<Self> {
        Some(Self { program: &entry.program, skeleton: entry.skeleton.as_ref()? })
    }
}

pub struct Input<'a> {
    pub parent: Typed<'a>,
    /// A second program to merge in.
    pub partner: Option<Typed<'a>>,
    pub resources: &'a Resources,
    pub guidance: &'a Guidance,
}

#[derive(Debug, Clone)]
pub struct Mutant {
    pub program: Program,
    pub steps: Vec<Step>,
}

impl Mutant {
    pub fn into_entry(self, parent: &Lineage) -> Entry {
        let lineage = Lineage {
            seed: parent.seed.clone(),
            generation: parent.generation + 1,
            steps: self.steps,
        };
        Entry { program: self.program, skeleton: None, lineage }
    }
}

pub trait Mutator: Sync {
    fn name(&self) -> &'static str;

    /// Whether a mutant behaves as its parent does. Other mutators must clear the self-check.
    fn keeps_meaning(&self) -> bool;

    /// A pure function of its arguments; `None` if the parent offers it nothing to do.
    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant>;
}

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
    /// `tce` and `preserve`
    #[default]
    All,
}

impl Strategy {
    /// Its mutators with their weights.
    pub fn mutators(self) -> Vec<(&'static dyn Mutator, u32)> {
        match self {
            Self::M => swap::MUTATORS.to_vec(),
            Self::G => grammar::MUTATORS.to_vec(),
            Self::Em => [swap::MUTATORS, tweak::MUTATORS].concat(),
            Self::Spe => enumerate::MUTATORS.to_vec(),
            Self::Tce => fill::MUTATORS.to_vec(),
            Self::TceEm => {
                [fill::MUTATORS, swap::MUTATORS, tweak::MUTATORS, hybrid::MUTATORS].concat()
            }
            Self::Preserve => preserve::MUTATORS.to_vec(),
            // A filled mutant must be traced, which doubles its cost, and it shows fewer bugs.
            Self::All => {
                let fills = fill::MUTATORS.iter().map(|&(mutator, weight)| (mutator, weight / 3));
                fills.chain(preserve::MUTATORS.iter().copied()).collect()
            }
        }
    }
}

/// As `--strategy` takes it.
impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(clap::ValueEnum::to_possible_value(self).ok_or(std::fmt::Error)?.get_name())
    }
}

/// One mutant from a mutator that `strategy` picks by weight, or from the next if that declines.
pub fn mutate(strategy: Strategy, input: &Input, random: &mut Random) -> Option<Mutant> {
    mutate_with(strategy.mutators(), input, random).map(|(_, mutant)| mutant)
}

/// As [`mutate`], with other weights; also says which mutator it was.
pub fn mutate_with(
    mut mutators: Vec<(&'static dyn Mutator, u32)>,
    input: &Input,
    random: &mut Random,
) -> Option<(&'static dyn Mutator, Mutant)> {
    loop {
        let choice =
            WeightedIndex::new(mutators.iter().map(|&(_, weight)| weight)).ok()?.sample(random);
        let (mutator, _) = mutators.swap_remove(choice);
        if let Some(mutant) =
            mutator.mutate(input, random).filter(|mutant| mutant.program != *input.parent.program)
        {
            return Some((mutator, mutant));
        }
    }
}
