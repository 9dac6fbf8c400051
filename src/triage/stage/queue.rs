//! The order of the work that waits, and what known bugs may take of the time.

use super::events::{Backlog, Effort};
use super::job::{Job, Purpose};
use crate::compiler::Backends;
use crate::oracle::Verdict;
use crate::syntax::Platform;
use crate::triage::ask::cheapest;
use crate::triage::grouping::Index;
use crate::triage::store::{Finding, Record};
use crate::triage::tuning::*;
use std::time::Instant;

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Stored,
    /// A guess of the sample. It takes from the share of known bugs, and so can go early.
    Sampled,
    Unexplained,
    /// It has the steps of a stored bug, or a guess about it deserves little trust.
    Doubtful,
    /// Undoing its steps will probably name it, which costs far less than reducing a trophy.
    LikelyTrophy,
    Trophy,
}

pub struct Queue {
    /// Those that no thread is working on.
    pub jobs: Vec<Job>,
    /// The guesses outside the sample, which are checked when nothing else waits.
    pub spare: Vec<Finding>,
    pub effort: Effort,
    /// The CPU seconds that known bugs have had, and that other releases have.
    pub known_seconds: f64,
    pub release_seconds: f64,
    started: Instant,
}

impl Default for Queue {
    fn default() -> Self {
        let (jobs, spare, effort, started) = (vec![], vec![], Effort::Sparing, Instant::now());
        Self { jobs, spare, effort, known_seconds: 0.0, release_seconds: 0.0, started }
    }
}

fn are_guesses_trusted(finding: &Record) -> bool {
    finding.guesses.wrong * RIGHT_FOR_EACH_WRONG <= finding.guesses.right
}

/// Whether the latest guess that went to `finding` is checked: the first, second, fourth and so on.
pub fn is_sampled(finding: &Record, sighting: &Record) -> bool {
    let made = finding.guesses.made;
    made.is_power_of_two()
        || sighting.is_modelled() && made.is_multiple_of(GUESSES_A_CHECK_OF_MODELS)
        || !are_guesses_trusted(finding)
}

fn tier(job: &Job, index: &Index) -> Tier {
    let record = &job.folder.record;
    let guessed = record.placement.as_ref().and_then(|it| index.findings.get(&it.to));
    match job.purpose {
        Purpose::Reduce if record.trophy.is_some() => Tier::Trophy,
        _ if job.resembles_a_trophy => Tier::LikelyTrophy,
        Purpose::Reduce => Tier::Stored,
        Purpose::Group if index.explains(record) => Tier::Doubtful,
        Purpose::Group => Tier::Unexplained,
        Purpose::Check => match guessed.map(|it| &it.record) {
            Some(it) if !are_guesses_trusted(it) || record.is_modelled() => Tier::Doubtful,
            // There is nothing to compare it with yet.
            Some(it) if !it.reduced && it.trophy.is_none() => Tier::Trophy,
            _ => Tier::Sampled,
        },
    }
}

impl Queue {
    fn allows(&self, spent: f64, share: f64) -> bool {
        self.effort != Effort::Sparing
            || spent < STARTING_ALLOWANCE + share * self.started.elapsed().as_secs_f64()
    }

    pub fn has_time_for_releases(&self) -> bool {
        self.allows(self.release_seconds, RELEASES_SHARE)
    }

    /// The jobs that may be worked on now, each with its index.
    fn open_jobs<'a>(&'a self, index: &'a Index) -> impl Iterator<Item = (usize, Tier)> + 'a {
        let has_time = self.allows(self.known_seconds, KNOWN_SHARE);
        let tiers = self.jobs.iter().map(|job| tier(job, index)).enumerate();
        tiers.filter(move |(_, tier)| {
            has_time || !matches!(tier, Tier::Sampled | Tier::LikelyTrophy | Tier::Trophy)
        })
    }

    fn has_spare_work(&self) -> bool {
        !self.spare.is_empty()
            && self.effort != Effort::Finishing
            && self.allows(self.known_seconds, KNOWN_SHARE)
    }

    /// Whether any job may yet show a new bug.
    pub fn has_likely_new(&self, index: &Index) -> bool {
        self.open_jobs(index).any(|(at, tier)| {
            matches!(tier, Tier::Stored | Tier::Unexplained)
                && !self.jobs[at].folder.record.on_invalid_code
        })
    }

