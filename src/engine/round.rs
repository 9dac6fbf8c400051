//! One round of fuzzing: a batch of mutants is compiled and judged on the regular backends.

use super::breeding::{Breeder, Origin};
use super::campaign::Campaign;
use super::claims::{Claimant, Claims};
use super::link::Delivery;
use super::measure::Measured;
use super::memory::Kind;
use super::sightings::{report_broken_compile, submit_symptoms};
use super::visits::Spare;
use crate::compiler::{Probes, Session, Stage};
use crate::mutate::Random;
use crate::oracle::{Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::Result;
use rand::SeedableRng;
use std::time::{Duration, Instant};

pub struct Rounds<'a> {
    campaign: &'a Campaign,
    number: usize,
    random: Option<Random>,
    breeder: Breeder<'a>,
    claims: Claims<'a>,
}

impl<'a> Rounds<'a> {
    pub fn new(campaign: &'a Campaign, number: usize) -> Self {
        let (breeder, claims) = (Breeder::new(campaign), Claims::new(campaign));
        Self { campaign, number, random: None, breeder, claims }
    }

    pub fn run_one(&mut self, session: &mut Session) -> Result<()> {
        let campaign = self.campaign;
        if self.claims.advance(session, false)? {
            return Ok(());
        }
        self.claims.count_round();
        let seed = campaign.state().seed.unwrap_or_default() ^ ((self.number as u64) << 32);
        let random = self.random.get_or_insert_with(|| Random::seed_from_u64(seed));
        let started = Instant::now();
        let Some((kind, offspring)) = self.breeder.next_batch(random) else {
            return self.idle(session);
        };
        let (mut batch, origins): (Vec<_>, Vec<_>) =
            offspring.into_iter().map(|o| (Measured::new(o.entry), o.origin)).unzip();
        // A mutant that must return `OK` can be run from the compile that gives its coverage.
        let (stage, depth) =
            if kind.checks_itself { (Stage::Run, usize::MAX) } else { (Stage::Compile, 1) };
        campaign.measurer.measure(session, &mut batch, stage, depth)?;
        let mutators: Vec<&str> = origins.iter().map(|origin| origin.mutator).collect();
        batch.iter().zip(&origins).for_each(|(measured, origin)| self.count(measured, origin));
        let mut sound = Vec::new();
        for (measured, origin) in batch.into_iter().zip(origins) {
            if measured.is_accepted() && !measured.broke_compiler() {
                sound.push((measured, origin));
            } else {
                let equivalent = origin.equivalent.as_ref();
                let is_news = measured.broke_compiler()
                    && report_broken_compile(campaign, session, &measured, equivalent)?;
                self.count_result(&origin, !is_news, measured.broke_compiler());
                self.deliver(&measured.entry, None);
            }
        }
        self.judge_sound(session, &kind, sound)?;
        let each = started.elapsed().as_millis() as u64 / mutators.len() as u64;
        let stats = &mut campaign.state().stats;
        for mutator in mutators {
            stats.mutators.entry(mutator.into()).or_default().milliseconds += each;
        }
        Ok(())
    }

    /// With nothing to mutate, libFuzzer still needs runs, to count them and to look at its clock.
    fn idle(&mut self, session: &mut Session) -> Result<()> {
        if !self.claims.advance(session, true)? {
            std::thread::sleep(Duration::from_millis(200));
            self.campaign.state().ready.push_back(Delivery { text: "\n".into(), probes: None });
        }
        Ok(())
    }

    fn judge_sound(
        &mut self,
        session: &mut Session,
        kind: &Kind,
        batch: Vec<(Measured, Origin)>,
    ) -> Result<()> {
        let campaign = self.campaign;
        let backends = &campaign.regulars;
        // A lone trace is compared with nothing. On the JVM, loading it still verifies its classes.
        let is_judged =
            kind.checks_itself || backends.len() > 1 || backends[0].platform == Platform::Jvm;
        let subjects: Vec<Subject> = (batch.iter().filter(|_| is_judged))
            .map(|(measured, origin)| Subject {
                entry: &measured.entry,
                known_outcomes: measured.outcomes.clone(),
                equivalent: origin.equivalent.as_ref(),
            })
            .collect();
        let tracing = if kind.checks_itself { Tracing::Off } else { Tracing::On };
        let judgements = judge(session, &subjects, Plan { backends, tracing, pristine: false })?;
        let mut hits = Vec::new();
        for (subject, judgement) in subjects.iter().zip(&judgements) {
            let is_news = submit_symptoms(&campaign.triage, session, subject, judgement)?;
            hits.push((!judgement.symptoms.is_empty(), is_news));
            campaign.state().stats.count_judgement(judgement);
        }
        hits.resize(batch.len(), (false, false));
        for ((measured, origin), (is_hit, is_news)) in batch.into_iter().zip(hits) {
            self.count_result(&origin, is_hit && !is_news, is_hit);
            // The mutants of a program that shows a bug would all show it again.
            if is_hit || measured.entry.skeleton.is_none() {
                self.deliver(&measured.entry, None);
            } else {
                self.keep_or_spare(measured, origin, kind, is_judged)?;
            }
        }
        Ok(())
    }

    fn keep_or_spare(
        &mut self,
        measured: Measured,
        origin: Origin,
        kind: &Kind,
        was_judged: bool,
    ) -> Result<()> {
        let campaign = self.campaign;
        let claim = match campaign.config.feedback {
            true => campaign.state().novelty.claim(&measured.probes()),
            false => Probes::default(),
        };
        if !claim.is_empty() {
            return self.claims.add(Claimant {
                measured,
                mutator: origin.mutator,
                claim,
                was_judged,
            });
        }
        self.deliver(&measured.entry, Some(Probes::default()));
        let equivalent = origin.equivalent.map(|_| origin.parent_key);
        campaign.state().visits.add_spare(kind, Spare { entry: measured.entry, equivalent });
        Ok(())
    }

    fn count(&self, measured: &Measured, origin: &Origin) {
        let (probes, (fills, rejected_fills)) = (measured.probes(), measured.count_fills());
        let mut state = self.campaign.state();
        state.novelty.count(&probes);
        let valid = u64::from(measured.is_valid());
        state.stats.programs += 1;
        state.stats.bytes += measured.entry.program.text().len() as u64;
        state.stats.valid += valid;
        state.stats.fills += fills;
        state.stats.rejected_fills += rejected_fills;
        let mutator = state.stats.mutators.entry(origin.mutator.into()).or_default();
        mutator.programs += 1;
        mutator.valid += valid;
    }

    fn count_result(&self, origin: &Origin, is_wasted: bool, is_hit: bool) {
        let mut state = self.campaign.state();
        state.parents.count_mutant(&origin.parent_key, is_wasted);
        state.stats.mutators.entry(origin.mutator.into()).or_default().hits += u64::from(is_hit);
    }

    /// Hands libFuzzer a mutant that it has no reason to keep, so without its skeleton.
    fn deliver(&self, entry: &Entry, probes: Option<Probes>) {
        let text = entry.program.text().to_owned();
        self.campaign.state().ready.push_back(Delivery { text, probes });
    }
}
