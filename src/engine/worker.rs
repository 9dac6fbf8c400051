//! One job: a thread with its own compilers, dividing its time between the campaign's activities.

use super::campaign::{Campaign, State};
use super::progress::announce;
use super::round::Rounds;
use super::staging::BATCH;
use super::visiting;
use super::visits::Visit;
use crate::compiler::Session;
use crate::interrupt;
use crate::triage::Backlog;
use anyhow::Result;
use std::time::{Duration, Instant};

/// The most that triage may take of the time after loading, by what waits for it.
fn triage_share(backlog: Backlog) -> f64 {
    match backlog {
        Backlog::LikelyNew => 0.5,
        Backlog::Routine => 0.25,
    }
}

/// In this last part of a timed campaign triage comes first, so that it ends with reduced findings.
const CLOSING_SHARE: f64 = 0.12;
const TRIAGE_SLICE: Duration = Duration::from_secs(10);

/// The keys of `seconds_spent`.
const LOADING: &str = "loading";
const TRIAGE: &str = "triage";
const VISITS: &str = "checking kept entries";
const ROUNDS: &str = "fuzzing";

enum Activity {
    Load,
    Triage,
    Visit(Visit),
    Round,
}

pub struct Worker<'a> {
    campaign: &'a Campaign,
    number: usize,
    session: Session,
    rounds: Rounds<'a>,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign, session: Session, number: usize) -> Self {
        Self { campaign, number, session, rounds: Rounds::new(campaign, number) }
    }

    pub fn run(mut self) -> Result<()> {
        loop {
            interrupt::check()?;
            let backlog = self.campaign.triage.backlog();
            let activity = self.campaign.wait_for(|state| self.choose(state, backlog))?;
            let started = Instant::now();
            let name = self.carry_out(activity, started)?;
            let mut state = self.campaign.state();
            *state.stats.seconds_spent.entry(name.into()).or_default() +=
                started.elapsed().as_secs_f64();
            self.campaign.announce_change();
        }
    }

    fn carry_out(&mut self, activity: Activity, started: Instant) -> Result<&'static str> {
        let (campaign, session) = (self.campaign, &mut self.session);
        match activity {
            Activity::Load => campaign.load_batch(session).map(|()| LOADING),
            Activity::Triage => {
                campaign.triage.work(session, started + TRIAGE_SLICE)?.iter().for_each(announce);
                Ok(TRIAGE)
            }
            Activity::Visit(visit) => {
                let finds = visiting::pay(campaign, session, &visit)?;
                campaign.state().visits.record(&visit, started.elapsed().as_secs_f64(), finds)?;
                Ok(VISITS)
            }
            Activity::Round => self.rounds.run_one(session).map(|()| ROUNDS),
        }
    }

    fn choose(&self, state: &mut State, backlog: Option<Backlog>) -> Option<Activity> {
        if !state.unloaded.is_empty() {
            return Some(Activity::Load);
        }
        state.seed?;
        let [triage, visits, rounds] = [TRIAGE, VISITS, ROUNDS]
            .map(|name| state.stats.seconds_spent.get(name).copied().unwrap_or(0.0));
        let Campaign { deadline, started, jobs, .. } = self.campaign;
        let is_closing = deadline.get().is_some_and(|&deadline| {
            deadline.saturating_duration_since(Instant::now())
                < (deadline - *started).mul_f64(CLOSING_SHARE)
        });
        let has_time = |backlog| triage <= triage_share(backlog) * (triage + visits + rounds);
        if backlog.is_some_and(|backlog| is_closing || has_time(backlog)) {
            return Some(Activity::Triage);
        }
        let visit = (!is_closing).then(|| state.visits.take(rounds, self.number, *jobs)).flatten();
        let has_room = state.ready.len() < 2 * BATCH * jobs;
        visit.map(Activity::Visit).or(has_room.then_some(Activity::Round))
    }
}
