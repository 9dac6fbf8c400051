//! What the page shows of one finding.

use super::highlight;
use crate::triage::{Divergence, Finding, Mark, Overview, read_entry};
use minijinja::{Value, context};
use std::path::Path;

/// The files of a finding that the page links to, where they exist.
const LINKED_FILES: [&str; 6] =
    ["report.md", "reproduce.sh", "expected.sh", "box.kt", "reduced.kt", "original.kt"];

pub fn view(overview: &Overview, finding: &Finding, out: &Path) -> Value {
    let record = &finding.record;
    let folder = finding.directory.strip_prefix(out).unwrap_or(&finding.directory);
    let files = LINKED_FILES.into_iter().filter(|name| finding.directory.join(name).is_file());
    let mutators: Vec<&str> = record.hits_by_mutator.keys().map(String::as_str).collect();
    let difference = record.difference.as_ref();
    let (assessment, settled) = (&record.assessment, overview.known.why_settled(finding));
    let status = match finding.mark() {
        Mark::Open if settled.is_some() => "known",
        Mark::Open if record.trophy.is_some() => "trophy",
        Mark::Open => "new",
        mark => mark.name(),
    };
    let releases = assessment.releases.iter().map(|it| format!("{} ({})", it.build, it.result));
    context! {
        status,
        is_settled => settled.is_some(),
        settled,
        trophy => record.trophy.as_deref(),
        ticket => overview.ticket_of(finding),
        needs => Vec::from_iter(assessment.needs.iter().map(ToString::to_string)).join(", "),
        assessed => assessment.is_tried_plain,
        warnings => assessment.warnings.iter().map(String::as_str).collect::<Value>(),
        last_good => assessment.last_good(),
        is_regression => assessment.regressed_after(&record.build).is_some(),
        releases => Vec::from_iter(releases).join(", "),
        id => finding.id.as_str(),
        title => if record.title.is_empty() { &finding.id } else { &record.title }.as_str(),
        verdict => record.verdict().to_string(),
        signature => record.signature.to_string(),
        summary => record.summary.as_str(),
        detail => (record.detail.trim() != record.summary).then_some(record.detail.trim_end()),
        backends => record.backends.join(", "),
        witnesses => record.witnesses.join(", "),
        build => record.build.as_str(),
        seed => record.seed.as_deref(),
        mutators => mutators.join(", "),
        hits => record.hits,
        reduced => record.reduced,
        traced => record.traced,
        on_invalid_code => record.on_invalid_code,
        folder => folder.to_string_lossy().into_owned(),
        files => files.collect::<Value>(),
        program => listing(&finding.smallest_file()),
        examples => finding.example_files().iter().map(|file| listing(file)).collect::<Value>(),
        line => difference.and_then(|difference| difference.line),
        events => difference.map(side_by_side),
    }
}

/// A highlighted program, or why there is none.
fn listing(file: &Path) -> Value {
    match read_entry(file) {
        Ok(entry) => {
            let lines = highlight::lines(entry.program.text()).into_iter().map(|tokens| {
                tokens.into_iter().map(|(class, text)| context! { class, text }).collect::<Value>()
            });
            context! { lines => lines.collect::<Value>() }
        }
        Err(error) => context! { error => format!("{error:#}") },
    }
}

fn side_by_side(difference: &Divergence) -> Value {
    let rows = (0..difference.expected.len().max(difference.actual.len())).map(|index| {
        let expected = difference.expected.get(index).map(String::as_str);
        let actual = difference.actual.get(index).map(String::as_str);
        context! { expected, actual, differs => expected != actual }
    });
    rows.collect()
}
