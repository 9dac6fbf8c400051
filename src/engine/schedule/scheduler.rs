//! The division of time: a pure function from what has been spent and found to the next activity.

use crate::engine::tuning::*;
use crate::mutate::Weighted;
use crate::triage::Backlog;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Load,
    Triage,
    /// Running corpus entries and spare mutants on the enabled backend with this index.
    Check(usize),
    /// Making mutants, and judging them on the primary backends.
    Fuzz,
}

/// The work that there is to do.
#[derive(Debug, Clone, Default)]
pub struct Demand {
    pub has_unloaded: bool,
    /// libFuzzer has begun to ask for mutants.
    pub has_begun: bool,
    /// Not too many judged mutants wait for it.
    pub wants_mutants: bool,
    pub backlog: Option<Backlog>,
    /// The backends that have a batch to check.
    pub checks: Vec<usize>,
    pub is_closing: bool,
}

/// One backend's time for checks.
#[derive(Debug, Clone, Default)]
pub struct Account {
    pub is_primary: bool,
    pub is_variant: bool,
    /// See [`crate::compiler::Backend::is_oracle`].
    pub is_oracle: bool,
    pub seconds: f64,
    /// Programs that may have shown a new bug.
    pub finds: usize,
}

impl Account {
    /// The part of an oracle's time that it has used, in a campaign of `total` seconds.
    fn part_used(&self, total: f64) -> f64 {
        self.seconds
            / (ORACLE_GRANT + ORACLE_SHARE * total + ORACLE_SECONDS_A_FIND * self.finds as f64)
    }

    fn weighted_seconds(&self) -> f64 {
        let weight = if self.is_variant { 1.0 } else { DEFAULT_BACKEND_WEIGHT };
        let boost = (1.0 + self.finds as f64 / FINDS_THAT_DOUBLE).min(MOST_BACKEND_BOOST);
        self.seconds / weight / boost
    }
}

/// The workers' seconds so far.
#[derive(Debug, Clone, Default)]
pub struct Scheduler {
    fuzzing: f64,
    triage: f64,
    backends: Vec<Account>,
    sources: BTreeMap<&'static str, f64>,
}

impl Scheduler {
    pub fn new(backends: Vec<Account>) -> Self {
        Self { backends, ..Self::default() }
    }

    /// `None` if a worker should wait.
    pub fn next(&self, demand: &Demand) -> Option<Activity> {
        if demand.has_unloaded || !demand.has_begun {
            return demand.has_unloaded.then_some(Activity::Load);
        }
        let checking: f64 = self.backends.iter().map(|account| account.seconds).sum();
        let has_time = |backlog| {
            let share = match backlog {
                Backlog::LikelyNew => URGENT_TRIAGE_SHARE,
                Backlog::Routine => ROUTINE_TRIAGE_SHARE,
            };
            self.triage <= share * (self.triage + checking + self.fuzzing)
        };
        if demand.backlog.is_some_and(|backlog| demand.is_closing || has_time(backlog)) {
            return Some(Activity::Triage);
        }
        let check = self.next_oracle(&demand.checks, checking).or(self.next_check(&demand.checks));
        let check = check.filter(|_| !demand.is_closing);
        check.map(Activity::Check).or(demand.wants_mutants.then_some(Activity::Fuzz))
    }

    fn seconds_of(&self, is_counted: impl Fn(&Account) -> bool) -> f64 {
        self.backends.iter().filter(|it| is_counted(it)).map(|it| it.seconds).sum()
    }

    /// Of the oracles that have time left, the one that has used the least part of it.
    fn next_oracle(&self, waiting: &[usize], checking: f64) -> Option<usize> {
        let total = self.fuzzing + checking + CHECK_ESTIMATE;
        let has_room =
            self.seconds_of(|it| it.is_oracle) + CHECK_ESTIMATE <= MOST_ORACLE_SHARE * total;
        let used = |&backend: &usize| self.backends[backend].part_used(total);
        let has_time =
            |backend: &usize| has_room && self.backends[*backend].is_oracle && used(backend) < 1.0;
        waiting.iter().copied().filter(has_time).min_by(|a, b| used(a).total_cmp(&used(b)))
    }

