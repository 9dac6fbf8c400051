//! What the strategy `em` adds to `m`: changes that know Kotlin's syntax, and nothing of types.

mod add_modifier;
mod brackets;
mod branch;
mod cast;
mod class_kind;
mod closure;
mod default_argument;
mod label;
mod lines;
mod literal;
mod localise;
mod loops;
mod named_argument;
mod null_operator;
mod nullability;
mod operator;
mod operator_call;
mod property;
mod receiver;
mod reference;
mod reified;
mod remove_modifier;
mod retype;
mod supertype;
mod try_block;
mod variance;

use super::part::Part;
use super::revision::Revision;
use super::{Input, Mutant, Mutator, Random, Weighted};
use crate::syntax::{Edit, SyntaxTree};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

/// Lists the tweaks both as themselves and as mutators.
macro_rules! table {
    ($(($tweak:expr, $weight:expr)),* $(,)?) => {
        const TWEAKS: &[(&Tweak, u32)] = &[$(($tweak, $weight)),*];
        pub const MUTATORS: &[Weighted] = &[$(($tweak, $weight)),*];
    };
}

// The weights add up to 30.
table![
    (&add_modifier::TWEAK, 2),
    (&brackets::TWEAK, 1),
    (&branch::TWEAK, 1),
    (&cast::TWEAK, 1),
    (&class_kind::TWEAK, 1),
    (&closure::TWEAK, 1),
    (&default_argument::TWEAK, 1),
    (&label::TWEAK, 1),
    (&lines::TWEAK, 1),
    (&literal::TWEAK, 1),
    (&localise::TWEAK, 1),
    (&loops::TWEAK, 1),
    (&named_argument::TWEAK, 1),
    (&null_operator::TWEAK, 1),
    (&nullability::TWEAK, 2),
    (&operator::TWEAK, 1),
    (&operator_call::TWEAK, 1),
    (&property::TWEAK, 1),
    (&receiver::TWEAK, 1),
    (&reference::TWEAK, 2),
    (&reified::TWEAK, 1),
    (&remove_modifier::TWEAK, 1),
    (&retype::TWEAK, 1),
    (&supertype::TWEAK, 1),
    (&try_block::TWEAK, 2),
    (&variance::TWEAK, 1),
];

const MOST_FURTHER_TWEAKS: usize = 3;
/// Not every tweak finds something to do in a program.
const TRIES: usize = 5;

pub struct Tweak {
    name: &'static str,
    /// The ways in which it can change this part.
    edits: fn(Part) -> Option<Vec<Edit>>,
}

impl Mutator for Tweak {
    fn name(&self) -> &'static str {
        self.name
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut revision = Revision::of(self.name, input.parent.program);
        self.apply(&mut revision, random)?;
        maybe_apply_more(&mut revision, random);
        revision.finish()
    }
}

impl Tweak {
    fn apply(&self, revision: &mut Revision, random: &mut Random) -> Option<()> {
        let program = revision.program().clone();
        let trees = SyntaxTree::parse_all(&program);
        let mut parts = Part::all(&program, &trees);
        parts.shuffle(random);
        parts.into_iter().find_map(|part| {
            let mut edits = (self.edits)(part)?;
            edits.shuffle(random);
            edits.into_iter().find_map(|edit| revision.apply(edit, self.name, part.kind()))
        })
    }

    /// Asserts that `after` is among what it makes of `before`.
    #[cfg(test)]
    #[track_caller]
    fn check(&self, before: &str, after: &str) {
        let program = crate::syntax::Program::parse(before).unwrap();
        let trees = SyntaxTree::parse_all(&program);
        let edits = Part::all(&program, &trees).into_iter().filter_map(self.edits).flatten();
        let made: Vec<String> = edits
            .filter_map(|edit| Some(program.edited(&[edit])?.text().trim_end().into()))
            .collect();
        assert!(made.iter().any(|text| text == after), "{made:#?}");
    }
}

pub fn apply_any(revision: &mut Revision, random: &mut Random) -> Option<()> {
    (0..TRIES).find_map(|_| {
        let (tweak, _) = TWEAKS.choose_weighted(random, |&(_, weight)| weight).ok()?;
        tweak.apply(revision, random)
    })
}

/// Bugs lie where features meet, but each further tweak may break the program.
pub fn maybe_apply_more(revision: &mut Revision, random: &mut Random) {
    for _ in 0..MOST_FURTHER_TWEAKS {
        if !random.random_ratio(2, 5) {
            return;
        }
        apply_any(revision, random);
    }
}
