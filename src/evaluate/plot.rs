//! The plot of each strategy's distinct bugs over CPU time.

use super::results::{Column, Results};
use crate::report::{Curve, Plot};

pub const FILE: &str = "bugs.svg";

pub fn bugs_over_time(results: &Results) -> String {
    let end = results.setting.cpu_seconds as f64;
    let curve = |(index, column): (usize, &Column)| Curve {
        label: column.label(),
        colour: results
            .columns
            .iter()
            .position(|it| it.strategy == column.strategy)
            .unwrap_or(index),
        is_dashed: !column.feedback,
        rises: rises(column, end),
        end,
    };
    let curves = results.columns.iter().enumerate().map(curve).collect();
    Plot { title: "Distinct bugs, mean of the trials", unit: "CPU seconds", curves }.to_svg()
}

/// The mean number of bugs from each time on at which it rises.
fn rises(column: &Column, seconds: f64) -> Vec<(f64, f64)> {
    let bugs = column.trials.iter().flat_map(|trial| &trial.bugs);
    let mut times: Vec<f64> = bugs.map(|bug| bug.cpu_seconds.min(seconds)).collect();
    times.sort_by(f64::total_cmp);
    let means = (1..).map(|count| f64::from(count) / column.trials.len() as f64);
    times.into_iter().zip(means).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_rises_with_each_bug_of_any_trial() {
        let svg = bugs_over_time(&Results::sample());
        assert!(svg.contains("d='M0 320H150.0V160.0H300.0V0.0H600'"), "{svg}");
        assert!(svg.contains("d='M0 320H600'") && svg.contains(">all</text>"), "{svg}");
    }
}
