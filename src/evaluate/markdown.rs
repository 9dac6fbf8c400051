//! The results as Markdown.

use super::bugs::{Credited, Kind};
use super::plot;
use super::results::{Column, Results, Spread};
use super::rows::{FIXED, ROWS};
use super::seeds::Sifted;
use std::collections::BTreeMap;

const NO_FIGURE: &str = "–";

pub fn page(results: &Results) -> String {
    let mut sections = vec!["# Evaluation".into(), introduction(results)];
    for (feedback, heading) in [(true, "## With feedback"), (false, "## Without feedback")] {
        let columns: Vec<&Column> =
            results.columns.iter().filter(|c| c.feedback == feedback).collect();
        if !columns.is_empty() {
            sections.extend([heading.into(), table(results, &columns)]);
        }
    }
    sections.extend(["## Findings".into(), format!("![Distinct bugs over time]({})", plot::FILE)]);
    sections.push(findings(results));
    sections.join("\n\n") + "\n"
}

fn introduction(Results { setting, seeds, later_release, columns }: &Results) -> String {
    let Sifted { given, usable, failing, findings } = seeds;
    let trials = columns.first().map_or(0, |column| column.trials.len());
    let spread = if trials > 1 { " A cell has their mean and their range." } else { "" };
    let mut lines = vec![
        format!("- Kotlin {} on {}.", setting.kotlin, setting.backends.join(", ")),
        format!(
            "- Trials a strategy: {trials}, of {} CPU seconds each.{spread}",
            setting.cpu_seconds
        ),
        format!(
            "- Seeds: {usable} used of {given}. Left out for showing a bug: {failing}, \
             whose findings ({findings}) count for no strategy."
        ),
        "- The paper's figures are for 12 hours on Kotlin 1.4.10.".into(),
    ];
    lines.extend(later_release.as_ref().map(|build| format!("- The later release is {build}.")));
    lines.join("\n")
}

fn line(first: &str, cells: impl Iterator<Item = String>) -> String {
    format!("| {first} | {} |", Vec::from_iter(cells).join(" | "))
}

fn table(results: &Results, columns: &[&Column]) -> String {
    let each = || columns.iter();
    let mut lines = vec![
        line("", each().map(|column| format!("`{}`", column.strategy))),
        line("---", each().map(|_| "---:".into())),
    ];
    for row in ROWS.iter().filter(|row| row.key != FIXED || results.later_release.is_some()) {
        lines
            .push(line(row.title, each().map(|it| cell(it.figures.get(row.key), it.trials.len()))));
        if let Some((title, _)) = row.paper.filter(|_| each().any(|it| !it.paper.is_empty())) {
            let figure =
                |it: &&Column| it.paper.get(row.key).map_or(NO_FIGURE.into(), |f| format!("*{f}*"));
            lines.push(line(&format!("*{title}*"), each().map(figure)));
        }
    }
    lines.join("\n")
}

fn cell(spread: Option<&Spread>, all_trials: usize) -> String {
    let Some(&Spread { mean, least, most, trials }) = spread else { return NO_FIGURE.into() };
    let mut text = number(mean);
    if least != most {
        text += &format!(" ({}–{})", number(least), number(most));
    }
    if trials < all_trials {
        text += &format!(" in {trials} of {all_trials}");
    }
    text
}

fn number(value: f64) -> String {
    let decimals = match value {
        ..1.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    ((value * decimals).round() / decimals).to_string()
}

/// A line for each signature, with those on valid code first.
fn findings(results: &Results) -> String {
    let mut by_signature = BTreeMap::<_, (&Credited, Vec<String>)>::new();
    for trial in results.columns.iter().flat_map(|column| &column.trials) {
        for bug in &trial.bugs {
            let key = (bug.on_invalid_code, bug.kind, &bug.signature);
            let (_, finders) = by_signature.entry(key).or_insert((bug, vec![]));
            finders.push(format!("[{}]({})", trial.trial.name(), bug.file));
        }
    }
    if by_signature.is_empty() {
        return "No trial found a bug that the seeds do not show.".into();
    }
    let lines = by_signature.into_values().map(|(bug, finders)| {
        let kind = match bug.kind {
            Kind::Miscompilation => "miscompilation",
            Kind::BackendCrash => "backend crash",
            Kind::FrontendCrash => "frontend crash",
            Kind::Other => "hang or disagreement",
        };
        let code = if bug.on_invalid_code { "invalid" } else { "valid" };
        let signature = format!("`{}`", bug.signature.replace('|', "\\|").replace('`', "'"));
        let later = bug.on_later_release.as_deref().unwrap_or(NO_FIGURE);
        line(kind, [code.into(), signature, later.into(), finders.join(", ")].into_iter())
    });
    let head =
        "| Kind | Code | Signature | On the later release | Found in |\n|---|---|---|---|---|\n";
    head.to_owned() + &Vec::from_iter(lines).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_stand_with_their_spread_above_those_of_the_paper() {
        let page = page(&Results::sample());
        for expected in [
            "| Correct programs, % | 85.3 (80.5–90) | 95 |\n| *in the paper* | *63.4* | – |",
            "| Correct fills, % | – | – |",
            "| Backend crashes | 0.5 (0–1) | 0 |\n| *in the paper* | *3* | – |",
            "| Duplicates | 2 (0–4) | 0 |",
            "| Of those, fixed in the later release | 0.5 (0–1) | 0 |",
            "| CPU seconds to the first finding | 15 in 1 of 2 | – |",
            "| absent | [tce-1](reduced.kt) |\n| frontend crash | invalid |",
        ] {
            assert!(page.contains(expected), "{expected}\n{page}");
        }
    }
}
