//! The report that goes to the tracker.

use super::excerpt::excerpt;
use crate::oracle::Symptom;
use crate::triage::store::{Record, age};
use crate::triage::symptom::{Failure, describe, telling_backends};

/// Backend, symptom and, once the program is reduced, construct.
pub fn title(symptom: &Symptom, constructs: &[&str]) -> String {
    let display = |name: String| match name.as_str() {
        "native" => "Native".into(),
        "jvm" => "JVM".into(),
        "js" => "JS".into(),
        "wasm" => "Wasm".into(),
        _ => name,
    };
    let backends: Vec<String> =
        telling_backends(&symptom.backends).into_iter().map(display).collect();
    let with = match constructs {
        [] => String::new(),
        [only] => format!(" with {only}"),
        [first, second] => format!(" with {first} and {second}"),
        [first, second, third, ..] => format!(" with {first}, {second} and {third}"),
    };
    format!("{}: {}{with}", backends.join(", "), describe::headline(symptom))
}

/// It stands alone: it names no other file, and tells the user of `tce` nothing.
pub fn report(record: &Record, program: &str, script: Option<&str>) -> String {
    let is_ours =
        |line: &&str| line.starts_with("// TCE_") || line.starts_with("// TARGET_BACKEND");
    // A difference or an error is reported by its line, and so is a failed check that was traced.
    let keeps_lines = record.difference.as_ref().is_some_and(|it| it.line.is_some())
        || record.detail.contains(" at line ");
    let lines = program.lines().filter(|line| keeps_lines || !is_ours(line));
    let mut text = format!("# {}\n\n", plain(&record.title));
    text += &fenced("kotlin", &Vec::from_iter(lines).join("\n"));
    if record.traced {
        text += "\nThe bug shows only with the tracing statements that the script below adds.\n";
    }
    text += &format!("\n## Expected\n\n{}", expected(record));
    if !record.witnesses.is_empty() {
        text +=
            &format!(" That is so on {}.", plain(&telling_backends(&record.witnesses).join(", ")));
    }
    text += &format!("\n\n## Actual\n\n{}", fenced("text", &actual(record)));
    if let Some(otherwise) = &record.assessment.by_default {
        text += "\nWithout the compiler's verification flags and assertions, it fails later:\n\n";
        text += &fenced("text", otherwise);
    }
    text += "\n## Environment\n\n";
    for (name, value) in environment(record).iter().filter(|(_, value)| !value.is_empty()) {
        text += &format!("- {name}: {}\n", plain(value));
    }
    match script {
        Some(script) => format!("{text}\n## Steps to reproduce\n\n{}", fenced("sh", script)),
        None => text,
    }
}

fn expected(record: &Record) -> &'static str {
    match &record.signature.failure {
        _ if record.on_invalid_code => {
            "The compiler accepts the program or reports an error in it, and does not crash."
        }
        Failure::CompilerHang => "The compiler finishes in an ordinary time.",
        failure if failure.shows_in_compiling() => "The program compiles.",
        Failure::ProgramHang => "`box()` returns.",
        Failure::BadOutput { .. } => "The compiled code loads and runs.",
        _ if record.difference.is_some() => "`box()` behaves as in the first trace below.",
        _ => "`box()` returns `OK`.",
    }
}

/// A platform's message about ill-formed code may not name the class of its exception.
fn actual(record: &Record) -> String {
    match &record.signature.failure {
        Failure::BadOutput { class }
            if !record.detail.contains(class) && record.summary.contains(class) =>
        {
            excerpt(&format!("{class}: {}", record.detail))
        }
        _ => excerpt(&record.detail),
    }
}

fn environment(record: &Record) -> [(&'static str, String); 9] {
    let assessment = &record.assessment;
    let builds = |result: &str| {
        let tried =
            assessment.releases.iter().filter(|it| it.result == result).map(|it| &*it.build);
        let mut builds =
            Vec::from_iter(tried.chain((result == "present").then_some(&*record.build)));
        builds.sort_by_key(|build| age(build));
        builds.join(", ")
    };
    let needs = match &assessment.needs[..] {
        [] if assessment.is_tried_plain => "nothing but a default compile".into(),
        needs => Vec::from_iter(needs.iter().map(ToString::to_string)).join(", "),
    };
    [
        ("Compiler", format!("Kotlin {}", record.build)),
        ("Backends", telling_backends(&record.backends).join(", ")),
        ("Runs on", assessment.runtimes.join(", ")),
        ("Needs", needs),
        ("Releases affected", builds("present")),
        ("Releases that do not show it", builds("absent")),
        ("Releases that fail in another way", builds("changed")),
        ("Releases that reject the program", builds("rejected")),
        (
            "A regression since",
            assessment.regressed_after(&record.build).unwrap_or_default().into(),
        ),
    ]
}

/// No run of backticks in `text` can end the block.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn plain(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' | '$' => {
            format!("\\{character}")
        }
        _ if character.is_control() => " ".into(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_left_out_where_the_symptom_counts_lines() {
        let shows_directive = |detail: &str| {
            let record = Record { detail: detail.into(), ..Record::default() };
            report(&record, "// TCE_MUST_COMPILE\nval a = b", None).contains("TCE_")
        };
        assert!(shows_directive("UNRESOLVED_REFERENCE at line 2: b"));
        assert!(!shows_directive("IllegalStateException"));
    }

    #[test]
    fn program_text_and_messages_stay_text() {
        let record = Record {
            title: "<img src=x> [a](b)\n# c".into(),
            detail: "```\n<b>".into(),
            ..Record::default()
        };
        let report = report(&record, "val s = \"\"\"\n````\n<script>\"\"\"", None);
        assert!(report.starts_with("# \\<img src=x\\> \\[a\\](b) \\# c\n"), "{report}");
        assert!(
            report.contains("`````kotlin\nval s = \"\"\"\n````\n<script>\"\"\"\n`````\n"),
            "{report}"
        );
        assert!(report.contains("````text\n```\n<b>\n````\n"), "{report}");
    }
}
