//! One round of fuzzing: a batch of mutants is compiled and judged, and those that reach new
//! blocks are kept.

use super::breeding::{Breeder, Origin, Route};
use super::campaign::Campaign;
use super::link::Delivery;
use super::measure::{Measured, Measurement};
use super::progress::announce_sighting;
use super::staging::Staging;
use crate::compiler::{Backend, Probes, Session, Stage};
use crate::mutate::Random;
use crate::oracle::{Judgement, Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use crate::syntax::{Flags, Platform};
use crate::triage::Sighting;
use anyhow::Result;
use rand::SeedableRng;
use std::time::{Duration, Instant};

/// A mutant that waits for the compile which confirms its new probes.
struct Claimant {
    entry: Entry,
    mutator: &'static str,
    claim: Probes,
}

pub struct Rounds<'a> {
    campaign: &'a Campaign,
    number: usize,
    random: Option<Random>,
    breeder: Breeder<'a>,
    claimants: Staging<Flags, Claimant>,
    /// The time that rounds with each enabled backend as their guest have taken.
    guest_time: Vec<Duration>,
}

impl<'a> Rounds<'a> {
    pub fn new(campaign: &'a Campaign, number: usize) -> Self {
        let guest_time = vec![Duration::ZERO; campaign.backends.enabled.len()];
        Self {
            campaign,
            number,
            random: None,
            breeder: Breeder::new(campaign),
            claimants: Staging::default(),
            guest_time,
        }
    }

    pub fn run_one(&mut self, session: &mut Session) -> Result<()> {
        if let Some((_, claimants)) = self.claimants.take_due() {
            return self.settle(session, claimants);
        }
        let seed = self.campaign.state().seed.unwrap_or_default() ^ ((self.number as u64) << 32);
        let random = self.random.get_or_insert_with(|| Random::seed_from_u64(seed));
        let Some((route, offspring)) = self.breeder.next_batch(random) else {
            return self.idle(session);
        };
        let (mut batch, origins): (Vec<_>, Vec<_>) =
            offspring.into_iter().map(|o| (Measured::new(o.entry), o.origin)).unzip();
        match route {
            Route::SelfCheck => {
                self.campaign.measurer.measure(session, &mut batch, Stage::Run, usize::MAX)?
            }
            Route::Trace => {
                self.campaign.measurer.measure(session, &mut batch, Stage::Compile, 1)?
            }
        }
        let mut sound = Vec::new();
        for (measured, origin) in batch.into_iter().zip(origins) {
            if measured.is_accepted() && !measured.broke_compiler() {
                sound.push((measured, origin));
            } else {
                let is_news = measured.broke_compiler()
                    && self.report_broken_compile(
                        session,
                        &measured,
                        origin.equivalent.as_ref(),
                    )?;
                self.count(&measured, &origin, !is_news, measured.broke_compiler());
                self.deliver(&measured.entry, None);
            }
        }
        self.judge_sound(session, route, sound)
    }

    /// With nothing to mutate, libFuzzer still needs runs, to count them and to look at its clock.
    fn idle(&mut self, session: &mut Session) -> Result<()> {
        if let Some((_, claimants)) = self.claimants.take_largest() {
            return self.settle(session, claimants);
        }
        std::thread::sleep(Duration::from_millis(200));
        self.campaign.state().ready.push_back(Delivery { text: "\n".into(), probes: None });
        Ok(())
    }

    /// Sends a crash or hang to triage. Says whether it may be a new bug.
    pub fn report_broken_compile(
        &self,
        session: &mut Session,
        measured: &Measured,
        equivalent: Option<&Entry>,
    ) -> Result<bool> {
        let met =
            |backend: &&Backend| measured.outcomes.iter().any(|(name, _)| *name == backend.name);
        let backends: Vec<Backend> =
            self.campaign.backends.enabled.iter().filter(met).cloned().collect();
        let subject = Subject {
            entry: &measured.entry,
            known_outcomes: measured.outcomes.clone(),
            equivalent,
        };
        let plan = Plan { backends: &backends, tracing: Tracing::Off, pristine: false };
        let judgement = judge(session, std::slice::from_ref(&subject), plan)?.remove(0);
        submit_symptoms(self.campaign, session, &subject, &judgement)
    }