    pub fn backlog(&self, index: &Index) -> Option<Backlog> {
        if self.has_likely_new(index) {
            return Some(Backlog::LikelyNew);
        }
        (self.open_jobs(index).next().is_some() || self.has_spare_work())
            .then_some(Backlog::Routine)
    }

    /// By tier, and in each the cheapest, even if an expensive one has been started. Crashes on
    /// invalid code and hangs, whose tries wait out a limit, come after all else that may be new.
    pub fn next(&mut self, index: &Index, backends: &Backends) -> Option<Job> {
        let urgency = |&(at, tier): &(usize, Tier)| {
            let job: &Job = &self.jobs[at];
            let record = &job.folder.record;
            let platform = cheapest(backends, &record.backends).map(|backend| backend.platform);
            let cost = [Platform::Jvm, Platform::Native].map(|quick| platform != Some(quick));
            let is_last = (record.verdict() == Verdict::Hang, record.on_invalid_code);
            (tier == Tier::Trophy, is_last, tier, cost, job.reducer().is_none())
        };
        let next = self.open_jobs(index).min_by_key(urgency);
        next.map(|(at, _)| self.jobs.remove(at)).or_else(|| {
            let spare = self.has_spare_work().then(|| self.spare.pop())??;
            Some(Job::new(Purpose::Check, spare, None))
        })
    }

    /// Once a guess about a finding has proved wrong, the others are not left for last.
    pub fn distrust(&mut self, finding: &Finding) {
        let is_its = |it: &mut Finding| {
            !are_guesses_trusted(&finding.record)
                && it.record.placement.as_ref().is_some_and(|it| it.to == finding.id)
        };
        let guesses = self.spare.extract_if(.., is_its);
        self.jobs.extend(guesses.map(|guess| Job::new(Purpose::Check, guess, None)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::{Basis, Placement};

    fn folder(record: Record) -> Finding {
        Finding { id: "a".into(), record, ..Finding::default() }
    }

    #[test]
    fn a_trophy_waits_once_known_bugs_have_had_their_share() {
        let (mut queue, index) = (Queue::default(), Index::default());
        let trophy = Record { trophy: Some("t".into()), ..Record::default() };
        queue.jobs.push(Job::new(Purpose::Reduce, folder(trophy), None));
        assert_eq!(queue.backlog(&index), Some(Backlog::Routine));
        queue.known_seconds = 1000.0;
        assert_eq!(queue.backlog(&index), None);
        queue.jobs.push(Job::new(Purpose::Reduce, folder(Record::default()), None));
        assert_eq!(queue.backlog(&index), Some(Backlog::LikelyNew));
    }

    #[test]
    fn what_resembles_a_trophy_is_not_taken_for_a_new_bug() {
        let (mut queue, index) = (Queue::default(), Index::default());
        queue.jobs.push(Job::new(Purpose::Group, folder(Record::default()), None));
        assert_eq!(queue.backlog(&index), Some(Backlog::LikelyNew));
        queue.jobs[0].resembles_a_trophy = true;
        assert_eq!(queue.backlog(&index), Some(Backlog::Routine));
    }

    #[test]
    fn a_wrong_guess_brings_the_others_forward_whatever_is_left_of_the_share() {
        let (mut queue, mut index) = (Queue::default(), Index::default());
        let placement = Some(Placement::new("a", Basis::Guess));
        queue.spare.push(folder(Record { placement, ..Record::default() }));
        queue.known_seconds = 1000.0;
        let mut finding = folder(Record::default());
        for (wrong, backlog) in [(0, None), (1, Some(Backlog::Routine))] {
            finding.record.guesses.wrong = wrong;
            index.findings.insert("a".into(), finding.clone());
            queue.distrust(&finding);
            assert_eq!(queue.backlog(&index), backlog);
        }
    }

    #[test]
    fn ever_fewer_guesses_are_checked() {
        let is_checked = |&made: &u64| {
            let mut finding = Record::default();
            finding.guesses.made = made;
            is_sampled(&finding, &Record::default())
        };
        assert_eq!(Vec::from_iter((1..20).filter(is_checked)), [1, 2, 4, 8, 16]);
    }
}
