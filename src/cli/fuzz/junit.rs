//! A run's results as JUnit XML: a test for the run itself, and one a finding.

use super::review::{Results, Reviewed, Standing};
use crate::files::write_atomically;
use anyhow::{Error, Result};
use minijinja::{Environment, Value, context};
use std::path::Path;
use std::time::Duration;

/// The name's ending makes the template escape every value.
const TEMPLATE: (&str, &str) = ("junit.xml", include_str!("junit.xml"));

struct Case {
    class: String,
    name: String,
    /// The element that says why it did not pass.
    element: Option<&'static str>,
    message: String,
    text: String,
}

impl Case {
    fn view(&self) -> Value {
        context! {
            class => legal(&self.class),
            name => legal(&self.name),
            element => self.element,
            message => legal(&self.message),
            text => legal(&self.text),
        }
    }
}

/// Writes the findings, or what kept the run from its end.
pub fn write(path: &Path, result: Result<&Results, &Error>, time: Duration) -> Result<()> {
    let run = Case {
        class: "tce".into(),
        name: "the run ends".into(),
        element: result.is_err().then_some("error"),
        message: result.err().map(|error| format!("{error:#}")).unwrap_or_default(),
        text: String::new(),
    };
    let mut cases = vec![run];
    if let Ok(results) = result {
        cases.extend(results.findings.iter().map(case_of));
        cases.extend(results.unreadable.iter().map(|folder| Case {
            class: "tce.unreadable".into(),
            name: folder.id.clone(),
            element: Some(if results.is_replay { "error" } else { "skipped" }),
            message: folder.problem.clone(),
            text: String::new(),
        }));
    }
    let count = |element| cases.iter().filter(|case| case.element == Some(element)).count();
    let mut environment = Environment::new();
    environment.add_template(TEMPLATE.0, TEMPLATE.1)?;
    let xml = environment.get_template(TEMPLATE.0)?.render(context! {
        failures => count("failure"),
        errors => count("error"),
        skipped => count("skipped"),
        seconds => time.as_secs(),
        cases => cases.iter().map(Case::view).collect::<Value>(),
    })?;
    write_atomically(path, xml + "\n")
}

fn case_of(Reviewed { finding, standing }: &Reviewed) -> Case {
    let (record, file) = (&finding.record, finding.smallest_file());
    let (element, message, text) = match standing {
        Standing::Fixed => (None, String::new(), String::new()),
        Standing::Skipped(why) => (Some("skipped"), why.clone(), String::new()),
        Standing::Unknown(why) => (Some("error"), why.clone(), String::new()),
        Standing::Listed { ticket } => {
            (Some("skipped"), format!("known as {ticket}"), String::new())
        }
        Standing::Fails(state) => {
            let entry = crate::triage::read_entry(&file);
            let program = entry.as_ref().map_or("", |entry| entry.program.text());
            let text = format!("{}\n\n{program}\n{}", file.display(), record.detail);
            (Some("failure"), format!("{} ({state})", record.title), text)
        }
    };
    Case {
        class: format!("tce.{}", record.verdict()),
        // CI servers follow a test by its name, and a title changes with reduction.
        name: finding.id.clone(),
        element,
        message,
        text,
    }
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    let is_illegal = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(is_illegal, "\u{FFFD}")
}
