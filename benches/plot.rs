//! Draws the plot of `docs/performance.md` from the labelled findings beside it.
//!
//!     cargo bench --all-features --bench plot

use anyhow::{Context, Result};
use std::path::Path;
use tce::internals::report::{Curve, Plot};

/// Stands in place of a bug's name in a campaign's last row.
const END: &str = "(end)";

fn main() -> Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let mut curves: Vec<Curve> = Vec::new();
    for row in std::fs::read_to_string(docs.join("bugs-over-time.tsv"))?.lines().skip(1) {
        let [label, minute, bug] = Vec::from_iter(row.split('\t'))[..] else {
            anyhow::bail!("this row does not have three columns: {row}");
        };
        if curves.last().is_none_or(|it| it.label != label) {
            curves.push(Curve { label: label.into(), colour: curves.len(), ..Curve::default() });
        }
        let curve = curves.last_mut().context("there is no curve")?;
        curve.end = minute.parse().with_context(|| format!("this row has no minute: {row}"))?;
        curve.rises.extend((bug != END).then_some((curve.end, curve.rises.len() as f64 + 1.0)));
    }
    let plot = Plot { title: "Distinct bugs", unit: "CPU minutes", curves };
    Ok(std::fs::write(docs.join("bugs-over-time.svg"), plot.to_svg())?)
}
