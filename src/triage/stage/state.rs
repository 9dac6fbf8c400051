//! The findings, and the moves of a sighting's folder. Nothing here asks a compiler.

use super::job::{Job, Purpose};
use super::queue::{Queue, is_sampled};
use crate::oracle::Symptom;
use crate::triage::grouping::{Catalogue, Index};
use crate::triage::store::{
    Basis, DatedMark, Finding, Mark, Placement, Sampler, Store, Trigger, UNCONFIRMED, read_entry,
};
use crate::triage::symptom::Signature;
use crate::triage::tuning::FINDINGS_IN_A_SURVEY;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub struct State {
    pub store: Store,
    pub index: Index,
    pub catalogue: Catalogue,
    pub queue: Queue,
    /// The ids of the findings that this run added.
    pub new: BTreeSet<String>,
    /// The ids of the pending programs.
    pub pending: BTreeSet<String>,
    /// Where each finding went that turned out to be another.
    pub merged: BTreeMap<String, String>,
    /// The reduced findings that wait for a survey, and that no thread is working on.
    pub unsurveyed: Vec<String>,
    /// Whether a thread is asking another release.
    pub is_asking_a_release: bool,
    /// The triggers that turned out to be listed bugs, with their tickets.
    pub known_triggers: BTreeMap<(Signature, Trigger), String>,
    pub sampler: Sampler,
}

impl State {
    pub fn new(store: Store, catalogue: Catalogue, sampler: Sampler) -> Self {
        Self {
            store,
            catalogue,
            sampler,
            index: Index::default(),
            queue: Queue::default(),
            new: BTreeSet::new(),
            pending: BTreeSet::new(),
            merged: BTreeMap::new(),
            unsurveyed: vec![],
            is_asking_a_release: false,
            known_triggers: BTreeMap::new(),
        }
    }

    /// For a program that has just been taken in.
    pub fn enqueue(&mut self, mut job: Job) {
        job.resembles_a_trophy = self.catalogue.guess(&job.folder.record).is_some();
        self.queue.jobs.push(job);
    }

    pub fn take_due_survey(&mut self) -> Vec<String> {
        let is_due = self.unsurveyed.len() >= FINDINGS_IN_A_SURVEY
            || !self.queue.has_likely_new(&self.index);
        if is_due { std::mem::take(&mut self.unsurveyed) } else { vec![] }
    }

    /// `None` if the finding has been merged into another meanwhile.
    pub fn folder_of<'a>(&'a self, job: &'a Job) -> Option<&'a Finding> {
        match job.purpose {
            Purpose::Reduce => self.index.findings.get(&job.folder.id),
            Purpose::Group | Purpose::Check => Some(&job.folder),
        }
    }

    /// The id of the finding that a sighting counts for today.
    pub fn home_of(&self, sighting: &Finding) -> Option<String> {
        let first = sighting.record.placement.as_ref()?.finding()?;
        let moves = std::iter::successors(Some(first), |id| self.merged.get(*id).map(|it| &**it));
        let mut moves = moves.take(self.merged.len() + 1);
        moves.find(|id| self.index.findings.contains_key(*id)).map(String::from)
    }

    /// Takes a sighting out of wherever it counts, before it goes to the finding `to` or elsewhere.
    pub fn withdraw(&mut self, sighting: &mut Finding, to: Option<&str>) -> Result<()> {
        let home = self.home_of(sighting);
        let placement = sighting.record.placement.take();
        if placement.is_none() && !self.pending.remove(&sighting.id) {
            self.index.findings.remove(&sighting.id);
            self.merged.extend(to.map(|to| (sighting.id.clone(), to.into())));
        }
        let Some(finding) = home.and_then(|id| self.index.findings.get_mut(&id)) else {
            return Ok(());
        };
        finding.record.release(&sighting.record);
        let stays = to == Some(&finding.id);
        if placement.is_some_and(|it| it.basis == Basis::Guess) {
            let guesses = &mut finding.record.guesses;
            *(if stays { &mut guesses.right } else { &mut guesses.wrong }) += 1;
            self.queue.distrust(finding);
        }
        for entry in [sighting.original_file(), sighting.smallest_file()]
            .iter()
            .flat_map(|it| read_entry(it))
        {
            finding.remove_example(entry.program.text());
        }
        finding.write(&[])
    }

    /// Counts a sighting for the finding that it is placed with, and moves its folder to the log.
    pub fn enter(
        &mut self,
        mut sighting: Finding,
        placement: Placement,
        symptom: Option<&Symptom>,
    ) -> Result<()> {
        let is_guess = placement.basis == Basis::Guess;
        let finding = placement.finding().and_then(|id| self.index.findings.get_mut(id));
        sighting.record.placement = Some(placement);
        let sighting = self.store.placed().take_over(sighting, &vec![])?;
        let Some(finding) = finding else { return Ok(()) };
        finding.record.absorb(&sighting.record);
        finding.record.guesses.made += u64::from(is_guess);
        // The user may have marked it while the campaign ran.
        let marked = DatedMark::read(&sighting.directory)?;
        if *finding.mark() == Mark::Open && marked > finding.marked {
            finding.marked = marked;
            finding.marked.write(&finding.directory)?;
        }
        if let Ok(entry) = read_entry(&sighting.smallest_file()) {
            finding.add_example(entry.program.text(), sighting.record.reduced)?;
        }
        finding.write(&[])?;
        match is_guess {
            true if is_sampled(&finding.record, &sighting.record) => {
                self.queue.jobs.push(Job::new(Purpose::Check, sighting, symptom.cloned()))
            }
            true => self.queue.spare.push(sighting),
            false => {}
        }
        Ok(())
    }

    /// Ends a job whose program founds no finding.
    pub fn settle(&mut self, job: &mut Job, placement: Placement) -> Result<()> {
        let Some(mut sighting) = self.folder_of(job).cloned() else { return Ok(()) };
        job.fate = placement.finding().map(String::from);
        self.withdraw(&mut sighting, placement.finding())?;
        self.enter(sighting, placement, None)
    }

    /// Gives up a program whose symptom is not confirmed.
    pub fn dismiss(&mut self, job: &mut Job, reason: &str) -> Result<()> {
        if let Ok(entry) = read_entry(&job.folder.original_file()) {
            self.sampler.add(UNCONFIRMED, reason, &job.folder.record, &entry.program)?;
        }
        // That says nothing of whether a guess about it was right.
        job.folder.record.placement.iter_mut().for_each(|it| it.basis = Basis::Program);
        self.settle(job, Placement::new(reason, Basis::Unconfirmed))
    }

    /// Books CPU seconds to a finding, and to the share of known bugs if it is a trophy.
    pub fn charge(&mut self, id: &str, seconds: f64, is_booked_as_known: bool) -> Result<()> {
        let Some(finding) = self.index.findings.get_mut(id) else { return Ok(()) };
        finding.record.seconds += seconds;
        if finding.record.trophy.is_some() && !is_booked_as_known {
            self.queue.known_seconds += seconds;
        }
        finding.write(&[])
    }
}
