//! A run's results as JUnit XML: a test for the run itself, and one a finding.

use super::review::{Results, Reviewed, Standing};
use crate::files::write_atomically;
use anyhow::{Error, Result};
use minijinja::{Environment, Value, context};
use std::path::Path;
use std::time::Duration;

/// The name's ending makes the template escape every value.
const TEMPLATE: (&str, &str) = ("junit.xml", include_str!("junit.xml"));

/// Writes the findings, or what kept the run from its end.
pub fn write(path: &Path, result: Result<&Results, &Error>, time: Duration) -> Result<()> {
    let (element, message) = result.err().map(|error| ("error", format!("{error:#}"))).unzip();
    let mut cases = vec![context! { class => "tce", name => "the run ends", element, message }];
    if let Ok(results) = result {
        // By id, so that a test keeps its place from run to run.
        let mut findings = Vec::from_iter(&results.findings);
        findings.sort_by_key(|it| &it.finding.id);
        cases.extend(findings.into_iter().map(case_of));
        let element = if results.is_replay { "error" } else { "skipped" };
        cases.extend(results.unreadable.iter().cloned().map(|folder| {
            context! { class => "tce.unreadable", name => folder.id, element, message => folder.problem }
        }));
    }
    let values = context! { seconds => time.as_secs(), cases };
    let xml = Environment::new().render_named_str(TEMPLATE.0, TEMPLATE.1, values)?;
    write_atomically(path, legal(&xml) + "\n")
}

/// `element` says why the test did not pass.
fn case_of(Reviewed { finding, standing }: &Reviewed) -> Value {
    let (record, file) = (&finding.record, finding.smallest_file());
    let (element, message, text) = match standing {
        Standing::Fixed => ("", String::new(), String::new()),
        Standing::Skipped(why) | Standing::Settled(why) => ("skipped", why.clone(), String::new()),
        Standing::Unknown(why) => ("error", why.clone(), String::new()),
        Standing::Fails(state) => {
            let entry = crate::triage::read_entry(&file);
            let program = entry.as_ref().map_or("", |entry| entry.program.text());
            let text = format!("{}\n\n{program}\n{}", file.display(), record.detail);
            ("failure", format!("{} ({state})", record.named_title()), text)
        }
    };
    // CI servers follow a test by its name, and a title changes with reduction.
    let (class, name) = (format!("tce.{}", record.verdict()), finding.id.as_str());
    context! { class, name, element, message, text }
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    let is_illegal = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(is_illegal, "\u{FFFD}")
}
