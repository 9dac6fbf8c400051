//! `tce findings`.

use super::{CampaignDirectory, Status};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::Verdict;
use crate::triage::{Finding, Mark, Overview, Presence, Sample, Store, UNCONFIRMED, read_entry};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;

const UNKNOWN: &str = "unknown";
const NOT_YET: &str = "not in this older compiler";

/// List a campaign's findings, the one that matters most first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce findings
  tce findings crash-3811582925                            all about one
  tce findings --all                                       also what is marked, was excused or did not repeat
  tce findings --out nightly --json
  tce findings --recheck --kotlin ../kotlin/dist/kotlinc   which of them has this build fixed?

Exit status: 0, or with --recheck 1 if a bug that is neither marked nor listed as known is still there,
else 2 if a finding could not be read or judged")]
pub struct Arguments {
    /// Only the finding with this id, or of this trophy
    id: Option<String>,
    #[command(flatten)]
    directory: CampaignDirectory,
    /// Print a line of JSON a finding
    #[arg(long)]
    json: bool,
    /// Judge each again on the compiler that --kotlin names, and say which are fixed
    #[arg(long)]
    recheck: bool,
    /// Also list marked findings, and samples of what was excused or did not repeat
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let out = arguments.directory.existing(&config)?;
    let overview = Overview::of(&out, &config)?;
    let is_shown = |it: &&Finding| arguments.all || *it.mark() == Mark::Open;
    let (findings, unreadable) = match &arguments.id {
        Some(id) => (vec![overview.find(id)?], &[][..]),
        None => (overview.findings.iter().filter(is_shown).collect(), &overview.unreadable[..]),
    };
    unreadable.iter().for_each(|folder| eprintln!("tce: {}", folder.problem));
    let mut compiler = match arguments.recheck && !findings.is_empty() {
        true => Some((Session::new(&config)?, Backends::resolve(&config)?)),
        false => None,
    };
    let (mut unknown, mut status) = (unreadable.len(), Status::NothingFound);
    let mut counts = BTreeMap::from([(UNKNOWN, unknown)]);
    for finding in &findings {
        let presence =
            compiler.as_mut().map(|(session, backends)| finding.recheck(session, backends));
        let presence = presence.transpose()?;
        let is_older = compiler.as_ref().is_some_and(|(_, it)| finding.is_newer_than(it));
        presence.iter().for_each(|it| *counts.entry(tally(it, is_older)).or_default() += 1);
        if let (Some(presence), None) = (&presence, overview.known.why_settled(finding)) {
            unknown += usize::from(presence.is_unknown());
            status = if presence.fails() { Status::Found } else { status };
        }
        let text = match arguments.json {
            true => as_json(&overview, finding, presence).to_string(),
            false => for_terminal(&as_text(
                &overview,
                finding,
                presence.map(|it| in_words(&it, is_older)),
                arguments.id.is_some(),
            )),
        };
        writeln!(std::io::stdout(), "{text}")?;
    }
    if arguments.id.is_none() {
        let samples = if arguments.all { Sample::read_all(&out)? } else { vec![] };
        samples.iter().try_for_each(|sample| print_sample(sample, arguments.json))?;
        match overview.findings.len() - findings.len() {
            0 if findings.is_empty() && unreadable.is_empty() => {
                eprintln!("tce: no findings in {}", out.display())
            }
            0 => {}
            count => eprintln!("tce: marked findings, which --all lists: {count}"),
        }
        if let count @ 1.. = Store::of(&out).pending().folders()?.len() {
            eprintln!(
                "tce: programs that wait for `tce triage` or the next campaign to group them: {count}"
            );
        }
        overview.unmatched()?.iter().for_each(|notice| eprintln!("tce: {notice}"));
    }
    if let Some((_, backends)) = compiler {
        let all = findings.len() + unreadable.len();
        let count = |word| counts.get(word).copied().unwrap_or(0);
        let words = ["present", "changed", "rejected", "untried", UNKNOWN].into_iter();
        let words = words.chain(counts.contains_key(NOT_YET).then_some(NOT_YET));
        let rest = Vec::from_iter(words.map(|word| format!("{} {word}", count(word)))).join(", ");
        eprintln!(
            "tce: {} of {all} fixed in Kotlin {}; {rest}",
            count("fixed"),
            backends.toolchain.build
        );
    }
    let is_settled = !arguments.recheck || unknown == 0 || matches!(status, Status::Found);
    ensure!(is_settled, "it is unknown whether {unknown} of the findings are fixed");
    Ok(status)
}

/// What a result counts as. `is_older` says that the finding was made in a later compiler.
fn tally(presence: &Presence, is_older: bool) -> &'static str {
    match presence {
        Presence::Absent if is_older => NOT_YET,
        Presence::Absent => "fixed",
        Presence::Untried(_) => "untried",
        other => other.name(),
    }
}

