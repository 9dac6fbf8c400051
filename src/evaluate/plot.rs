//! The plot of distinct bugs over CPU time, as SVG.

use super::results::{Column, Results};

pub const FILE: &str = "bugs.svg";

/// The size of the area inside the axes.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 320.0;
const MOST_INTERVALS: u32 = 5;
const LEGEND_LINE: usize = 20;
/// Okabe and Ito's palette, which suits colour-blind readers; one for each strategy.
const COLOURS: [&str; 8] =
    ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#c9bd1f", "#000000"];

pub fn bugs_over_time(results: &Results) -> String {
    let seconds = results.setting.cpu_seconds as f64;
    let curves: Vec<_> = results.columns.iter().map(|column| curve(column, seconds)).collect();
    let most = curves.iter().flatten().map(|&(_, bugs)| bugs).fold(1.0, f64::max);
    let step = (most / f64::from(MOST_INTERVALS)).ceil();
    let intervals = (most / step).ceil();
    let x = |time: f64| time / seconds * WIDTH;
    let y = |bugs: f64| HEIGHT - bugs / (intervals * step) * HEIGHT;

    let mut parts = Vec::new();
    for bugs in (0..=intervals as u32).map(|tick| f64::from(tick) * step) {
        parts.push(format!("<path d='M0 {:.1}H{WIDTH}' stroke='#ddd'/>", y(bugs)));
        parts.push(text(-8.0, y(bugs) + 4.0, "end", &bugs.to_string()));
    }
    for time in
        (0..=MOST_INTERVALS).map(|tick| seconds * f64::from(tick) / f64::from(MOST_INTERVALS))
    {
        parts.push(text(x(time), HEIGHT + 18.0, "middle", &time.to_string()));
    }
    parts.push(text(WIDTH / 2.0, HEIGHT + 40.0, "middle", "CPU seconds"));
    parts.push(text(0.0, -16.0, "start", "Distinct bugs, mean of the trials"));
    for (index, (column, curve)) in results.columns.iter().zip(&curves).enumerate() {
        let first_alike = results.columns.iter().position(|it| it.strategy == column.strategy);
        let colour = COLOURS[first_alike.unwrap_or(index) % COLOURS.len()];
        let dashes = if column.feedback { "none" } else { "6 4" };
        let style =
            format!("fill='none' stroke='{colour}' stroke-width='2' stroke-dasharray='{dashes}'");
        let steps = curve.iter().map(|&(time, bugs)| format!("H{:.1}V{:.1}", x(time), y(bugs)));
        parts.push(format!("<path d='M0 {HEIGHT}{}H{WIDTH}' {style}/>", String::from_iter(steps)));
        let level = (index * LEGEND_LINE) as f64;
        parts.push(format!("<path d='M{} {level}h26' {style}/>", WIDTH + 20.0));
        parts.push(text(WIDTH + 54.0, level + 4.0, "start", &column.label()));
    }
    let (width, height) = (WIDTH + 270.0, HEIGHT + 95.0);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <g transform='translate(50 40)'>\n{}\n</g>\n</svg>\n",
        parts.join("\n")
    )
}

/// The mean number of bugs from each time on at which it rises.
fn curve(column: &Column, seconds: f64) -> Vec<(f64, f64)> {
    let bugs = column.trials.iter().flat_map(|trial| &trial.bugs);
    let mut times: Vec<f64> = bugs.map(|bug| bug.cpu_seconds.min(seconds)).collect();
    times.sort_by(f64::total_cmp);
    let means = (1..).map(|count| f64::from(count) / column.trials.len() as f64);
    times.into_iter().zip(means).collect()
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{words}</text>")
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
