//! How well the oracle tells bugs from sound programs.
//!
//!     cargo bench --all-features --bench false_alarms -- bugs DIR --releases 1.4.10,2.4.20
//!     cargo bench --all-features --bench false_alarms -- tests DIR [--sample N]
//!     cargo bench --all-features --bench false_alarms -- mutants DIR [--sample N]
//!
//! `TCE_KOTLIN` and `TCE_BACKENDS` apply. `mutants` takes the output of `tce generate`.

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tce::internals::compiler::{Backend, Backends, Compilation, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::mutate::Random;
use tce::internals::oracle::{Judgement, Plan, Subject, Tracing, Verdict, judge, trace};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::{Edit, Platform, Platforms, Program};
use tce::internals::triage::confirm;

const CHUNK: usize = 96;
const FILL_RUNS: &str = "@@fill ";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Input {
    /// Programs that show bugs: prints the verdict of each on each release
    Bugs,
    /// Tests that pass: a finding on a portable one is a false alarm until it is explained
    Tests,
    /// Mutants: how many are compared, and how many of their fills run
    Mutants,
}

#[derive(Parser)]
struct Arguments {
    input: Option<Input>,
    paths: Vec<PathBuf>,
    /// Take a random sample of this many programs
    #[arg(long)]
    sample: Option<usize>,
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
        println!("false_alarms: name bugs, tests or mutants, and a directory");
        return Ok(());
    };
    let mut files = program_files(&arguments.paths)?;
    if input == Input::Bugs {
        return bugs(&files, &arguments.releases);
    }
    files.shuffle(&mut Random::seed_from_u64(arguments.seed));
    let read = |file: PathBuf| Some((Entry::from_bytes(&std::fs::read(&file).ok()?).ok()?, file));
    let entries = files.into_iter().filter_map(read);
    let portable = entries.filter(|(entry, _)| entry.program.platforms() == Platforms::ALL);
    let sample: Vec<_> = portable.take(arguments.sample.unwrap_or(usize::MAX)).collect();
    measure(&sample, input)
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

#[derive(Default)]
struct Tally {
    verdicts: BTreeMap<Verdict, usize>,
    excused: BTreeMap<&'static str, usize>,
    compared: usize,
    fills: usize,
    fills_run: usize,
    traces_rejected: usize,
}

fn measure(sample: &[(Entry, PathBuf)], input: Input) -> Result<()> {
    let config = Config::load()?;
    let backends = Backends::resolve(&config)?;
    let mut session = Session::new(&config)?;
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Both, pristine: false };
    let jvm = backends.enabled.iter().find(|it| it.platform == Platform::Jvm);
    let jvm = jvm.context("this benchmark needs a JVM backend")?;
    let mut tally = Tally::default();
    for chunk in sample.chunks(CHUNK) {
        let subjects: Vec<Subject> = chunk.iter().map(|(entry, _)| Subject::new(entry)).collect();
        let judged = judge(&mut session, &subjects, plan)?;
        let mut ran_on_jvm = Vec::new();
        for ((subject, judgement), (_, file)) in subjects.iter().zip(judged).zip(chunk) {
            let (verdict, reason) = confirmed(&mut session, &backends, subject, &judgement)?;
            if verdict != Verdict::Ok && verdict != Verdict::Rejected {
                println!("{verdict} {}\n    {reason}", file.display());
            }
            *tally.verdicts.entry(verdict).or_default() += 1;
            tally.compared += usize::from(judgement.compared);
            judgement.excused.iter().for_each(|rule| *tally.excused.entry(rule).or_default() += 1);
            if judgement.ran.contains(&jvm.name) {
                ran_on_jvm.push((subject.entry, file));
            }
        }
        match input {
            Input::Mutants => count_fills(&mut session, jvm, &ran_on_jvm, &mut tally)?,
            _ => count_rejected_traces(&mut session, jvm, &ran_on_jvm, &mut tally)?,
        }
        tally.print(input);
    }
    println!("{:.0} s of CPU in compilers and runners", session.cpu_time().as_secs_f64());
    Ok(())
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

fn count_rejected_traces(
    session: &mut Session,
    jvm: &Backend,
    entries: &[(&Entry, &PathBuf)],
    tally: &mut Tally,
) -> Result<()> {
    let traced =
        entries.iter().filter_map(|(entry, file)| Some((trace(&entry.program)?.program, file)));
    let (programs, files): (Vec<Program>, Vec<&&PathBuf>) = traced.unzip();
    let programs: Vec<&Program> = programs.iter().collect();
    for (outcome, file) in
        session.compile(jvm, &programs, Request::to(Stage::Check))?.iter().zip(files)
    {
        if let Compilation::Rejected(errors) = &outcome.compilation {
            println!("untraceable {}\n    {}", file.display(), errors[0].message);
            tally.traces_rejected += 1;
        }
    }
    Ok(())
}

/// Has each fill print its number as it starts. A mutant that this makes invalid is not counted.
fn count_fills(
    session: &mut Session,
    jvm: &Backend,
    entries: &[(&Entry, &PathBuf)],
    tally: &mut Tally,
) -> Result<()> {
    let announce = |entry: &Entry| {
        let fills: Vec<_> = entry.lineage.steps.iter().filter(|step| step.is_fill()).collect();
        let edits = fills.iter().enumerate().flat_map(|(number, fill)| {
            let print = format!("kotlin.io.println(\"{FILL_RUNS}{number}.\")");
            let open = Edit::insert(fill.span.start, format!("when {{ else -> {{ {print}; "));
            [open, Edit::insert(fill.span.end, " } }")]
        });
        let announced = entry.program.edited(&edits.collect::<Vec<_>>())?;
        Some((trace(&announced)?.program, fills.len()))
    };
    let (programs, counts): (Vec<Program>, Vec<usize>) =
        entries.iter().filter_map(|(entry, _)| announce(entry)).unzip();
    let programs: Vec<&Program> = programs.iter().collect();
    for (outcome, fills) in
        session.compile(jvm, &programs, Request::to(Stage::Run))?.iter().zip(counts)
    {
        let Some(run) = &outcome.run else { continue };
        tally.fills += fills;
        tally.fills_run +=
            (0..fills).filter(|n| run.output.contains(&format!("{FILL_RUNS}{n}."))).count();
    }
    Ok(())
}

impl Tally {
    fn print(&self, input: Input) {
        let count = |is_counted: fn(Verdict) -> bool| -> usize {
            self.verdicts.iter().filter(|(verdict, _)| is_counted(**verdict)).map(|(_, n)| n).sum()
        };
        let share = |part: usize, whole: usize| {
            format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
        };
        let valid = count(|verdict| verdict != Verdict::Rejected);
        println!("So far: {:?}\n  excused: {:?}", self.verdicts, self.excused);
        println!("  findings: {}", share(count(Verdict::is_finding), valid));
        println!("  ok: {}", share(count(|verdict| verdict == Verdict::Ok), valid));
        println!("  compared: {}", share(self.compared, valid));
        match input {
            Input::Mutants => println!("  fills executed: {}", share(self.fills_run, self.fills)),
            _ => println!("  rejected once traced: {}", share(self.traces_rejected, valid)),
        }
    }
}
