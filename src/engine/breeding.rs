//! Making mutants from the offered parents, and sorting them into batches.

use super::campaign::Campaign;
use super::measure::Key;
use super::staging::{BATCH, Staging};
use crate::mutate::{Guidance, Input, Mutator, Random, Typed, mutate_with};
use crate::skeleton::{Entry, touches_outside_world};
use crate::syntax::Flags;
use rand::SeedableRng;
use std::panic::AssertUnwindSafe;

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

/// How a mutant shows a miscompilation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// It must return `OK`, so the compile that gives its coverage can run it too.
    SelfCheck,
    /// Its traces are compared.
    Trace,
}

pub struct Breeder<'a> {
    campaign: &'a Campaign,
    guidance: Guidance,
    staging: Staging<(Route, Flags, usize), Offspring>,
}

impl<'a> Breeder<'a> {
    pub fn new(campaign: &'a Campaign) -> Self {
        Self { campaign, guidance: Guidance::default(), staging: Staging::default() }
    }

    /// Mutants that can share a compile; `None` if the parents yield none.
    pub fn next_batch(&mut self, random: &mut Random) -> Option<(Route, Vec<Offspring>)> {
        self.guidance.exhausted = self.campaign.triage.exhausted();
        let mutators = self.weighted_mutators();
        let mut due = self.staging.take_due();
        for _ in 0..10 * BATCH {
            if due.is_some() {
                break;
            }
            if let Some((route, offspring)) = self.breed(&mutators, random) {
                let program = &offspring.entry.program;
                self.staging
                    .add((route, program.flags().clone(), program.modules().len()), offspring);
                due = self.staging.take_due();
            }
        }
        due.or_else(|| self.staging.take_largest()).map(|((route, ..), batch)| (route, batch))
    }

    /// The strategy's weights, halved or doubled at most by what each mutator has found.
    fn weighted_mutators(&self) -> Vec<(&'static dyn Mutator, u32)> {
        let stats = self.campaign.state().stats.mutators.clone();
        let findings: u64 = stats.values().map(|mutator| mutator.findings).sum();
        let programs: u64 = stats.values().map(|mutator| mutator.programs).sum();
        let reweigh = |(mutator, weight): (&'static dyn Mutator, u32)| {
            let own = stats.get(mutator.name()).copied().unwrap_or_default();
            let expected = findings as f64 * own.programs as f64 / programs.max(1) as f64;
            let factor = ((own.findings as f64 + 3.0) / (expected + 3.0)).clamp(0.5, 2.0);
            (mutator, (f64::from(weight) * factor * 100.0) as u32)
        };
        self.campaign.config.strategy.mutators().into_iter().map(reweigh).collect()
    }

    fn breed(
        &mut self,
        mutators: &[(&'static dyn Mutator, u32)],
        random: &mut Random,
    ) -> Option<(Route, Offspring)> {
        let campaign = self.campaign;
        let offer = campaign.state().parents.draw(random)?;
        let Some(parent) = campaign
            .measurer
            .recall_entry(&offer.parent)
            .filter(|parent| parent.skeleton.is_some())
        else {
            campaign.state().parents.retire(&offer.parent);
            return None;
        };
        campaign.state().parents.appraise(&offer.parent, &parent);
        let partner = offer.partner.and_then(|key| campaign.measurer.recall_entry(&key));
        let input = Input {
            parent: Typed::of(&parent)?,
            partner: partner.as_ref().and_then(Typed::of),
            resources: &campaign.resources,
            guidance: &self.guidance,
        };
        // A parent that trips a mutator must not end the night's campaign.
        let mutate = AssertUnwindSafe(|| {
            mutate_with(mutators.to_vec(), &input, &mut Random::seed_from_u64(offer.seed))
        });
        let made = std::panic::catch_unwind(mutate).ok().flatten();
        let Some((mutator, mutant)) =
            made.filter(|(_, mutant)| campaign.state().mark_tried(&mutant.program.hash()))
        else {
            campaign.state().parents.count_mutant(&offer.parent, true);
            return None;
        };
        let route = if mutator.keeps_meaning() && checks_itself(input.parent) {
            Route::SelfCheck
        } else {
            Route::Trace
        };
        for step in &mutant.steps {
            *self.guidance.tried.entry((step.kind.clone(), step.place.clone())).or_default() += 1;
        }
        let entry = mutant.into_entry(&parent.lineage);
        let origin = Origin {
            mutator: mutator.name(),
            parent_key: offer.parent,
            equivalent: mutator.keeps_meaning().then_some(parent),
        };
        Some((route, Offspring { entry, origin }))
    }
}

fn checks_itself(Typed { program, skeleton }: Typed) -> bool {
    program.is_self_checking()
        && skeleton.entry_point().is_some_and(|entry_point| entry_point.returns_string)
        && !program.is_marked_compile_only()
        && !touches_outside_world(program, skeleton)
}