    fn judge_sound(
        &mut self,
        session: &mut Session,
        route: Route,
        mut batch: Vec<(Measured, Origin)>,
    ) -> Result<()> {
        let campaign = self.campaign;
        let (backends, guest) = self.backends_for(route);
        let subjects: Vec<Subject> = batch
            .iter()
            .map(|(measured, origin)| Subject {
                entry: &measured.entry,
                known_outcomes: measured.outcomes.clone(),
                equivalent: origin.equivalent.as_ref(),
            })
            .collect();
        let tracing = if route == Route::SelfCheck { Tracing::Off } else { Tracing::On };
        let started = Instant::now();
        let judgements =
            judge(session, &subjects, Plan { backends: &backends, tracing, pristine: false })?;
        if let Some(guest) = guest {
            self.guest_time[guest] += started.elapsed();
        }
        for ((subject, judgement), (measured, origin)) in
            subjects.iter().zip(&judgements).zip(&batch)
        {
            let is_hit = !judgement.symptoms.is_empty();
            let is_news = submit_symptoms(campaign, session, subject, judgement)?;
            self.count(measured, origin, is_hit && !is_news, is_hit);
            let stats = &mut campaign.state().stats;
            stats.compared += u64::from(judgement.compared);
            judgement
                .excused
                .iter()
                .for_each(|rule| *stats.excused.entry((*rule).into()).or_default() += 1);
        }
        for ((measured, origin), judgement) in batch.drain(..).zip(judgements) {
            // The mutants of a program that shows a bug would all show it again.
            if !judgement.symptoms.is_empty() || measured.entry.skeleton.is_none() {
                self.deliver(&measured.entry, None);
                continue;
            }
            let claim = if campaign.config.feedback {
                campaign.state().novelty.claim(&measured.probes)
            } else {
                Probes::default()
            };
            if claim.is_empty() {
                self.deliver(&measured.entry, Some(Probes::default()));
            } else {
                let flags = measured.entry.program.flags().clone();
                self.claimants
                    .add(flags, Claimant { entry: measured.entry, mutator: origin.mutator, claim });
            }
        }
        Ok(())
    }

    /// Every batch meets the regular backends and one guest: the other backend that has had the
    /// least time, so that a costly one comes seldom. Traces need a second platform as the guest.
    fn backends_for(&self, route: Route) -> (Vec<Backend>, Option<usize>) {
        let enabled = &self.campaign.backends.enabled;
        let cheapest =
            enabled.iter().find(|backend| backend.platform == Platform::Jvm).unwrap_or(&enabled[0]);
        let is_regular = |backend: &Backend| {
            let gives_coverage =
                self.campaign.measurer.covering().iter().any(|other| other.name == backend.name);
            backend.name == cheapest.name || (route == Route::SelfCheck && gives_coverage)
        };
        let adds_no_platform =
            |backend: &Backend| route == Route::Trace && backend.platform == cheapest.platform;
        let guest = (0..enabled.len())
            .filter(|&index| !is_regular(&enabled[index]))
            .min_by_key(|&index| (adds_no_platform(&enabled[index]), self.guest_time[index]));
        let chosen = enabled
            .iter()
            .enumerate()
            .filter(|&(index, backend)| is_regular(backend) || Some(index) == guest);
        (chosen.map(|(_, backend)| backend.clone()).collect(), guest)
    }

    fn settle(&mut self, session: &mut Session, claimants: Vec<Claimant>) -> Result<()> {
        let campaign = self.campaign;
        let (mut batch, claims): (Vec<_>, Vec<_>) =
            claimants.into_iter().map(|c| (Measured::new(c.entry), (c.mutator, c.claim))).unzip();
        campaign.measurer.measure(session, &mut batch, Stage::Compile, usize::MAX)?;
        for (measured, (mutator, claim)) in batch.into_iter().zip(claims) {
            if measured.broke_compiler() {
                self.report_broken_compile(session, &measured, None)?;
            }
            let repeat =
                if measured.broke_compiler() { Probes::default() } else { measured.probes };
            let typed = measured.entry.to_text();
            let key = blake3::hash(typed.as_bytes());
            let mut state = campaign.state();
            let probes = state.novelty.settle(&claim, &repeat);
            if let Some(probes) = probes.clone() {
                campaign
                    .measurer
                    .remember(&key, Some(&Measurement { probes, typed: typed.clone() }))?;
                state.parents.add(key);
                state.audit.add(key, measured.entry.program.flags());
                state.stats.kept += 1;
                state.stats.mutators.entry(mutator.into()).or_default().kept += 1;
            }
            state.ready.push_back(Delivery { text: typed, probes });
        }
        Ok(())
    }

    fn count(&self, measured: &Measured, origin: &Origin, is_wasted: bool, is_hit: bool) {
        let mut state = self.campaign.state();
        state.parents.count_mutant(&origin.parent_key, is_wasted);
        let valid = u64::from(measured.is_valid());
        state.stats.programs += 1;
        state.stats.valid += valid;
        let (fills, rejected_fills) = measured.count_fills();
        state.stats.fills += fills;
        state.stats.rejected_fills += rejected_fills;
        let mutator = state.stats.mutators.entry(origin.mutator.into()).or_default();
        mutator.programs += 1;
        mutator.valid += valid;
        mutator.hits += u64::from(is_hit);
    }

    /// Hands libFuzzer a mutant that it has no reason to keep, so without its skeleton.
    fn deliver(&self, entry: &Entry, probes: Option<Probes>) {
        self.campaign
            .state()
            .ready
            .push_back(Delivery { text: entry.program.text().to_owned(), probes });
    }
}

/// Says whether any of them may be a new bug.
pub fn submit_symptoms(
    campaign: &Campaign,
    session: &mut Session,
    subject: &Subject,
    judgement: &Judgement,
) -> Result<bool> {
    let mut is_news = false;
    for symptom in &judgement.symptoms {
        let sighting = campaign.triage.submit(session, subject, symptom)?;
        announce_sighting(&sighting);
        is_news |= matches!(sighting, Sighting::New { .. } | Sighting::Queued);
    }
    Ok(is_news)
}
