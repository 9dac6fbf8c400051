//! The last stages: the judge finds symptoms, and triage takes them in.

use crate::compiler::{Backend, Session};
use crate::oracle::{Plan, Subject, Symptom, Tracing, Verdict, judge};
use crate::triage::{News, Sighting, Triage, isolate};
use anyhow::Result;
use std::time::{Duration, Instant};

/// What a campaign needs to know of a judgement.
#[derive(Debug, Clone, Copy, Default)]
pub struct Assessment {
    pub is_rejected: bool,
    /// It ran to a verdict on two or more platforms.
    pub was_compared: bool,
    pub has_symptom: bool,
    /// Triage could not tell at once that the bug is an old one.
    pub may_be_new: bool,
    pub overflowed: bool,
    /// Some backend gave no outcome.
    pub is_incomplete: bool,
}

impl Assessment {
    /// Its mutants would all show its bug, or overflow their stack, again.
    pub fn is_unfit_parent(&self) -> bool {
        self.has_symptom || self.overflowed
    }
}

#[derive(Debug, Default)]
pub struct Excuses {
    /// A rule's name for each time that it excused something.
    pub rules: Vec<&'static str>,
    pub proving: Duration,
}

pub struct Assessor<'a> {
    triage: &'a Triage,
    /// The time that triage has taken over symptoms.
    pub intake: Duration,
    pub session: &'a mut Session,
    pub excuses: Excuses,
}

impl<'a> Assessor<'a> {
    pub fn new(triage: &'a Triage, session: &'a mut Session) -> Self {
        Self { triage, intake: Duration::ZERO, session, excuses: Excuses::default() }
    }

    /// An assessment a subject, in order.
    pub fn assess(
        &mut self,
        subjects: &[Subject],
        backends: &[Backend],
        tracing: Tracing,
    ) -> Result<Vec<Assessment>> {
        self.assess_where(subjects, backends, tracing, |_, _| true)
    }

    /// Passes over the symptoms that are not wanted.
    pub fn assess_where(
        &mut self,
        subjects: &[Subject],
        backends: &[Backend],
        tracing: Tracing,
        is_wanted: impl Fn(&Subject, &Symptom) -> bool,
    ) -> Result<Vec<Assessment>> {
        let mut judgements =
            judge(self.session, subjects, Plan { backends, tracing, pristine: false })?;
        for (subject, judgement) in subjects.iter().zip(&mut judgements) {
            judgement.symptoms.retain(|symptom| is_wanted(subject, symptom));
        }
        let (mut assessments, started) = (Vec::new(), Instant::now());
        let failures =
            subjects.iter().zip(&judgements).map(|(it, judged)| (it.entry, &judged.symptoms[..]));
        let isolated = isolate(self.session, backends, &Vec::from_iter(failures))?;
        for ((subject, judgement), calls) in subjects.iter().zip(judgements).zip(isolated) {
            let (mut may_be_new, mut sightings) = (false, Vec::new());
            for (entry, symptom) in &calls {
                sightings.push(self.triage.submit(self.session, &Subject::new(entry), symptom)?);
            }
            if calls.is_empty() {
                sightings = self.triage.submit_judgement(self.session, subject, &judgement)?;
            }
            for sighting in sightings {
                may_be_new |= matches!(sighting, Sighting::New { .. } | Sighting::Queued);
                if let Sighting::New { path, title } = sighting {
                    announce(&News::New { path, title });
                }
            }
            self.excuses.rules.extend(&judgement.excused);
            self.excuses.proving += judgement.proving;
            assessments.push(Assessment {
                is_rejected: judgement.verdict == Verdict::Rejected,
                was_compared: judgement.compared,
                has_symptom: !judgement.symptoms.is_empty(),
                may_be_new,
                overflowed: judgement.overflowed,
                is_incomplete: judgement.is_incomplete,
            });
        }
        self.intake += started.elapsed();
        Ok(assessments)
    }

    /// Lets triage reduce and group what it has taken in.
    pub fn reduce_until(&mut self, deadline: Instant) -> Result<()> {
        self.triage.work(self.session, deadline)?.iter().for_each(announce);
        Ok(())
    }
}

fn announce(news: &News) {
    match news {
        News::New { path, title } => {
            eprintln!("tce: new finding: {title}\n     {}", path.display())
        }
        News::Reduced { path, title, lines } => {
            eprintln!("tce: reduced to {lines} lines: {title}\n     {}", path.display())
        }
        News::Merged { path, into } => {
            eprintln!("tce: {} is the same bug as {}", path.display(), into.display())
        }
    }
}
