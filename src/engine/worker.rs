//! One job: a thread with its own compilers, dividing its time between the campaign's activities.

use super::campaign::{Campaign, State, Unloaded};
use super::measure::Key;
use super::progress::announce;
use super::round::{Rounds, submit_symptoms};
use super::staging::BATCH;
use crate::compiler::Session;
use crate::interrupt;
use crate::oracle::{Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use anyhow::Result;
use std::time::{Duration, Instant};

/// The most that triage and the audit may take of the time after loading.
const TRIAGE_SHARE: f64 = 0.3;
const AUDIT_SHARE: f64 = 0.15;
/// In this last part of a timed campaign triage comes first, so that it ends with reduced findings.
const CLOSING_SHARE: f64 = 0.15;
const TRIAGE_SLICE: Duration = Duration::from_secs(10);
/// The audit waits for this many entries with equal flags, since each backend has a fixed cost.
const SMALLEST_AUDIT: usize = BATCH / 2;
/// Then any number will do.
const AUDIT_PATIENCE: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Activity {
    Load,
    Triage,
    Audit,
    Fuzz,
}

impl Activity {
    fn name(self) -> &'static str {
        match self {
            Self::Load => "loading",
            Self::Triage => "triage",
            Self::Audit => "checking kept entries",
            Self::Fuzz => "fuzzing",
        }
    }
}

pub struct Worker<'a> {
    campaign: &'a Campaign,
    session: Session,
    rounds: Rounds<'a>,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign, session: Session, number: usize) -> Self {
        Self { campaign, session, rounds: Rounds::new(campaign, number) }
    }

    pub fn run(mut self) -> Result<()> {
        loop {
            interrupt::check()?;
            let has_triage = self.campaign.triage.has_work();
            let activity = self.campaign.wait_for(|state| self.choose(state, has_triage))?;
            let started = Instant::now();
            match activity {
                Activity::Load => self.load()?,
                Activity::Triage => {
                    let news =
                        self.campaign.triage.work(&mut self.session, started + TRIAGE_SLICE)?;
                    news.iter().for_each(announce);
                }
                Activity::Audit => self.audit()?,
                Activity::Fuzz => self.rounds.run_one(&mut self.session)?,
            }
            let mut state = self.campaign.state();
            *state.stats.seconds_spent.entry(activity.name().into()).or_default() +=
                started.elapsed().as_secs_f64();
            self.campaign.announce_change();
        }
    }

    fn choose(&self, state: &State, has_triage: bool) -> Option<Activity> {
        if !state.unloaded.is_empty() {
            return Some(Activity::Load);
        }
        state.seed?;
        let spent = |activity: Activity| {
            state.stats.seconds_spent.get(activity.name()).copied().unwrap_or(0.0)
        };
        let total = spent(Activity::Triage) + spent(Activity::Audit) + spent(Activity::Fuzz);
        let is_closing = self.campaign.deadline.get().is_some_and(|&deadline| {
            deadline.saturating_duration_since(Instant::now())
                < (deadline - self.campaign.started).mul_f64(CLOSING_SHARE)
        });
        let audit_allowance = match state.audit.largest_group() {
            0 => 0.0,
            1..SMALLEST_AUDIT => AUDIT_SHARE * AUDIT_PATIENCE,
            _ => AUDIT_SHARE,
        };
        if has_triage && (is_closing || spent(Activity::Triage) <= TRIAGE_SHARE * total) {
            Some(Activity::Triage)
        } else if !is_closing
            && spent(Activity::Audit) + self.audit_estimate() < audit_allowance * total
        {
            Some(Activity::Audit)
        } else {
            (state.ready.len() < 2 * BATCH * self.campaign.jobs).then_some(Activity::Fuzz)
        }
    }

    /// Seconds that audits are charged in advance, so that the workers do not all open with one.
    fn audit_estimate(&self) -> f64 {
        5.0 * (self.campaign.backends.enabled.len() * self.campaign.jobs) as f64
    }

    fn load(&mut self) -> Result<()> {
        let campaign = self.campaign;
        let mut state = campaign.state();
        // Inputs with equal flags go together, wherever they stand in the queue.
        let Some(flags) = state.unloaded.front().map(|first| first.entry.program.flags().clone())
        else {
            return Ok(());
        };
        let mut inputs = Vec::new();
        for unloaded in std::mem::take(&mut state.unloaded) {
            match unloaded {
                Unloaded { key, entry }
                    if inputs.len() < BATCH && *entry.program.flags() == flags =>
                {
                    inputs.push((key, entry))
                }
                later => state.unloaded.push_back(later),
            }
        }
        drop(state);
        let keys: Vec<Key> = inputs.iter().map(|&(key, _)| key).collect();
        let batch = campaign.measurer.load(&mut self.session, inputs)?;
        for (key, measured) in keys.iter().zip(batch) {
            let is_sound = !measured.broke_compiler();
            if !is_sound {
                self.rounds.report_broken_compile(&mut self.session, &measured, None)?;
            }
            let mut state = campaign.state();
            state.loading.remove(key);
            state.mark_tried(key);
            state.novelty.add_loaded(&measured.probes);
            if is_sound && measured.is_accepted() {
                state.parents.add(*key);
                state.audit.add(*key, measured.entry.program.flags());
            }
        }
        Ok(())
    }

    fn audit(&mut self) -> Result<()> {
        let campaign = self.campaign;
        let keys = campaign.state().audit.take(BATCH);
        let entries: Vec<(&Key, Entry)> = keys
            .iter()
            .filter_map(|key| Some((key, campaign.measurer.recall_entry(key)?)))
            .collect();
        let subjects: Vec<Subject> = entries.iter().map(|(_, entry)| Subject::new(entry)).collect();
        let plan =
            Plan { backends: &campaign.backends.enabled, tracing: Tracing::Off, pristine: false };
        let judgements = judge(&mut self.session, &subjects, plan)?;
        for (((key, _), subject), judgement) in entries.iter().zip(&subjects).zip(&judgements) {
            submit_symptoms(campaign, &mut self.session, subject, judgement)?;
            if !judgement.symptoms.is_empty() {
                campaign.state().parents.retire(key);
            }
        }
        campaign.state().audit.record_done(&keys)
    }
}
