//! Mutants that claim new probes, on their way into the corpus.

use super::campaign::Campaign;
use super::link::Delivery;
use super::measure::Measured;
use super::memory::{Kind, Measurement};
use super::sightings::report_broken_compile;
use super::staging::Staging;
use crate::compiler::{Probes, Session};
use anyhow::Result;

/// Less than a new mutant has, since one that waits here is lost when the campaign ends.
const PATIENCE: usize = 16;

pub struct Claimant {
    pub measured: Measured,
    pub mutator: &'static str,
    pub claim: Probes,
    /// Whether the regular backends have run it.
    pub was_judged: bool,
}

/// By the backend that is to compile them next.
pub struct Claims<'a> {
    campaign: &'a Campaign,
    waiting: Staging<(usize, Kind), Claimant>,
}

impl<'a> Claims<'a> {
    pub fn new(campaign: &'a Campaign) -> Self {
        Self { campaign, waiting: Staging::new(PATIENCE) }
    }

    pub fn count_round(&mut self) {
        self.waiting.count_round();
    }

    /// A new probe of the frontend has often been hit on two backends, and needs no further compile.
    pub fn add(&mut self, claimant: Claimant) -> Result<()> {
        let Claimant { measured, claim, .. } = &claimant;
        let is_proven = !claim.intersection(&measured.repeated).is_empty();
        let to_repeat = || {
            let claimed_on = |(_, probes): &&(usize, Probes)| probes.intersection(claim).count();
            measured.coverage.iter().max_by_key(claimed_on).map(|(backend, _)| *backend)
        };
        let has_repeated = measured.coverage.len() > measured.outcomes.len();
        let next = self.campaign.measurer.still_to_cover(measured);
        match next.or_else(|| to_repeat().filter(|_| !is_proven && !has_repeated)) {
            Some(backend) if !measured.broke_compiler() => {
                self.waiting.add((backend, Kind::new(&measured.entry, false)), claimant);
                Ok(())
            }
            _ => self.settle(claimant),
        }
    }

    /// Compiles a group that is due, or with `is_idle` any. Says whether there was one.
    pub fn advance(&mut self, session: &mut Session, is_idle: bool) -> Result<bool> {
        let group = if is_idle { self.waiting.take_largest() } else { self.waiting.take_due() };
        let Some(((backend, _), mut claimants)) = group else { return Ok(false) };
        let batch = claimants.iter_mut().map(|claimant| &mut claimant.measured).collect();
        self.campaign.measurer.cover_on(session, backend, batch)?;
        for claimant in claimants {
            if claimant.measured.broke_compiler() {
                report_broken_compile(self.campaign, session, &claimant.measured, None)?;
            }
            self.add(claimant)?;
        }
        Ok(true)
    }

    fn settle(&self, Claimant { measured, mutator, claim, was_judged }: Claimant) -> Result<()> {
        let campaign = self.campaign;
        let (text, measurement) = (measured.entry.to_text(), Measurement::of(&measured));
        let key = blake3::hash(text.as_bytes());
        let repeated =
            if measurement.broke_compiler { Probes::default() } else { measured.repeated };
        let mut state = campaign.state();
        let mut probes = None;
        if state.novelty.settle(&claim, &repeated) {
            campaign.measurer.memory.remember_accepted(&key, &text, &measurement)?;
            probes = Some(state.add_parent(key, &measurement));
            state.visits.add_kept(key, &measurement.traits, was_judged);
            state.stats.kept += 1;
            state.stats.mutators.entry(mutator.into()).or_default().kept += 1;
        }
        state.ready.push_back(Delivery { text, probes });
        Ok(())
    }
}
