//! An evaluation's results, as `results.json` has them.

use super::rows::{FIXED, ROWS, TrialResult};
use super::seeds::Sifted;
use super::setting::Setting;
use super::trial::Trial;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
pub struct Results {
    #[serde(flatten)]
    pub setting: Setting,
    pub seeds: Sifted,
    pub later_release: Option<String>,
    pub columns: Vec<Column>,
}

/// The trials of one strategy with feedback on or off.
#[derive(Debug, Serialize)]
pub struct Column {
    pub strategy: String,
    pub feedback: bool,
    /// By the keys of the rows; without those that no trial has a figure for.
    pub figures: BTreeMap<&'static str, Spread>,
    pub paper: BTreeMap<&'static str, f64>,
    pub trials: Vec<TrialResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub least: f64,
    pub most: f64,
    /// How many trials have a figure.
    pub trials: usize,
}

impl Spread {
    pub fn of(figures: &[f64]) -> Option<Self> {
        Some(Self {
            least: figures.iter().copied().reduce(f64::min)?,
            most: figures.iter().copied().reduce(f64::max)?,
            mean: figures.iter().sum::<f64>() / figures.len() as f64,
            trials: figures.len(),
        })
    }
}

impl Results {
    pub fn new(
        setting: Setting,
        seeds: Sifted,
        later_release: Option<String>,
        finished: Vec<TrialResult>,
    ) -> Self {
        let rows = || ROWS.iter().filter(|row| row.key != FIXED || later_release.is_some());
        let column = |Trial { strategy, feedback, .. }: Trial| {
            let mut trials = finished.clone();
            trials.retain(|it| (it.trial.strategy, it.trial.feedback) == (strategy, feedback));
            let figures = rows().filter_map(|row| {
                Some((row.key, Spread::of(&Vec::from_iter(trials.iter().filter_map(row.measure)))?))
            });
            let paper = rows().filter_map(|row| Some((row.key, row.in_paper(strategy)?))).collect();
            Column {
                strategy: strategy.to_string(),
                feedback,
                figures: figures.collect(),
                paper,
                trials,
            }
        };
        let firsts = finished.iter().map(|result| result.trial).filter(|trial| trial.number == 1);
        let columns = firsts.map(column).collect();
        Self { setting, seeds, later_release, columns }
    }
}

impl Column {
    pub fn label(&self) -> String {
        format!("{}{}", self.strategy, if self.feedback { "" } else { ", no feedback" })
    }
}

#[cfg(test)]
impl Results {
    /// Two trials of `tce`, of which the first finds two bugs, and two of `all` that find none.
    pub fn sample() -> Self {
        use super::bugs::{Credited, Kind};
        use super::trial::Measures;
        use crate::mutate::Strategy;
        let bug = |kind, on_invalid_code: bool, cpu_seconds| Credited {
            kind,
            signature: format!("{kind:?} at A.a < B.b"),
            on_invalid_code,
            hits: 3,
            cpu_seconds,
            file: "reduced.kt".into(),
            on_later_release: (!on_invalid_code).then(|| "absent".into()),
        };
        let result = |strategy, number, valid, bugs| TrialResult {
            trial: Trial { strategy, feedback: true, number },
            measures: Measures { cpu_seconds: 60.0, programs: 200, valid, ..Measures::default() },
            ungrouped: 0,
            bugs,
        };
        let bugs = vec![bug(Kind::FrontendCrash, true, 15.0), bug(Kind::BackendCrash, false, 30.0)];
        let finished = vec![
            result(Strategy::Tce, 1, 180, bugs),
            result(Strategy::All, 1, 190, vec![]),
            result(Strategy::Tce, 2, 161, vec![]),
            result(Strategy::All, 2, 190, vec![]),
        ];
        let setting = serde_json::json!({
            "kotlin": "1.4.10", "backends": ["jvm"], "compilers_hash": "", "seeds_hash": "", "cpu_seconds": 60
        });
        let setting = serde_json::from_value(setting).unwrap();
        Self::new(setting, Sifted::default(), Some("2.4.20".into()), finished)
    }
}
