//! What makes programs: mutators, which change a parent, and generators, which need none.

use super::preserve::Forms;
use crate::skeleton::{Entry, Lineage, Skeleton, Step};
use crate::syntax::{Program, Span};
use crate::types::Library;
use rand::distr::{Distribution, weighted::WeightedIndex};
use std::collections::{BTreeMap, BTreeSet};

/// The same sequence on every machine.
pub type Random = rand_chacha::ChaCha8Rng;

/// A source, and how often it is chosen against the others of its strategy.
pub type Weighted = (&'static dyn ProgramSource, u32);

/// A generator implements this, and every [`Mutator`] has it already.
pub trait ProgramSource: Sync {
    fn name(&self) -> &'static str;

    /// A pure function of its arguments; `None` if they offer it nothing to do. The program's
    /// directives say what is expected of it.
    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant>;

    fn descent(&self) -> Descent {
        Descent::Parentless
    }
}

/// How a source's programs stand to their parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Descent {
    Parentless,
    /// Nothing that was promised of the parent holds.
    Changed,
    /// It behaves as the parent does.
    Equivalent,
}

pub trait Mutator: Sync {
    fn name(&self) -> &'static str;

    /// Whether a mutant behaves as its parent does. Any other loses the parent's promises.
    fn keeps_meaning(&self) -> bool {
        false
    }

    /// A pure function of its arguments; `None` if the parent offers it nothing to do.
    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant>;
}

impl<M: Mutator> ProgramSource for M {
    fn name(&self) -> &'static str {
        Mutator::name(self)
    }

    fn produce(&self, material: &Material, random: &mut Random) -> Option<Mutant> {
        let &Material { parent, partner, resources, guidance } = material;
        let input = Input { parent: parent?, partner, resources, guidance };
        let mut mutant = self.mutate(&input, random)?;
        if !self.keeps_meaning() {
            // Once a contract is broken, the program may do anything.
            let Typed { program, skeleton } = input.parent;
            let is_kept = |span| mutant.program.text().contains(program.slice(span));
            skeleton.under_contract(program).into_iter().all(is_kept).then_some(())?;
            mutant.program = mutant.program.without_self_check().ok()?;
        }
        (mutant.program != *input.parent.program).then_some(mutant)
    }

    fn descent(&self) -> Descent {
        if self.keeps_meaning() { Descent::Equivalent } else { Descent::Changed }
    }
}

/// One program from a source that is picked by weight, or from the next if that declines.
pub fn produce(
    sources: &[Weighted],
    material: &Material,
    random: &mut Random,
) -> Option<(&'static dyn ProgramSource, Mutant)> {
    let mut left = sources.to_vec();
    loop {
        let choice = WeightedIndex::new(left.iter().map(|&(_, weight)| weight)).ok()?;
        let (source, _) = left.swap_remove(choice.sample(random));
        if let Some(mutant) = source.produce(material, random) {
            return Some((source, mutant));
        }
    }
}

/// What a source may draw on: a parent and a second program to merge in, if there are seeds.
pub struct Material<'a, Parent = Option<Typed<'a>>> {
    pub parent: Parent,
    pub partner: Option<Typed<'a>>,
    pub resources: &'a Resources,
    pub guidance: &'a Guidance,
}

/// A mutator's material, which has a parent.
pub type Input<'a> = Material<'a, Typed<'a>>;

impl<'a> Input<'a> {
    pub fn material(&self) -> Material<'a> {
        let &Self { parent, partner, resources, guidance } = self;
        Material { parent: Some(parent), partner, resources, guidance }
    }
}

/// What depends on the compiler under test, and never on a program.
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
    pub tried: BTreeMap<(String, String), u32>,
    /// What multiplies the weight of each kind of step, going by the new coverage of its mutants.
    pub boosts: BTreeMap<String, f64>,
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

/// A new program, with the steps that made it.
#[derive(Debug, Clone)]
pub struct Mutant {
    pub program: Program,
    pub steps: Vec<Step>,
    /// See [`Lineage::model`].
    pub model: Option<String>,
}

impl Mutant {
    /// A generator's program, whose one step credits `source` with what it finds.
    pub fn generated(source: &str, text: String) -> Option<Self> {
        let step = Step {
            mutator: source.into(),
            kind: "derivation".into(),
            place: "file".into(),
            span: Span::new(0, text.len()),
            ..Step::default()
        };
        Some(Self { program: Program::parse(text).ok()?, steps: vec![step], model: None })
    }

    pub fn into_entry(self, parent: &Lineage) -> Entry {
        let lineage = Lineage {
            seed: parent.seed.clone(),
            generation: parent.generation + 1,
            steps: self.steps,
            model: self.model,
        };
        Entry { program: self.program, skeleton: None, lineage }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    /// Appends a declaration, and does nothing about the parent's directives.
    struct Append {
        keeps_meaning: bool,
    }

    impl Mutator for Append {
        fn name(&self) -> &'static str {
            "append"
        }

        fn keeps_meaning(&self) -> bool {
            self.keeps_meaning
        }

        fn mutate(&self, input: &Input, _: &mut Random) -> Option<Mutant> {
            Mutant::generated("append", format!("{}val b = 2", input.parent.program.text()))
        }
    }

    struct Constant;

    impl ProgramSource for Constant {
        fn name(&self) -> &'static str {
            "constant"
        }

        fn produce(&self, _: &Material, random: &mut Random) -> Option<Mutant> {
            let n: i16 = rand::Rng::random(random);
            let text = format!("fun box() = if ({n} + 1 > {n}) \"OK\" else \"fail\"\n");
            Mutant::generated(self.name(), text)
        }
    }

    fn produced(sources: &[Weighted], parent: Option<&str>) -> Option<(Descent, Program)> {
        let (program, skeleton) =
            (parent.map(|it| Program::parse(it).unwrap()), Skeleton::default());
        let material = Material {
            parent: program.as_ref().map(|program| Typed { program, skeleton: &skeleton }),
            partner: None,
            resources: &Resources::default(),
            guidance: &Guidance::default(),
        };
        let made = produce(sources, &material, &mut Random::seed_from_u64(0));
        made.map(|(source, mutant)| (source.descent(), mutant.program))
    }

    #[test]
    fn only_a_mutator_that_keeps_the_meaning_keeps_the_promises() {
        let parent = Some("// TCE_PORTABLE\nval a = 1");
        let (_, kept) = produced(&[(&Append { keeps_meaning: true }, 1)], parent).unwrap();
        let (_, changed) = produced(&[(&Append { keeps_meaning: false }, 1)], parent).unwrap();
        assert!(kept.expectation().returns_ok && kept.expectation().is_portable);
        assert_eq!(changed.expectation(), Default::default());
    }

    #[test]
    fn without_a_parent_only_generators_produce() {
        let mutator: Weighted = (&Append { keeps_meaning: true }, 1000);
        assert_eq!(produced(&[mutator], None), None);
        let (descent, program) = produced(&[mutator, (&Constant, 1)], None).unwrap();
        assert!(descent == Descent::Parentless && program.expectation().returns_ok);
    }
}
