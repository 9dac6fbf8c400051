//! Comparing strategies at equal CPU time, as Table II of the TCE paper does.
//!
//! The seeds are sifted once. Each trial is then a campaign of its own in a child process, and what
//! the trials found is grouped and tried on a later release. Every stage keeps its results on disk,
//! so the same command takes up an evaluation where it stopped.

mod bugs;
mod children;
mod experiment;
mod later;
mod markdown;
mod plot;
mod results;
mod rows;
mod seeds;
mod setting;
mod stored;
mod trial;

pub use experiment::Experiment;
pub use trial::run as run_trial;

use crate::compiler::{Backends, Session};
use crate::files::write_atomically;
use anyhow::Result;
use later::LaterRelease;
use results::Results;
use rows::TrialResult;
use setting::Setting;
use trial::{Measures, Trial};

/// After a trial, telling its suspects apart may take this share of its budget again.
const GROUPING_SHARE: f64 = 0.25;

impl Experiment {
    /// Does what is left to do, writes the results, and gives them as Markdown.
    pub fn run(&self) -> Result<String> {
        let backends = Backends::resolve(&self.config)?;
        backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
        let mut later = LaterRelease::choose(self, &backends)?;
        let files = seeds::chosen(self, &backends)?;
        let setting = Setting::of(self, &backends, &files);
        let _only_evaluation = setting.claim(&self.out)?;
        let seeds = seeds::sift(self, &backends, &files)?;
        let trials = self.list_trials();
        children::run_all(self, &trials)?;

        let mut session = Session::new(&self.config)?;
        let mut finished = Vec::new();
        for trial in trials {
            let directory = trial.directory(&self.out);
            let allowance = self.budget.mul_f64(GROUPING_SHARE);
            let ungrouped =
                bugs::group(&mut session, &self.config, &backends, &directory, allowance)?;
            let measures = Measures::read(&directory)?;
            let bugs = bugs::credited(&self.out, &directory, &measures, later.as_mut())?;
            finished.push(TrialResult { trial, measures, ungrouped, bugs });
        }
        let results = Results::new(setting, seeds, later.map(|later| later.build()), finished);
        let markdown = markdown::page(&results);
        write_atomically(&self.out.join("results.md"), &markdown)?;
        write_atomically(&self.out.join(plot::FILE), plot::bugs_over_time(&results))?;
        stored::write(&self.out.join("results.json"), &results)?;
        Ok(markdown)
    }

    /// Every strategy has its first trial before any has its second.
    fn list_trials(&self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for number in 1..=self.trials {
            for &feedback in &self.feedback {
                for &strategy in &self.strategies {
                    let trial = Trial { strategy, feedback, number };
                    trials.extend((!trials.contains(&trial)).then_some(trial));
                }
            }
        }
        trials
    }
}
