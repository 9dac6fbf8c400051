//! The geometry of the chart of coverage over time.

use super::stats::Sample;
use minijinja::{Value, context};

/// The plot's size in SVG units, without its labels.
const WIDTH: f64 = 820.0;
const HEIGHT: f64 = 220.0;
/// More points than this cannot be told apart, and weeks of samples would swell the page.
const MAX_POINTS: usize = 400;
const MAX_INTERVALS: u64 = 6;

/// A linear scale between two round numbers.
#[derive(Debug, PartialEq)]
struct Axis {
    low: u64,
    high: u64,
    step: u64,
}

impl Axis {
    /// Its step is `unit` times 1, 2 or 5 times a power of ten.
    fn covering(least: u64, most: u64, unit: u64) -> Self {
        let powers = std::iter::successors(Some(unit), |power| power.checked_mul(10));
        let step = powers
            .flat_map(|power| [1, 2, 5].map(|digit| power.saturating_mul(digit)))
            .find(|&step| most.div_ceil(step) - least / step <= MAX_INTERVALS)
            .unwrap_or(u64::MAX);
        let low = least / step * step;
        let high = most.div_ceil(step).saturating_mul(step).max(low.saturating_add(step));
        Self { low, high, step }
    }

    fn ticks(&self) -> impl Iterator<Item = u64> {
        (self.low..=self.high).step_by(self.step as usize)
    }

    fn share(&self, value: u64) -> f64 {
        (value - self.low) as f64 / (self.high - self.low).max(1) as f64
    }
}

/// `None` until the history has two samples with coverage.
pub fn coverage_over_time(history: &[Sample]) -> Option<Value> {
    let samples: Vec<&Sample> = history.iter().filter(|sample| sample.coverage > 0).collect();
    let last = *samples.get(1..)?.last()?;
    let coverage = || samples.iter().map(|sample| sample.coverage as u64);
    let probes = Axis::covering(coverage().min()?, coverage().max()?, 1);
    let duration = samples.iter().map(|sample| sample.seconds).max()?;
    let (unit, unit_name) = match duration {
        0..180 => (1, "s"),
        180..10_800 => (60, "min"),
        _ => (3600, "h"),
    };
    let time = Axis::covering(0, duration, unit);

    let x = |seconds| format!("{:.1}", time.share(seconds) * WIDTH);
    let y = |coverage| format!("{:.1}", (1.0 - probes.share(coverage)) * HEIGHT);
    let drawn = samples.iter().copied().step_by(samples.len().div_ceil(MAX_POINTS)).chain([last]);
    let points: Vec<String> =
        drawn.map(|at| format!("{},{}", x(at.seconds), y(at.coverage as u64))).collect();
    let finds = samples.windows(2).filter(|pair| pair[1].findings > pair[0].findings).map(|pair| {
        let at = pair[1];
        context! { x => x(at.seconds), y => y(at.coverage as u64), findings => at.findings }
    });
    let time_ticks = time.ticks().map(|seconds| {
        context! { x => x(seconds), label => format!("{} {unit_name}", seconds / unit) }
    });
    Some(context! {
        width => WIDTH,
        height => HEIGHT,
        points => points.join(" "),
        finds => finds.collect::<Value>(),
        time_ticks => time_ticks.collect::<Value>(),
        probe_ticks => probes.ticks().map(|probes| context! { y => y(probes), probes }).collect::<Value>(),
        first => samples[0].coverage,
        last => last.coverage,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(least: u64, most: u64, unit: u64) -> Vec<u64> {
        Axis::covering(least, most, unit).ticks().collect()
    }

    #[test]
    fn ticks_are_round_and_enclose_the_data() {
        assert_eq!(ticks(119_167, 131_020, 1), [115_000, 120_000, 125_000, 130_000, 135_000]);
        assert_eq!(ticks(0, 8 * 3600, 3600), [0, 7200, 14_400, 21_600, 28_800]);
    }

    #[test]
    fn a_flat_line_still_has_a_scale() {
        assert_eq!(ticks(7, 7, 1), [7, 8]);
        assert!(Axis::covering(0, u64::MAX, 3600).share(u64::MAX) <= 1.0);
    }

    #[test]
    fn a_long_history_is_thinned_and_keeps_its_end() {
        let sample = |n: usize| Sample { seconds: n as u64, coverage: n, ..Sample::default() };
        let history: Vec<Sample> = (0..=6000).map(sample).collect();
        let points = coverage_over_time(&history).unwrap().get_attr("points").unwrap().to_string();
        assert!(points.split(' ').count() <= MAX_POINTS + 1);
        assert!(points.ends_with(" 820.0,0.0"), "{points}");
        assert!(coverage_over_time(&history[..2]).is_none());
    }
}
