//! `tce check`.

use super::Status;
use crate::compiler::typing::read_entry;
use crate::compiler::{Backend, Backends, Session};
use crate::config::{Config, Treatment};
use crate::files::program_files;
use crate::oracle::{Judgement, Plan, Subject, Symptom, Tracing, Verdict, judge};
use crate::triage::outline::has_box;
use crate::triage::{Features, KnownBugs, confirm, signature};
use anyhow::{Result, bail, ensure};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Programs are judged, and their results printed, in about so many chunks of these sizes. Small
/// ones show progress, and large ones spread the fixed cost of a link.
const CHUNKS: usize = 8;
const SMALLEST_CHUNK: usize = 40;
const LARGEST_CHUNK: usize = 250;
/// A further worker pays for warming up its compilers only with this many programs to judge.
const PROGRAMS_A_WORKER: usize = 100;
/// Each worker holds about two gigabytes.
const MAX_DEFAULT_WORKERS: usize = 4;

/// Run all oracles on the given programs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce check Bug.kt                          every backend and variant
  tce check --backends jvm,js tests/        each program under a directory
  tce check --kotlin 1.4.10 --json Bug.kt   a line of JSON a program

Verdicts: ok, rejected, inconclusive, known;
and the findings crash, hang, miscompilation, disagreement, false-error.
Exit status: 0 no finding, 1 a finding, 2 no finding but an unreadable file, or bad usage or set-up")]
pub struct Arguments {
    /// Kotlin files or corpus entries, or directories of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a line of JSON a program
    #[arg(long)]
    json: bool,
}

/// One program's result, and its line of JSON.
#[derive(Serialize)]
struct Checked {
    file: String,
    verdict: Verdict,
    ran: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
    /// With the program's constructs, as a finding's signature has those of its reduced program.
    #[serde(skip_serializing_if = "Option::is_none")]
    full_signature: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backend: Option<String>,
    /// Why it has this verdict, for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    excused: Vec<&'static str>,
    #[serde(skip)]
    is_unreadable: bool,
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let files = program_files(&arguments.paths)?;
    ensure!(!files.is_empty(), "there is no .kt file or corpus entry under the given paths");
    let known = KnownBugs::new(&config)?;
    let backends = Backends::resolve(&config)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    let mut summary = Summary::default();
    let checker = Checker { config: &config, backends: &backends, known: &known };
    checker.check_in_order(&files, |checked| {
        summary.add(&checked);
        print(&checked, arguments.json)
    })?;
    summary.print();
    match summary.unreadable {
        _ if summary.verdicts.keys().any(|verdict| verdict.is_finding()) => Ok(Status::Found),
        0 => Ok(Status::NothingFound),
        count => bail!("{count} of {} files could not be read as programs", files.len()),
    }
}

struct Checker<'a> {
    config: &'a Config,
    backends: &'a Backends,
    known: &'a KnownBugs,
}

