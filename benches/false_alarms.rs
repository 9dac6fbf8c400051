//! How well the oracle tells bugs from sound programs.
//!
//!     cargo bench --all-features --bench false_alarms -- bugs DIR --releases 1.4.10,2.4.20
//!     cargo bench --all-features --bench false_alarms -- tests DIR [--sample N]
//!     cargo bench --all-features --bench false_alarms -- mutants DIR [--sample N]
//!     cargo bench --all-features --bench false_alarms -- oracles DIR [--sample N] [--out DIR]
//!
//! `TCE_KOTLIN` and `TCE_BACKENDS` apply. `mutants` takes the output of `tce generate`.
//! With `--log FILE` a run goes on where the last one stopped.

#[path = "false_alarms/oracles.rs"]
mod oracles;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tce::internals::compiler::{Backend, Backends, Compilation, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::mutate::Random;
use tce::internals::oracle::{
    Judgement, Plan, Subject, Tracing, Verdict, judge, trace_for_batches,
};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::{Edit, Platform, Platforms, Program};
use tce::internals::triage::confirm;

const FILL_RUNS: &str = "@@fill ";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Input {
    /// Programs that show bugs: prints the verdict of each on each release
    Bugs,
    /// Tests that pass: a finding on a portable one is a false alarm until it is explained
    Tests,
    /// Mutants: how many are compared, and how many of their fills run
    Mutants,
    /// Tests that pass: what `jvm-reflect`, `jvm-modules` and `js-export` find in them, by signature
    Oracles,
}

#[derive(Parser)]
struct Arguments {
    input: Option<Input>,
    paths: Vec<PathBuf>,
    /// Take a random sample of this many programs
    #[arg(long)]
    sample: Option<usize>,
    /// Add a line of JSON a program to this file, and skip the programs that it has
    #[arg(long)]
    log: Option<PathBuf>,
    /// With `oracles`, write the reproducers here
    #[arg(long)]
    out: Option<PathBuf>,
    /// Judge so many programs at a time
    #[arg(long, default_value = "200")]
    chunk: std::num::NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, value_delimiter = ',', default_value = "2.4.20")]
    releases: Vec<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let Some(input) = arguments.input else {
        println!("false_alarms: name bugs, tests, mutants or oracles, and a directory");
        return Ok(());
    };
    let mut files = program_files(&arguments.paths)?;
    if input == Input::Bugs {
        return bugs(&files, &arguments.releases);
    }
    files.shuffle(&mut Random::seed_from_u64(arguments.seed));
    let read = |file: PathBuf| Some((Entry::from_bytes(&std::fs::read(&file).ok()?).ok()?, file));
    let entries = files.into_iter().filter_map(read);
    if input == Input::Oracles {
        let sample = Vec::from_iter(entries.take(arguments.sample.unwrap_or(usize::MAX)));
        return oracles::measure(&sample, arguments.out.as_deref());
    }
    let portable = entries.filter(|(entry, _)| entry.program.platforms() == Platforms::ALL);
    let mut sample: Vec<_> = portable.take(arguments.sample.unwrap_or(usize::MAX)).collect();
    let mut records = arguments.log.as_deref().map(read_log).transpose()?.unwrap_or_default();
    sample.retain(|(_, file)| records.iter().all(|record| record.file != *file));
    // Programs share a compile only if their modules agree.
    sample.sort_by_key(|(entry, _)| entry.program.modules().len());
    let open = |path| File::options().create(true).append(true).open(path);
    let mut log = arguments.log.as_deref().map(open).transpose()?;
    let config = Config::load()?;
    let backends = Backends::resolve(&config)?;
    let mut session = Session::new(&config)?;
    for chunk in sample.chunks(arguments.chunk.get()) {
        for record in measure(&mut session, &backends, chunk, input)? {
            if let Some(log) = &mut log {
                writeln!(log, "{}", serde_json::to_string(&record)?)?;
            }
            records.push(record);
        }
        let seconds = session.cpu_time().as_secs();
        eprintln!("{} judged; {seconds} s of CPU in compilers and runners", records.len());
    }
    print(&records, input);
    Ok(())
}

