//! The division of time: a pure function from what has been spent and found to the next activity.

use super::role::Role;
use super::yields::Yield;
use crate::compiler::Backend;
use crate::engine::tuning::*;
use crate::mutate::Weighted;
use crate::syntax::{Platform, Platforms};
use crate::triage::Backlog;
use std::collections::BTreeMap;
use std::time::Duration;

/// Backends are named by their index among the enabled ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Load,
    Triage,
    /// Running corpus entries and spare mutants on a backend.
    Check(usize),
    /// Making mutants, and judging them on a backend.
    Fuzz(usize),
}

/// The work that there is to do.
#[derive(Debug, Clone, Default)]
pub struct Demand {
    pub has_unloaded: bool,
    /// Mutants can be made.
    pub has_begun: bool,
    /// Not too many judged mutants wait for libFuzzer.
    pub wants_mutants: bool,
    /// No batch of mutants has been judged for a while, and no quick one is under way.
    pub is_stalled: bool,
    pub backlog: Option<Backlog>,
    /// The backends that have a batch to check.
    pub checks: Vec<usize>,
    pub is_closing: bool,
}

/// One backend's time.
#[derive(Debug, Clone, Default)]
pub struct Account {
    /// Its share before anything is found.
    weight: f64,
    /// Whether it is given new mutants, and not only those that another backend has passed.
    is_route: bool,
    /// The part of its time that checks may take.
    check_share: f64,
    seconds: f64,
    checking: f64,
    /// Its seconds, each divided by the weight that it had then. The lowest goes next.
    turn: f64,
    found: Yield,
}

impl Account {
    /// `focus` has the platforms that can reach it.
    pub fn of(
        backend: &Backend,
        Role { is_route, is_primary, .. }: Role,
        focus: Platforms,
    ) -> Self {
        let weight = match backend.platform {
            _ if backend.is_oracle() => ORACLE_WEIGHT,
            _ if backend.is_variant => VARIANT_WEIGHT,
            Platform::Jvm => JVM_WEIGHT,
            Platform::Native => NATIVE_WEIGHT,
            Platform::Js | Platform::Wasm => LINKED_WEIGHT,
        };
        let weight =
            weight * if focus.contains(backend.platform) { 1.0 } else { BACKEND_OUT_OF_FOCUS };
        let check_share = if is_primary { PRIMARY_CHECK_SHARE } else { SECONDARY_CHECK_SHARE };
        Self { weight, is_route, check_share, ..Self::default() }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Scheduler {
    triage: f64,
    backends: Vec<Account>,
    sources: BTreeMap<&'static str, Yield>,
}

impl Scheduler {
    pub fn new(backends: Vec<Account>) -> Self {
        Self { backends, ..Self::default() }
    }

    /// `None` if a worker should wait.
    pub fn next(&self, demand: &Demand) -> Option<Activity> {
        if demand.has_begun && demand.wants_mutants && demand.is_stalled {
            return self.quickest().map(Activity::Fuzz);
        } else if demand.has_unloaded || !demand.has_begun {
            return demand.has_unloaded.then_some(Activity::Load);
        }
        let testing: f64 = self.backends.iter().map(|account| account.seconds).sum();
        let has_time = |backlog| {
            let share = match backlog {
                Backlog::LikelyNew => URGENT_TRIAGE_SHARE,
                Backlog::Routine => ROUTINE_TRIAGE_SHARE,
            };
            self.triage <= share * (self.triage + testing)
        };
        if demand.backlog.is_some_and(|backlog| demand.is_closing || has_time(backlog)) {
            return Some(Activity::Triage);
        } else if demand.is_closing {
            return self.quickest().filter(|_| demand.wants_mutants).map(Activity::Fuzz);
        }
        let work = |backend| Some((self.end_of_turn(backend), self.work_of(backend, demand)?));
        let turns = (0..self.backends.len()).filter_map(work).filter(|_| demand.wants_mutants);
        turns.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, activity)| activity)
    }