impl Checker<'_> {
    /// Shares the chunks out among workers, and hands the results over in the order of `files`.
    fn check_in_order(
        &self,
        files: &[PathBuf],
        mut take: impl FnMut(Checked) -> Result<()>,
    ) -> Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let most = self.config.jobs.unwrap_or(cores.min(MAX_DEFAULT_WORKERS));
        let workers = most.min(files.len() / PROGRAMS_A_WORKER).max(1);
        let size = files.len().div_ceil(CHUNKS).clamp(SMALLEST_CHUNK, LARGEST_CHUNK);
        let chunks: Vec<&[PathBuf]> = files.chunks(size).collect();
        let next = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..workers {
                let (sender, chunks, next) = (sender.clone(), &chunks, &next);
                let mut session = Session::new(self.config)?;
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(chunk) = chunks.get(index) else { return };
                        let result = self.check(&mut session, chunk).map(|all| (index, all));
                        let has_failed = result.is_err();
                        if sender.send(result).is_err() || has_failed {
                            return;
                        }
                    }
                });
            }
            drop(sender);
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            for result in receiver {
                let (index, results) = result?;
                waiting.insert(index, results);
                while let Some(results) = waiting.remove(&due) {
                    results.into_iter().try_for_each(&mut take)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }

    fn check(&self, session: &mut Session, files: &[PathBuf]) -> Result<Vec<Checked>> {
        let entries: Vec<_> = files
            .iter()
            .map(|file| read_entry(file).and_then(|it| Ok(session.equip(it)?)))
            .collect();
        let subjects: Vec<Subject> = entries.iter().flatten().map(Subject::new).collect();
        let mut judged = subjects.iter().zip(self.judge(session, &subjects)?);
        let mut results = Vec::new();
        for (file, entry) in files.iter().zip(&entries) {
            let blank = Checked {
                file: file.display().to_string(),
                verdict: Verdict::Rejected,
                ran: vec![],
                signature: None,
                full_signature: None,
                backend: None,
                reason: entry.as_ref().err().map(|error| error.to_string()),
                excused: vec![],
                is_unreadable: entry.is_err(),
            };
            results.push(match entry.is_ok().then(|| judged.next()).flatten() {
                Some((subject, judgement)) => self.confirmed(session, subject, judgement, blank)?,
                None => blank,
            });
        }
        Ok(results)
    }

    /// kotlin-reflect has a bug for every fourth sound program, which would drown the verdicts on what
    /// programs do. So unless it is asked for by name, it walks only those that have nothing to run.
    fn judge(&self, session: &mut Session, subjects: &[Subject]) -> Result<Vec<Judgement>> {
        let all = &self.backends.enabled;
        let is_named = |it: &Backend| {
            !self.config.backends.is_empty() || self.config.backend.contains_key(&it.name)
        };
        let mut for_runs = all.clone();
        for_runs.retain(|backend| backend.treatment != Treatment::Reflect || is_named(backend));
        let mut judged = BTreeMap::new();
        let (mut run, mut walked) = (Vec::new(), Vec::new());
        for (index, subject) in subjects.iter().enumerate() {
            let is_run = for_runs.len() == all.len()
                || session.parse(&[&subject.entry.program])?.iter().flatten().any(has_box);
            if is_run { &mut run } else { &mut walked }.push((index, subject.clone()));
        }
        for (backends, group) in [(&for_runs, run), (all, walked)] {
            let (indices, group): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            let plan = Plan { backends, tracing: Tracing::Both, pristine: false };
            judged.extend(indices.into_iter().zip(judge(session, &group, plan)?));
        }
        Ok(judged.into_values().collect())
    }

    /// The first symptom that is not a listed bug and repeats alone on the stock compiler decides.
    fn confirmed(
        &self,
        session: &mut Session,
        subject: &Subject,
        judgement: Judgement,
        blank: Checked,
    ) -> Result<Checked> {
        let Judgement { verdict, reason, ran, excused, symptoms, .. } = judgement;
        let mut checked = Checked { verdict, reason, ran, excused, ..blank };
        let Some(first) = symptoms.first() else { return Ok(checked) };
        checked.verdict = Verdict::Inconclusive;
        checked.reason = Some(format!("this did not repeat alone: {first}"));
        let features = Features::of(session, &subject.entry.program)?;
        let ticket = |symptom: &Symptom| self.known.ticket_of_program(symptom, &features);
        for symptom in symptoms {
            let seen = match ticket(&symptom) {
                Some(_) => Some(symptom),
                None => confirm(session, self.backends, subject, &symptom)?,
            };
            let Some(symptom) = seen else { continue };
            let signature = signature(&symptom);
            checked.signature = Some(signature.to_string());
            checked.full_signature = Some(signature.of_reduced(&features.constructs).to_string());
            checked.backend = symptom.backends.first().cloned();
            (checked.verdict, checked.reason) = match ticket(&symptom) {
                Some(ticket) => (Verdict::Known, Some(format!("{ticket}: {symptom}"))),
                None => (symptom.verdict(), Some(symptom.to_string())),
            };
            if checked.verdict.is_finding() {
                break;
            }
        }
        Ok(checked)
    }
}

fn print(checked: &Checked, as_json: bool) -> Result<()> {
    let mut out = std::io::stdout().lock();
    if checked.is_unreadable && as_json {
        eprintln!("tce: {}: {}", checked.file, checked.reason.as_deref().unwrap_or_default());
    }
    if as_json {
        return Ok(writeln!(out, "{}", serde_json::to_string(checked)?)?);
    }
    writeln!(out, "{:<14} {}", checked.verdict, checked.file)?;
    let signature = checked.full_signature.as_ref().map(|it| format!("Signature: {it}"));
    for line in checked.reason.iter().chain(&signature) {
        // Messages quote the program, which must not steer the terminal.
        writeln!(out, "    {}", line.replace(char::is_control, " "))?;
    }
    Ok(())
}

#[derive(Default)]
struct Summary {
    verdicts: BTreeMap<Verdict, usize>,
    excused: BTreeMap<&'static str, usize>,
    unreadable: usize,
}

impl Summary {
    fn add(&mut self, checked: &Checked) {
        *self.verdicts.entry(checked.verdict).or_default() += 1;
        checked.excused.iter().for_each(|rule| *self.excused.entry(rule).or_default() += 1);
        self.unreadable += usize::from(checked.is_unreadable);
    }

    fn print(&self) {
        if !self.excused.is_empty() {
            eprintln!("Permitted differences: {}", counts(&self.excused));
        }
        eprintln!("Verdicts: {}", counts(&self.verdicts));
    }
}

fn counts(counted: &BTreeMap<impl std::fmt::Display, usize>) -> String {
    let each: Vec<String> = counted.iter().map(|(name, count)| format!("{count} {name}")).collect();
    each.join(", ")
}