fn read_log(path: &Path) -> Result<Vec<Record>> {
    let text = if path.exists() { std::fs::read_to_string(path)? } else { String::new() };
    let records: Result<_, _> = text.lines().map(serde_json::from_str).collect();
    records.with_context(|| format!("{} is not a log of this benchmark", path.display()))
}

fn bugs(files: &[PathBuf], releases: &[String]) -> Result<()> {
    for release in releases {
        let output = Command::new(env!("CARGO_BIN_EXE_tce"))
            .args(["check", "--json", "--kotlin", release])
            .args(files)
            .stderr(Stdio::inherit())
            .output()?;
        ensure!(output.status.code() != Some(2), "tce check failed on {release}");
        for line in String::from_utf8(output.stdout)?.lines() {
            let result: serde_json::Value = serde_json::from_str(line)?;
            let field = |name: &str| result[name].as_str().unwrap_or_default();
            println!("{release} {:<14} {} {}", field("verdict"), field("file"), field("signature"));
        }
    }
    Ok(())
}

/// What became of one program.
#[derive(Serialize, Deserialize)]
struct Record {
    file: PathBuf,
    verdict: Verdict,
    reason: String,
    compared: bool,
    excused: Vec<String>,
    /// Why the JVM compiler refuses its traced form.
    trace_error: Option<String>,
    fills: usize,
    fills_run: usize,
}

fn measure(
    session: &mut Session,
    backends: &Backends,
    chunk: &[(Entry, PathBuf)],
    input: Input,
) -> Result<Vec<Record>> {
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Both, pristine: false };
    let jvm = backends.enabled.iter().find(|it| it.platform == Platform::Jvm);
    let jvm = jvm.context("this benchmark needs a JVM backend")?;
    let subjects: Vec<Subject> = chunk.iter().map(|(entry, _)| Subject::new(entry)).collect();
    let judged = judge(session, &subjects, plan)?;
    let mut records = Vec::new();
    for ((subject, judgement), (_, file)) in subjects.iter().zip(&judged).zip(chunk) {
        let (verdict, reason) = confirmed(session, backends, subject, judgement)?;
        records.push(Record {
            file: file.clone(),
            verdict,
            reason,
            compared: judgement.compared,
            excused: judgement.excused.iter().map(|&rule| rule.into()).collect(),
            trace_error: None,
            fills: 0,
            fills_run: 0,
        });
    }
    let ran_on_jvm = (chunk.iter().zip(&mut records).zip(&judged))
        .filter(|(_, judgement)| judgement.ran.contains(&jvm.name))
        .map(|(((entry, _), record), _)| (entry, record))
        .collect();
    match input {
        Input::Mutants => count_fills(session, jvm, ran_on_jvm)?,
        _ => note_rejected_traces(session, jvm, ran_on_jvm)?,
    }
    Ok(records)
}

/// The verdict of `tce check`.
fn confirmed(
    session: &mut Session,
    backends: &Backends,
    subject: &Subject,
    judgement: &Judgement,
) -> Result<(Verdict, String)> {
    for symptom in &judgement.symptoms {
        if let Some(symptom) = confirm(session, backends, subject, symptom)? {
            return Ok((symptom.verdict(), symptom.to_string()));
        }
    }
    Ok(match judgement.symptoms.first() {
        Some(symptom) => (Verdict::Inconclusive, format!("did not repeat alone: {symptom}")),
        None => (judgement.verdict, judgement.reason.clone().unwrap_or_default()),
    })
}

fn traced(session: &mut Session, program: &Program) -> Option<Program> {
    let tree = session.parse(&[program]).ok()?.pop()??;
    Some(trace_for_batches(&tree)?.program)
}

