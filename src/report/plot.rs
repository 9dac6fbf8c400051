//! A plot of counts that rise over time, as an SVG file.

/// The size of the area inside the axes.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 320.0;
const MOST_INTERVALS: u32 = 5;
const LEGEND_LINE: usize = 20;
/// Okabe and Ito's palette, which suits colour-blind readers.
const COLOURS: [&str; 8] =
    ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#c9bd1f", "#000000"];

pub struct Plot<'a> {
    pub title: &'a str,
    /// Of time.
    pub unit: &'a str,
    pub curves: Vec<Curve>,
}

#[derive(Default)]
pub struct Curve {
    pub label: String,
    /// Curves with one number have one colour.
    pub colour: usize,
    pub is_dashed: bool,
    /// Each time at which the count rises, with the new count.
    pub rises: Vec<(f64, f64)>,
    pub end: f64,
}

impl Plot<'_> {
    pub fn to_svg(&self) -> String {
        let end = self.curves.iter().map(|it| it.end).fold(1.0, f64::max);
        let most = self.curves.iter().flat_map(|it| &it.rises).map(|it| it.1).fold(1.0, f64::max);
        let step = (most / f64::from(MOST_INTERVALS)).ceil();
        let intervals = (most / step).ceil();
        let x = |time: f64| time / end * WIDTH;
        let y = |count: f64| HEIGHT - count / (intervals * step) * HEIGHT;

        let mut parts = Vec::new();
        for count in (0..=intervals as u32).map(|tick| f64::from(tick) * step) {
            parts.push(format!("<path d='M0 {:.1}H{WIDTH}' stroke='#ddd'/>", y(count)));
            parts.push(text(-8.0, y(count) + 4.0, "end", &count.to_string()));
        }
        let interval = (end / f64::from(MOST_INTERVALS)).ceil();
        for time in (0..=(end / interval) as u32).map(|tick| f64::from(tick) * interval) {
            parts.push(text(x(time), HEIGHT + 18.0, "middle", &time.to_string()));
        }
        parts.push(text(WIDTH / 2.0, HEIGHT + 40.0, "middle", self.unit));
        parts.push(text(0.0, -16.0, "start", self.title));
        for (index, curve) in self.curves.iter().enumerate() {
            let colour = COLOURS[curve.colour % COLOURS.len()];
            let dashes = if curve.is_dashed { "6 4" } else { "none" };
            let style = format!(
                "fill='none' stroke='{colour}' stroke-width='2' stroke-dasharray='{dashes}'"
            );
            let steps =
                curve.rises.iter().map(|&(time, count)| format!("H{:.1}V{:.1}", x(time), y(count)));
            let (steps, end) = (String::from_iter(steps), x(curve.end).round());
            parts.push(format!("<path d='M0 {HEIGHT}{steps}H{end}' {style}/>"));
            let level = (index * LEGEND_LINE) as f64;
            parts.push(format!("<path d='M{} {level}h26' {style}/>", WIDTH + 20.0));
            parts.push(text(WIDTH + 54.0, level + 4.0, "start", &curve.label));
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
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{words}</text>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_marked_at_whole_numbers_within_the_frame() {
        let curves = vec![Curve { end: 221.2, ..Curve::default() }];
        let svg = Plot { title: "", unit: "minutes", curves }.to_svg();
        let labels = svg.split("'middle'>").skip(1).filter_map(|it| it.split('<').next());
        assert_eq!(Vec::from_iter(labels), ["0", "45", "90", "135", "180", "minutes"]);
    }
}
