//! The report that goes to the tracker.

use crate::oracle::{Symptom, Verdict};
use crate::triage::store::Record;
use crate::triage::symptom::{describe, telling_backends};

/// A tracker needs the top of a stack; `symptom.txt` has it all.
const DETAIL_LINES: usize = 40;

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

pub fn report(record: &Record, program: &str) -> String {
    let mut text = format!("# {}\n\n", plain(&record.title));
    if !record.reduced {
        text += "The program is not fully reduced yet.\n\n";
    }
    if record.on_invalid_code {
        text += "Every backend crashes on this program or rejects it, so it may be invalid. Even then the compiler should report an error.\n\n";
    }
    if record.traced {
        text +=
            "The bug shows only with the tracing statements that `box.kt` and the scripts add.\n\n";
    }
    text += &fenced("kotlin", program);
    let fails_on = plain(&record.backends.join(", "));
    text += &format!("\n## Actual\n\nWith Kotlin {} on {fails_on}:\n\n", plain(&record.build));
    let detail: Vec<&str> = record.detail.lines().take(DETAIL_LINES).collect();
    text += &fenced("text", &detail.join("\n"));
    text += "\n## Expected\n\n";
    text += match record.verdict() {
        Verdict::Crash if record.on_invalid_code => "The compiler does not crash.",
        Verdict::Crash | Verdict::Disagreement | Verdict::FalseError => "The program compiles.",
        Verdict::Hang => "The compiler and the program finish in an ordinary time.",
        _ => "`box()` in `box.kt` returns `OK`.",
    };
    if !record.witnesses.is_empty() {
        text += &format!(" That is so on {}.", plain(&record.witnesses.join(", ")));
    }
    text += "\n\n## To reproduce\n\nRun `reproduce.sh`, which needs only the stock compiler. `box.kt` is the program as a box test.\n";
    text += "\n## Once it is filed\n\nAdd this to `tce.toml`, with the ticket:\n\n";
    let quoted = record.signatures().map(|signature| toml::Value::from(signature.to_string()));
    let entries =
        Vec::from_iter(quoted.map(|it| format!("[[known]]\nsignature = {it}\nticket = \"KT-\"\n")));
    text + &fenced("toml", &entries.join("\n"))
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
    fn program_text_and_messages_stay_text() {
        let record = Record {
            title: "<img src=x> [a](b)\n# c".into(),
            detail: "```\n<b>".into(),
            ..Record::default()
        };
        let report = report(&record, "val s = \"\"\"\n````\n<script>\"\"\"");
        assert!(report.starts_with("# \\<img src=x\\> \\[a\\](b) \\# c\n"), "{report}");
        assert!(
            report.contains("`````kotlin\nval s = \"\"\"\n````\n<script>\"\"\"\n`````\n"),
            "{report}"
        );
        assert!(report.contains("````text\n```\n<b>\n````\n"), "{report}");
    }
}