fn note_rejected_traces(
    session: &mut Session,
    jvm: &Backend,
    entries: Vec<(&Entry, &mut Record)>,
) -> Result<()> {
    let (programs, records): (Vec<Program>, Vec<&mut Record>) = (entries.into_iter())
        .filter_map(|(entry, record)| Some((traced(session, &entry.program)?, record)))
        .unzip();
    let programs: Vec<&Program> = programs.iter().collect();
    let outcomes = session.compile(jvm, &programs, Request::to(Stage::Check))?;
    for (outcome, record) in outcomes.into_iter().zip(records) {
        if let Compilation::Rejected(mut errors) = outcome.compilation {
            record.trace_error = Some(errors.remove(0).message);
        }
    }
    Ok(())
}

/// Has each fill print its number as it starts. A mutant that this makes invalid is not counted.
fn count_fills(
    session: &mut Session,
    jvm: &Backend,
    entries: Vec<(&Entry, &mut Record)>,
) -> Result<()> {
    let announce = |(entry, record): (&Entry, _)| {
        let fills: Vec<_> = entry.lineage.steps.iter().filter(|step| step.is_fill()).collect();
        let edits = fills.iter().enumerate().flat_map(|(number, fill)| {
            let print = format!("kotlin.io.println(\"{FILL_RUNS}{number}.\")");
            // An added statement ends in its line end, and a template entry has its own braces.
            let text = entry.program.slice(fill.span).trim_end();
            let brace = usize::from(fill.place == "short-template-entry" && text.starts_with('{'));
            let (start, end) = (fill.span.start + brace, fill.span.start + text.len() - brace);
            [
                Edit::insert(start, format!("when {{ else -> {{ {print}; ")),
                Edit::insert(end, " } }"),
            ]
        });
        let announced = entry.program.edited(&edits.collect::<Vec<_>>())?;
        let traced = traced(session, &announced).filter(|_| !fills.is_empty())?;
        Some((traced, (fills.len(), record)))
    };
    let (programs, counts): (Vec<Program>, Vec<(usize, &mut Record)>) =
        entries.into_iter().filter_map(announce).unzip();
    let programs: Vec<&Program> = programs.iter().collect();
    let outcomes = session.compile(jvm, &programs, Request::to(Stage::Run))?;
    for (outcome, (fills, record)) in outcomes.iter().zip(counts) {
        let Some(run) = &outcome.run else { continue };
        record.fills = fills;
        record.fills_run =
            (0..fills).filter(|n| run.output.contains(&format!("{FILL_RUNS}{n}."))).count();
    }
    Ok(())
}

fn print(records: &[Record], input: Input) {
    let mut verdicts: BTreeMap<Verdict, usize> = BTreeMap::new();
    let mut excused: BTreeMap<&str, usize> = BTreeMap::new();
    for Record { file, verdict, reason, excused: rules, trace_error, .. } in records {
        if ![Verdict::Ok, Verdict::Rejected].contains(verdict) {
            println!("{verdict} {}\n    {reason}", file.display());
        }
        if let Some(error) = trace_error {
            println!("untraceable {}\n    {error}", file.display());
        }
        *verdicts.entry(*verdict).or_default() += 1;
        rules.iter().for_each(|rule| *excused.entry(rule).or_default() += 1);
    }
    let sum = |part: fn(&Record) -> usize| records.iter().map(part).sum::<usize>();
    let share = |name: &str, part: usize, whole: usize| {
        println!("{name}: {part} of {whole} ({:.2}%)", 100.0 * part as f64 / whole.max(1) as f64);
    };
    let valid = sum(|it| (it.verdict != Verdict::Rejected).into());
    println!("verdicts: {verdicts:?}\nexcused: {excused:?}");
    share("findings", sum(|it| it.verdict.is_finding().into()), valid);
    share("ok", sum(|it| (it.verdict == Verdict::Ok).into()), valid);
    share("compared", sum(|it| it.compared.into()), valid);
    match input {
        Input::Mutants => share("fills executed", sum(|it| it.fills_run), sum(|it| it.fills)),
        _ => share("rejected once traced", sum(|it| it.trace_error.is_some().into()), valid),
    }
}
