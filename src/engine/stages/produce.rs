//! The first stage: sources make programs from the parents that were drawn for them.

use crate::engine::coverage::{BatchKey, Key, ProfileCache};
use crate::engine::schedule::parents::Offer;
use crate::mutate::{self, Descent, Guidance, Material, Random, Resources, Typed, Weighted};
use crate::skeleton::{Entry, Lineage};
use crate::syntax::Program;
use rand::SeedableRng;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub struct Order {
    pub offers: Vec<Offer>,
    pub sources: Vec<Weighted>,
    pub guidance: Arc<Guidance>,
}

/// A program before its first compile.
pub struct Candidate {
    pub entry: Entry,
    pub origin: Origin,
    /// The enabled backends that may judge it, by index.
    pub routes: Vec<usize>,
}

pub struct Origin {
    pub source: &'static str,
    /// `None` for a generator's program.
    pub parent: Option<Key>,
    /// The parent, if the mutant must behave as it does.
    pub equivalent: Option<Entry>,
}

impl Origin {
    pub fn equivalent_key(&self) -> Option<Key> {
        self.parent.filter(|_| self.equivalent.is_some())
    }
}

#[derive(Default)]
pub struct Produced {
    pub candidates: Vec<(BatchKey, Candidate)>,
    /// The parents that gave nothing this time, and those that never will since they have no types.
    pub barren: Vec<Key>,
    pub untyped: Vec<Key>,
    pub panics: u64,
}

pub fn produce(
    order: Order,
    resources: &Resources,
    cache: &ProfileCache,
    routes: impl Fn(&BatchKey, &Program) -> Vec<usize>,
) -> Produced {
    let mut produced = Produced::default();
    for offer in &order.offers {
        let typed = |key: Option<Key>| cache.entry(&key?).filter(|entry| entry.skeleton.is_some());
        let (parent, partner) = (typed(offer.parent), typed(offer.partner));
        produced.untyped.extend(offer.parent.filter(|_| parent.is_none()));
        let material = Material {
            parent: parent.as_ref().and_then(Typed::of),
            partner: partner.as_ref().and_then(Typed::of),
            resources,
            guidance: &order.guidance,
        };
        // A parent that trips a mutator must not end the night's campaign.
        let made = catch_unwind(AssertUnwindSafe(|| {
            mutate::produce(&order.sources, &material, &mut Random::seed_from_u64(offer.seed))
        }));
        produced.panics += u64::from(made.is_err());
        let Ok(Some((source, mutant))) = made else {
            produced.barren.extend(offer.parent);
            continue;
        };
        let parent = parent.filter(|_| source.descent() != Descent::Parentless);
        let entry =
            mutant.into_entry(parent.as_ref().map_or(&Lineage::default(), |it| &it.lineage));
        let origin = Origin {
            source: source.name(),
            parent: offer.parent.filter(|_| parent.is_some()),
            equivalent: parent.filter(|_| source.descent() == Descent::Equivalent),
        };
        // A mutant has no types yet, but it does what its equivalent does.
        let key = BatchKey::new(&entry, origin.equivalent.as_ref().unwrap_or(&entry));
        let routes = routes(&key, &entry.program);
        produced.candidates.push((key, Candidate { entry, origin, routes }));
    }
    produced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutate::{Mutant, ProgramSource};

    struct Generator(fn() -> String);

    impl ProgramSource for Generator {
        fn name(&self) -> &'static str {
            "generator"
        }

        fn produce(&self, _: &Material, _: &mut Random) -> Option<Mutant> {
            Mutant::generated(self.name(), self.0())
        }
    }

    fn without_seeds(source: &'static Generator) -> Produced {
        let offers = vec![Offer::default(); 2];
        let order = Order { offers, sources: vec![(source, 1)], guidance: Arc::default() };
        produce(order, &Resources::default(), &ProfileCache("nowhere".into()), |_, _| vec![])
    }

    #[test]
    fn a_generators_program_is_batched_by_what_its_text_expects() {
        let returns_ok = |source| without_seeds(source).candidates[0].0.returns_ok;
        assert!(returns_ok(&Generator(|| "fun box() = \"OK\"".into())));
        assert!(!returns_ok(&Generator(|| "// TCE_NOT_SELF_CHECKING\nfun box() = \"\"".into())));
    }

    #[test]
    fn a_source_that_panics_is_counted_and_stops_nothing() {
        let produced = without_seeds(&Generator(|| panic!("a bug")));
        assert_eq!((produced.panics, produced.candidates.len()), (2, 0));
    }
}