    /// Of the other backends that are within their share, the one that has had least for its weight.
    fn next_check(&self, waiting: &[usize]) -> Option<usize> {
        let secondary = self.seconds_of(|it| !it.is_primary && !it.is_oracle) + CHECK_ESTIMATE;
        let total = self.fuzzing + self.seconds_of(|it| !it.is_oracle) + CHECK_ESTIMATE;
        let has_time = |&backend: &usize| match &self.backends[backend] {
            own if own.is_oracle => false,
            own if own.is_primary => own.seconds + CHECK_ESTIMATE / 2.0 <= PRIMARY_SHARE * total,
            _ => secondary <= SECONDARY_SHARE * total,
        };
        let weighed = |&backend: &usize| self.backends[backend].weighted_seconds();
        waiting.iter().copied().filter(has_time).min_by(|a, b| weighed(a).total_cmp(&weighed(b)))
    }

    pub fn begin(&mut self, activity: Activity) {
        if let Activity::Check(backend) = activity {
            self.backends[backend].seconds += CHECK_ESTIMATE;
        }
    }

    pub fn end(&mut self, activity: Activity, seconds: f64) {
        match activity {
            Activity::Load => {}
            Activity::Triage => self.triage += seconds,
            Activity::Check(backend) => self.backends[backend].seconds += seconds - CHECK_ESTIMATE,
            Activity::Fuzz => self.fuzzing += seconds,
        }
    }

    pub fn credit_backend(&mut self, backend: usize, finds: usize) {
        self.backends[backend].finds += finds;
    }

    pub fn charge_source(&mut self, source: &'static str, seconds: f64) {
        *self.sources.entry(source).or_default() += seconds;
    }

    /// The strategy's weights, moved by how each source's findings compare with its time.
    pub fn weigh(&self, sources: &[Weighted], findings: &BTreeMap<String, usize>) -> Vec<Weighted> {
        let found = |name: &str| findings.get(name).map_or(0.0, |&count| count as f64);
        let all_found: f64 = self.sources.keys().map(|name| found(name)).sum();
        let all_seconds = self.sources.values().sum::<f64>().max(f64::MIN_POSITIVE);
        let weigh = |&(source, weight): &Weighted| {
            let boost = self.sources.get(source.name()).map_or(1.0, |seconds| {
                let expected = all_found * seconds / all_seconds;
                (found(source.name()) + PRIOR_FINDINGS) / (expected + PRIOR_FINDINGS)
            });
            let percent = 100.0 * boost.clamp(*SOURCE_BOOST.start(), *SOURCE_BOOST.end());
            (source, (f64::from(weight) * percent) as u32)
        };
        sources.iter().map(weigh).collect()
    }
}

