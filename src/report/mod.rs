//! A campaign's results as one HTML page that needs no network.
//!
//! All markup is in the templates, which escape every value: this code hands them only text.

mod chart;
mod coverage;
mod figures;
mod finding;
mod highlight;
mod plot;
mod stats;

pub use coverage::Coverage;
pub use plot::{Curve, Plot};
pub use stats::{PackageCoverage, Sample, SourceStats, Stats, read_history};

use crate::config::Config;
use crate::files::write_atomically;
use crate::triage::{self, Overview};
use anyhow::{Context, Result, ensure};
use minijinja::{Environment, Value, context};
use std::path::{Path, PathBuf};

const TEMPLATES: [(&str, &str); 4] = [
    ("page.html", include_str!("page.html")),
    ("finding.html", include_str!("finding.html")),
    ("list.js", include_str!("list.js")),
    ("style.css", include_str!("style.css")),
];

/// Writes `report.html` in the campaign directory `out`, from whatever is there, and gives its path.
pub fn write(out: &Path, config: &Config) -> Result<PathBuf> {
    ensure!(out.is_dir(), "there is no campaign directory {}; name one with --out", out.display());
    let mut problems = Vec::new();
    let stats = Stats::read(out).unwrap_or_else(|error| {
        problems.push(format!("{error:#}"));
        None
    });
    let overview = Overview::of(out, config)?;
    problems.extend(overview.unreadable.iter().map(|folder| folder.problem.clone()));
    problems.iter().for_each(|problem| eprintln!("tce: {problem}"));
    problems.extend(overview.unmatched()?);

    let page = render(context! {
        problems,
        // Only the page's own script may run, and no program can know this.
        nonce => format!("{:032x}", rand::random::<u128>()),
        findings => overview.findings.iter().map(|it| finding::view(&overview, it, out)).collect::<Value>(),
        campaign => stats.as_ref().map(figures::view),
        dismissed => figures::dismissed(stats.as_ref(), &triage::Sample::read_all(out)?, out),
        chart => chart::coverage_over_time(&read_history(out)),
    })
    .context("cannot lay out the report")?;
    let path = out.join("report.html");
    write_atomically(&path, page)?;
    Ok(path)
}

fn render(values: Value) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    environment.add_filter("grouped", figures::grouped);
    environment.get_template("page.html")?.render(values)
}