    /// The route with the most weight, which is the one whose batches are cheapest.
    pub fn quickest(&self) -> Option<usize> {
        let routes = self.backends.iter().enumerate().rev().filter(|(_, it)| it.is_route);
        routes.max_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight)).map(|(backend, _)| backend)
    }

    fn work_of(&self, backend: usize, demand: &Demand) -> Option<Activity> {
        let own = &self.backends[backend];
        let may_check = !own.is_route || own.checking < own.check_share * own.seconds;
        match may_check && demand.checks.contains(&backend) {
            true => Some(Activity::Check(backend)),
            false => own.is_route.then_some(Activity::Fuzz(backend)),
        }
    }

    fn weight_of(&self, backend: usize) -> f64 {
        let rate = Yield::rate(self.backends.iter().map(|it| it.found));
        self.backends[backend].weight * self.backends[backend].found.boost(rate)
    }

    /// Going by the end of its next batch, a light backend waits until a batch is within its share.
    fn end_of_turn(&self, backend: usize) -> f64 {
        self.backends[backend].turn + BATCH_ESTIMATE / self.weight_of(backend)
    }

    /// Charges a batch in advance, so that the workers do not all start on one backend. The result
    /// is for [`Self::end`].
    pub fn begin_batch(&mut self, backend: usize) -> f64 {
        let advance = BATCH_ESTIMATE / self.weight_of(backend);
        // One that had no work for hours must not claim those hours now.
        let present = self.quickest().map_or(0.0, |quickest| self.backends[quickest].turn);
        let own = &mut self.backends[backend];
        own.turn = own.turn.max(present - MOST_SAVED_BATCHES * advance) + advance;
        advance
    }

    pub fn end(&mut self, activity: Activity, seconds: f64, advance: f64) {
        match activity {
            Activity::Load => {}
            Activity::Triage => self.triage += seconds,
            Activity::Check(backend) | Activity::Fuzz(backend) => {
                let weight = self.weight_of(backend);
                let own = &mut self.backends[backend];
                own.turn += seconds / weight - advance;
                own.seconds += seconds;
                own.checking += if activity == Activity::Check(backend) { seconds } else { 0.0 };
                own.found.spend(seconds);
            }
        }
    }

    pub fn backend(&mut self, backend: usize) -> &mut Yield {
        &mut self.backends[backend].found
    }

    pub fn source(&mut self, source: &'static str) -> &mut Yield {
        self.sources.entry(source).or_default()
    }

    /// The strategy's weights, moved by what each source has found for its time.
    pub fn weigh(&self, sources: &[Weighted]) -> Vec<Weighted> {
        let rate = Yield::rate(self.sources.values().copied());
        let weigh = |&(source, weight): &Weighted| {
            let boost = self.sources.get(source.name()).map_or(1.0, |found| found.boost(rate));
            (source, (f64::from(weight) * 100.0 * boost) as u32)
        };
        sources.iter().map(weigh).collect()
    }
}

