//! Making mutants from the offered parents, and sorting them into batches.

use super::campaign::{Campaign, State};
use super::measure::Key;
use super::memory::{Kind, checks_itself};
use super::staging::{BATCH, Staging};
use crate::mutate::{Descent, Guidance, Input, ProgramSource, Random, Typed, produce};
use crate::skeleton::Entry;
use rand::SeedableRng;
use std::panic::AssertUnwindSafe;

/// A small batch pays a whole one's fixed cost, and no mutant is in a hurry.
const PATIENCE: usize = 120;

/// A mutant before its first compile.
pub struct Offspring {
    pub entry: Entry,
    pub origin: Origin,
}

pub struct Origin {
    pub mutator: &'static str,
    pub parent_key: Key,
    /// The parent, if the mutant must behave as it does.
    pub equivalent: Option<Entry>,
}

pub struct Breeder<'a> {
    campaign: &'a Campaign,
    guidance: Guidance,
    staging: Staging<Kind, Offspring>,
}

impl<'a> Breeder<'a> {
    pub fn new(campaign: &'a Campaign) -> Self {
        Self { campaign, guidance: Guidance::default(), staging: Staging::new(PATIENCE) }
    }

    /// Mutants that can share a compile; `None` if the parents yield none.
    pub fn next_batch(&mut self, random: &mut Random) -> Option<(Kind, Vec<Offspring>)> {
        self.guidance.exhausted = self.campaign.triage.exhausted();
        let mutators = self.weighted_mutators();
        self.staging.count_round();
        let mut due = self.staging.take_due();
        for _ in 0..10 * BATCH {
            if due.is_some() {
                break;
            }
            if let Some((kind, offspring)) = self.breed(&mutators, random) {
                self.staging.add(kind, offspring);
                due = self.staging.take_due();
            }
        }
        due.or_else(|| self.staging.take_largest())
    }

    /// The strategy's weights, moved by what each mutator has found for the time that it took.
    fn weighted_mutators(&self) -> Vec<(&'static dyn ProgramSource, u32)> {
        let stats = self.campaign.state().stats.mutators.clone();
        let findings: u64 = stats.values().map(|mutator| mutator.findings).sum();
        let time: u64 = stats.values().map(|mutator| mutator.milliseconds).sum();
        let reweigh = |(mutator, weight): (&'static dyn ProgramSource, u32)| {
            let own = stats.get(mutator.name()).copied().unwrap_or_default();
            let expected = findings as f64 * own.milliseconds as f64 / time.max(1) as f64;
            let factor = ((own.findings as f64 + 3.0) / (expected + 3.0)).clamp(0.25, 2.0);
            (mutator, (f64::from(weight) * factor * 100.0) as u32)
        };
        self.campaign.config.strategy.sources().into_iter().map(reweigh).collect()
    }

    fn breed(
        &mut self,
        mutators: &[(&'static dyn ProgramSource, u32)],
        random: &mut Random,
    ) -> Option<(Kind, Offspring)> {
        let campaign = self.campaign;
        let memory = &campaign.measurer.memory;
        let offer = {
            let State { parents, novelty, .. } = &mut *campaign.state();
            parents.draw(novelty, random)?
        };
        let Some(parent) =
            memory.recall_entry(&offer.parent).filter(|parent| parent.skeleton.is_some())
        else {
            campaign.state().parents.retire(&offer.parent);
            return None;
        };
        let partner = offer.partner.and_then(|key| memory.recall_entry(&key));
        let input = Input {
            parent: Typed::of(&parent)?,
            partner: partner.as_ref().and_then(Typed::of),
            resources: &campaign.resources,
            guidance: &self.guidance,
        };
        // A parent that trips a mutator must not end the night's campaign.
        let mutate = AssertUnwindSafe(|| {
            produce(mutators, &input.material(), &mut Random::seed_from_u64(offer.seed))
        });
        let made = std::panic::catch_unwind(mutate).ok().flatten();
        let Some((mutator, mutant)) =
            made.filter(|(_, mutant)| campaign.state().mark_tried(&mutant.program.hash()))
        else {
            campaign.state().parents.count_mutant(&offer.parent, true);
            return None;
        };
        let must_return_ok =
            (mutator.descent() == Descent::Equivalent) && checks_itself(input.parent);
        for step in &mutant.steps {
            *self.guidance.tried.entry((step.kind.clone(), step.place.clone())).or_default() += 1;
        }
        let entry = mutant.into_entry(&parent.lineage);
        let origin = Origin {
            mutator: mutator.name(),
            parent_key: offer.parent,
            equivalent: (mutator.descent() == Descent::Equivalent).then_some(parent),
        };
        Some((Kind::new(&entry, must_return_ok), Offspring { entry, origin }))
    }
}