fn in_words(presence: &Presence, is_older: bool) -> String {
    match presence {
        Presence::Absent => tally(presence, is_older).into(),
        Presence::Present if !is_older => "still there".into(),
        other => other.to_string(),
    }
}

/// Programs and messages must not steer the terminal.
fn for_terminal(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), " ")
}

fn print_sample(sample: &Sample, as_json: bool) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let Sample { kind, reason, signature, summary, .. } = sample;
    let (file, rule) = (sample.file.display().to_string(), (kind != UNCONFIRMED).then_some(kind));
    if as_json {
        let listed = json!({
            "file": file,
            "verdict": "inconclusive",
            "status": if rule.is_some() { "excused" } else { UNCONFIRMED },
            "excused": Vec::from_iter(rule),
            "signature": signature,
            "backend": sample.backends.first(),
            "title": summary,
            "reason": reason,
        });
        return Ok(writeln!(out, "{listed}")?);
    }
    let status = rule.map_or("Unconfirmed".into(), |rule| format!("Excused by {rule}"));
    // Reasons may quote the program, which must not steer the terminal.
    let reason = reason.replace(char::is_control, " ");
    Ok(writeln!(out, "{status}: {summary}\n    {file}\n    {signature}\n    {reason}")?)
}

fn as_json(overview: &Overview, finding: &Finding, presence: Option<Presence>) -> Value {
    let (record, assessment) = (&finding.record, &finding.record.assessment);
    let has_run = !record.signature.failure.shows_in_compiling();
    let is_listed = overview.known.ticket_of_finding(record).is_some();
    let mut listed = json!({
        "file": finding.smallest_file().display().to_string(),
        "verdict": if is_listed { Verdict::Known } else { record.verdict() },
        "ran": Vec::from_iter(record.backends.iter().chain(&record.witnesses).filter(|_| has_run)),
        "signature": record.signature.to_string(),
        "backend": record.backends.first(),
        "id": finding.id,
        "title": record.title,
        "hits": record.hits,
        "reduced": record.reduced,
        "in_frontend": record.in_frontend,
        "on_invalid_code": record.on_invalid_code,
        "status": finding.mark().name(),
        "trophy": record.trophy,
        "needs": Vec::from_iter(assessment.needs.iter().map(ToString::to_string)),
        "assessed": assessment.is_tried_plain,
        "warnings": assessment.warnings,
        "last_good": assessment.last_good(),
        "triage_seconds": record.seconds.round(),
    });
    overview.ticket_of(finding).inspect(|&ticket| listed["ticket"] = ticket.into());
    if let Mark::Duplicate { of } = finding.mark() {
        listed["duplicate_of"] = of.as_str().into();
    }
    presence.inspect(|presence| listed["recheck"] = presence.name().into());
    listed
}

fn as_text(
    overview: &Overview,
    finding: &Finding,
    presence: Option<String>,
    is_alone: bool,
) -> String {
    let (record, file) = (&finding.record, finding.smallest_file());
    let notes = [
        Some(format!("{} hit{}", record.hits, if record.hits == 1 { "" } else { "s" })),
        (!record.reduced).then(|| "not fully reduced".into()),
        record.on_invalid_code.then(|| "on code that may be invalid".into()),
        overview.known.why_settled(finding),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    let mut lines = vec![format!("{} ({notes})", record.named_title())];
    let facts = [
        file.display().to_string(),
        record.signature.to_string(),
        record.assessment.in_words(&record.build),
    ];
    lines.extend(
        facts.into_iter().chain(presence).filter(|it| !it.is_empty()).map(|it| format!("    {it}")),
    );
    if is_alone {
        let program =
            read_entry(&file).map_or_else(|why| format!("{why:#}"), |it| it.program.text().into());
        lines.push(format!("\n{}\n\n{}", program.trim_end(), record.summary));
        lines.extend(record.assessment.warnings.iter().map(|it| format!("warning: {it}")));
        lines.push(format!(
            "\nThe report for the tracker: {}",
            finding.directory.join("report.md").display()
        ));
        lines.push(format!("Once it is filed: tce mark {} filed TICKET", finding.id));
        lines.push("To list it for every campaign, add this to tce.toml with a `ticket`:".into());
        let quoted = record.signatures().map(|it| toml::Value::from(it.to_string()));
        lines.extend(quoted.map(|it| format!("    [[known]]\n    signature = {it}")));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_compiler_has_fixed_nothing_and_a_missing_backend_counts_apart() {
        assert_eq!([false, true].map(|it| in_words(&Presence::Absent, it)), ["fixed", NOT_YET]);
        assert_eq!(tally(&Presence::Untried(String::new()), false), "untried");
        assert_eq!(tally(&Presence::Unknown(String::new()), false), UNKNOWN);
    }
}
