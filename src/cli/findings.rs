//! `tce findings`.

use super::{CampaignDirectory, Status};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::Verdict;
use crate::triage::{Finding, KnownBugs, Listing, Presence, Sample, Store, UNCONFIRMED};
use anyhow::{Result, ensure};
use serde_json::json;
use std::io::Write;

/// List a campaign's findings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce findings
  tce findings --all                                       also samples of what was excused or did not repeat
  tce findings --out nightly --json
  tce findings --recheck --kotlin ../kotlin/dist/kotlinc   which of them has this build fixed?

Exit status: 0, or with --recheck 1 if a bug that is not listed as known is still there,
else 2 if a finding could not be read or judged")]
pub struct Arguments {
    #[command(flatten)]
    directory: CampaignDirectory,
    /// Print a line of JSON a finding
    #[arg(long)]
    json: bool,
    /// Judge each again on the compiler that --kotlin names, and say which are fixed
    #[arg(long)]
    recheck: bool,
    /// Also list the samples of differences that were excused and of symptoms that did not repeat
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let out = arguments.directory.or_configured(&config);
    ensure!(
        out.is_dir(),
        "there is no campaign in {}; name its directory with --out",
        out.display()
    );
    let (store, known) = (Store::of(&out), KnownBugs::new(&config)?);
    let Listing { mut findings, unreadable } = store.list()?;
    unreadable.iter().for_each(|folder| eprintln!("tce: {}", folder.problem));
    findings.sort_by_key(|finding| finding.record.on_invalid_code);
    let mut compiler = match arguments.recheck && !findings.is_empty() {
        true => Some((Session::new(&config)?, Backends::resolve(&config)?)),
        false => None,
    };
    let (mut fixed, mut unknown, mut status) = (0, unreadable.len(), Status::NothingFound);
    for finding in &findings {
        let ticket = known.ticket_of_finding(&finding.record);
        let presence =
            compiler.as_mut().map(|(session, backends)| finding.recheck(session, backends));
        let presence = presence.transpose()?;
        fixed += usize::from(presence == Some(Presence::Absent));
        unknown +=
            usize::from(ticket.is_none() && presence.as_ref().is_some_and(Presence::is_unknown));
        if ticket.is_none() && presence.as_ref().is_some_and(Presence::fails) {
            status = Status::Found;
        }
        print(finding, ticket, presence, arguments.json)?;
    }
    if arguments.all {
        Sample::read_all(&out)?
            .iter()
            .try_for_each(|sample| print_sample(sample, arguments.json))?;
    }
    match compiler {
        Some((_, backends)) => eprintln!(
            "tce: {fixed} of {} fixed in Kotlin {}",
            findings.len() + unreadable.len(),
            backends.toolchain.build
        ),
        None if findings.is_empty() && unreadable.is_empty() => {
            eprintln!("tce: no findings in {}", out.display())
        }
        None => {}
    }
    match store.pending().folders()?.len() {
        0 => {}
        count => eprintln!(
            "tce: programs that look like these and wait for the next campaign to group them: {count}"
        ),
    }
    let is_settled = !arguments.recheck || unknown == 0 || matches!(status, Status::Found);
    ensure!(is_settled, "it is unknown whether {unknown} of the findings are fixed");
    Ok(status)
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

fn print(
    finding: &Finding,
    ticket: Option<&str>,
    presence: Option<Presence>,
    as_json: bool,
) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let (record, file) = (&finding.record, finding.smallest_file().display().to_string());
    if as_json {
        let has_run = !record.signature.failure.shows_in_compiling();
        let mut listed = json!({
            "file": file,
            "verdict": if ticket.is_some() { Verdict::Known } else { record.verdict() },
            "ran": Vec::from_iter(record.backends.iter().chain(&record.witnesses).filter(|_| has_run)),
            "signature": record.signature.to_string(),
            "backend": record.backends.first(),
            "id": finding.id,
            "title": record.title,
            "hits": record.hits,
            "reduced": record.reduced,
            "in_frontend": record.in_frontend,
            "on_invalid_code": record.on_invalid_code,
        });
        ticket.inspect(|&ticket| listed["ticket"] = ticket.into());
        presence.inspect(|presence| listed["recheck"] = presence.name().into());
        return Ok(writeln!(out, "{listed}")?);
    }
    let notes = [
        Some(format!("{} hit{}", record.hits, if record.hits == 1 { "" } else { "s" })),
        (!record.reduced).then(|| "not fully reduced".into()),
        record.on_invalid_code.then(|| "on code that may be invalid".into()),
        ticket.map(|ticket| format!("known as {ticket}")),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    writeln!(out, "{} ({})\n    {file}\n    {}", record.title, notes.join(", "), record.signature)?;
    match presence {
        Some(Presence::Absent) => writeln!(out, "    fixed")?,
        Some(Presence::Present) => writeln!(out, "    still there")?,
        Some(other) => writeln!(out, "    {other}")?,
        None => {}
    }
    Ok(())
}