/// Whether a campaign of this `length` has reached its last part, in which triage comes first.
pub fn is_closing(elapsed: Duration, length: Duration) -> bool {
    length.saturating_sub(elapsed) < length.mul_f64(CLOSING_SHARE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutate::Strategy;

    /// A primary backend, a secondary default and a secondary variant.
    fn scheduler() -> Scheduler {
        let account =
            |(is_primary, is_variant)| Account { is_primary, is_variant, ..Account::default() };
        Scheduler::new([(true, false), (false, false), (false, true)].map(account).into())
    }

    fn busy() -> Demand {
        Demand { has_begun: true, wants_mutants: true, checks: vec![0, 1, 2], ..Demand::default() }
    }

    /// The percentages of a long campaign that go to triage and to each backend's checks.
    fn shares(mut scheduler: Scheduler, demand: &Demand) -> [usize; 4] {
        let mut done = Vec::new();
        for _ in 0..10_000 {
            let activity = scheduler.next(demand).unwrap();
            scheduler.begin(activity);
            scheduler.end(activity, 10.0);
            done.push(activity);
        }
        [Activity::Triage, Activity::Check(0), Activity::Check(1), Activity::Check(2)]
            .map(|wanted| (done.iter().filter(|&&it| it == wanted).count() + 50) / 100)
    }

    #[test]
    fn loading_comes_first_and_nothing_else_before_libfuzzer_asks() {
        let urgent = Demand { backlog: Some(Backlog::LikelyNew), ..busy() };
        let loading = Demand { has_unloaded: true, ..urgent.clone() };
        assert_eq!(scheduler().next(&loading), Some(Activity::Load));
        assert_eq!(scheduler().next(&Demand { has_begun: false, ..urgent }), None);
    }

    #[test]
    fn secondary_backends_share_a_quarter_and_a_default_gets_three_times_a_variants_time() {
        assert_eq!(shares(scheduler(), &busy()), [0, 1, 19, 6]);
    }

    #[test]
    fn a_backend_that_finds_bugs_earns_at_most_three_times_its_time() {
        let mut lucky = scheduler();
        lucky.credit_backend(2, 1000);
        let [.., default, variant] = shares(lucky, &busy());
        assert!(default.abs_diff(variant) <= 1, "{default} and {variant}");
    }

    #[test]
    fn an_oracle_starts_early_and_then_earns_its_time_by_its_finds() {
        let with_finds = |finds| {
            let mut scheduler = scheduler();
            scheduler.backends[2].is_oracle = true;
            scheduler.credit_backend(2, finds);
            scheduler
        };
        let mut young = with_finds(0);
        young.end(Activity::Fuzz, 2.0 * CHECK_ESTIMATE);
        assert_eq!(young.next(&busy()), Some(Activity::Check(2)));
        assert_eq!(
            [0, 500, 100_000].map(|finds| shares(with_finds(finds), &busy())[3]),
            [2, 12, 40]
        );
    }

    #[test]
    fn triage_gets_a_quarter_or_for_a_likely_new_bug_a_half() {
        let share = |backlog| shares(scheduler(), &Demand { backlog: Some(backlog), ..busy() })[0];
        assert_eq!([Backlog::Routine, Backlog::LikelyNew].map(share), [25, 50]);
    }

    #[test]
    fn at_the_close_triage_has_all_that_it_needs_and_checks_have_nothing() {
        let closing = Demand { is_closing: true, ..busy() };
        assert_eq!(shares(scheduler(), &closing), [0; 4]);
        let waiting = Demand { backlog: Some(Backlog::Routine), ..closing };
        assert_eq!(shares(scheduler(), &waiting)[0], 100);
        let at = |seconds| is_closing(Duration::from_secs(seconds), Duration::from_secs(100));
        assert_eq!([87, 89, 200].map(at), [false, true, true]);
    }

    #[test]
    fn a_check_under_way_keeps_other_workers_from_starting_one() {
        let mut scheduler = scheduler();
        scheduler.end(Activity::Fuzz, 3.0 * CHECK_ESTIMATE);
        assert_eq!(scheduler.next(&busy()), Some(Activity::Check(1)));
        scheduler.begin(Activity::Check(1));
        assert_eq!(scheduler.next(&busy()), Some(Activity::Fuzz));
        assert_eq!(scheduler.next(&Demand { wants_mutants: false, ..busy() }), None);
    }

    #[test]
    fn findings_move_a_sources_weight_within_bounds() {
        let (mut scheduler, sources) = (scheduler(), Strategy::M.sources());
        let weights = |scheduler: &Scheduler, found: usize| -> Vec<u32> {
            let weighed = scheduler.weigh(&sources, &[("swap-within".into(), found)].into());
            weighed.iter().map(|&(_, weight)| weight).collect()
        };
        assert_eq!(weights(&scheduler, 0), [700, 800]);
        scheduler.charge_source("swap-within", 1.0);
        scheduler.charge_source("swap-between", 9.0);
        assert_eq!(weights(&scheduler, 0), [700, 800]);
        assert_eq!(weights(&scheduler, 100), [1400, 200]);
    }
}