/// Whether a campaign of this `length` has reached its last part, in which triage comes first.
pub fn is_closing(elapsed: Duration, length: Duration) -> bool {
    length.saturating_sub(elapsed) < length.mul_f64(CLOSING_SHARE).min(LONGEST_CLOSING)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutate::Strategy;
    use Activity::*;

    /// A primary backend, a secondary one and an oracle.
    fn scheduler() -> Scheduler {
        let account = |(weight, is_route, check_share)| Account {
            weight,
            is_route,
            check_share,
            ..Account::default()
        };
        Scheduler::new([(6.0, true, 0.1), (3.0, true, 0.5), (1.0, false, 0.5)].map(account).into())
    }

    fn busy() -> Demand {
        Demand { has_begun: true, wants_mutants: true, checks: vec![0, 1, 2], ..Demand::default() }
    }

    /// A long campaign, in which `after` sees each piece of work.
    fn run(
        scheduler: &mut Scheduler,
        demand: &Demand,
        mut after: impl FnMut(&mut Scheduler, Activity),
    ) -> Vec<Activity> {
        let work = |_| {
            let activity = scheduler.next(demand).unwrap();
            let advance = match activity {
                Check(backend) | Fuzz(backend) => scheduler.begin_batch(backend),
                _ => 0.0,
            };
            scheduler.end(activity, 10.0, advance);
            after(scheduler, activity);
            activity
        };
        (0..10_000).map(work).collect()
    }

    fn percent(done: &[Activity], wanted: Activity) -> usize {
        (100 * done.iter().filter(|&&it| it == wanted).count() + done.len() / 2) / done.len()
    }

    fn share(demand: &Demand, wanted: Activity) -> usize {
        percent(&run(&mut scheduler(), demand, |_, _| {}), wanted)
    }

    #[test]
    fn loading_comes_first_and_nothing_else_before_mutants_can_be_made() {
        let urgent = Demand { backlog: Some(Backlog::LikelyNew), ..busy() };
        let loading = Demand { has_unloaded: true, ..urgent.clone() };
        assert_eq!(scheduler().next(&loading), Some(Load));
        let early = Demand { has_begun: false, is_stalled: true, ..urgent };
        assert_eq!(scheduler().next(&early), None);
    }

    #[test]
    fn backends_share_the_time_by_weight_and_each_gives_checks_their_part() {
        let shares = [Fuzz(0), Check(0), Fuzz(1), Check(1), Fuzz(2), Check(2)];
        assert_eq!(shares.map(|it| share(&busy(), it)), [54, 6, 15, 15, 0, 10]);
        let checked = Demand { checks: vec![], ..busy() };
        assert_eq!(shares.map(|it| share(&checked, it)), [67, 0, 33, 0, 0, 0]);
    }

    #[test]
    fn a_backend_earns_time_while_it_finds_bugs_and_loses_it_when_it_dries_up() {
        let (mut scheduler, mut bugs) = (scheduler(), 0);
        let finding = run(&mut scheduler, &busy(), |scheduler, activity| {
            bugs += usize::from(activity == Check(2));
            scheduler.backend(2).set_bugs(bugs);
        });
        assert!(percent(&finding, Check(2)) > 40);
        let dry = run(&mut scheduler, &busy(), |scheduler, activity| {
            scheduler.backend(0).add_probes(if activity == Fuzz(0) { 300 } else { 0 })
        });
        assert!((1..4).contains(&percent(&dry, Check(2))));
    }

    #[test]
    fn a_backend_that_had_no_work_does_not_claim_the_time_that_it_missed() {
        let mut scheduler = scheduler();
        run(&mut scheduler, &Demand { checks: vec![], ..busy() }, |_, _| {});
        assert!(percent(&run(&mut scheduler, &busy(), |_, _| {})[..100], Check(2)) < 20);
    }

    #[test]
    fn triage_gets_more_for_a_likely_new_bug() {
        let share = |backlog| share(&Demand { backlog: Some(backlog), ..busy() }, Triage) as f64;
        let wanted = [ROUTINE_TRIAGE_SHARE, URGENT_TRIAGE_SHARE].map(|it| (it * 100.0).round());
        assert_eq!([Backlog::Routine, Backlog::LikelyNew].map(share), wanted);
    }

    #[test]
    fn at_the_close_triage_has_all_that_it_needs_and_checks_have_nothing() {
        let closing = Demand { is_closing: true, ..busy() };
        assert_eq!(share(&closing, Fuzz(0)), 100);
        assert_eq!(share(&Demand { backlog: Some(Backlog::Routine), ..closing }, Triage), 100);
        let at = |seconds| is_closing(Duration::from_secs(seconds), Duration::from_secs(100));
        assert_eq!([87, 93, 200].map(at), [false, true, true]);
    }

    #[test]
    fn nothing_holds_up_the_stream_of_mutants_for_long() {
        let backlog = Some(Backlog::LikelyNew);
        let stalled =
            Demand { is_stalled: true, is_closing: true, has_unloaded: true, backlog, ..busy() };
        assert_eq!(scheduler().next(&stalled), Some(Fuzz(0)));
    }

    #[test]
    fn a_batch_under_way_sends_other_workers_to_other_backends() {
        let mut scheduler = scheduler();
        (0..2).for_each(|_| _ = scheduler.begin_batch(0));
        assert_eq!(scheduler.next(&busy()), Some(Fuzz(1)));
        assert_eq!(scheduler.next(&Demand { wants_mutants: false, ..busy() }), None);
    }

    #[test]
    fn findings_move_a_sources_weight_within_bounds() {
        let (mut scheduler, sources) = (scheduler(), Strategy::M.sources());
        let weights = |scheduler: &Scheduler| -> Vec<u32> {
            scheduler.weigh(&sources).iter().map(|&(_, weight)| weight).collect()
        };
        scheduler.source("swap-within").spend(1.0);
        scheduler.source("swap-between").spend(9.0);
        assert_eq!(weights(&scheduler), [700, 800]);
        scheduler.source("swap-within").set_bugs(100);
        assert_eq!(weights(&scheduler), [2800, 200]);
    }
}
