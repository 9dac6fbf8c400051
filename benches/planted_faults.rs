//! The share of faults, planted in the JVM backend's class files, that the oracle catches with
//! tracing and without.
//!
//!     cargo bench --all-features --bench planted_faults -- PATH... [--sample N]
//!
//! Each program gets one flipped branch and one changed constant, each in a copy of its own and at
//! a random site that runs. The JVM without optimisation is the witness.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use tce::internals::compiler::{Backends, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::mutate::Random;
use tce::internals::oracle::{
    Judgement, Plan, Subject, Tracing, Verdict, judge, trace_for_batches,
};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;
use tce::internals::toolchain::java;

/// The comment that tells the tampering which site of a program to change.
const DIRECTIVE: &str = "PLANTED_FAULT: ";
const SURVEY: &str = "-1";

#[derive(Parser)]
struct Arguments {
    paths: Vec<PathBuf>,
    #[arg(long, default_value_t = 100)]
    sample: usize,
    #[arg(long, hide = true)]
    bench: bool,
}

/// A letter for each site of a program, by the program's text.
type Sites = Arc<Mutex<BTreeMap<String, String>>>;

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut config = Config { run_timeout: 2, ..Config::load()? };
    config.set_backends("jvm,jvm-no-opt");
    let mut random = Random::seed_from_u64(1);
    let mut files = program_files(&arguments.paths)?;
    files.shuffle(&mut random);
    let read = |file: &PathBuf| Entry::from_bytes(&std::fs::read(file).ok()?).ok();
    let entries: Vec<Entry> = files.iter().filter_map(read).take(arguments.sample).collect();
    if entries.is_empty() {
        println!("planted_faults: name a directory of programs");
        return Ok(());
    }
    let backends = Backends::resolve(&config)?;
    let mut session = Session::new(&config)?;
    let sites = plant_in(&mut session, &backends)?;
    let judge_all = |session: &mut Session, entries: &[Entry], tracing| -> Result<Vec<Judgement>> {
        let subjects: Vec<Subject> = entries.iter().map(Subject::new).collect();
        judge(session, &subjects, Plan { backends: &backends.enabled, tracing, pristine: false })
    };

    let unharmed = judge_all(&mut session, &entries, Tracing::Both)?;
    let sound = entries
        .iter()
        .zip(unharmed)
        .filter(|(_, it)| it.verdict == Verdict::Ok && it.ran.len() == 2);
    let sound: Vec<&Program> = sound.map(|(entry, _)| &entry.program).collect();
    let faults = choose_faults(&mut session, &backends, &sound, &sites, &mut random)?;
    let (kinds, faulty): (Vec<char>, Vec<Entry>) = faults.into_iter().unzip();
    println!("{} programs, {} of them run and ok", entries.len(), sound.len());
    for (name, tracing) in [("without tracing", Tracing::Off), ("with tracing", Tracing::Both)] {
        let judged = judge_all(&mut session, &faulty, tracing)?;
        for (title, wanted) in [("branches", "b"), ("constants", "c"), ("all", "bc")] {
            let of_kind = || judged.iter().zip(&kinds).filter(|(_, kind)| wanted.contains(**kind));
            let caught = of_kind().filter(|(it, _)| it.verdict.is_finding()).count();
            let excused =
                of_kind().filter(|(it, _)| !it.verdict.is_finding() && !it.excused.is_empty());
            let total = of_kind().count();
            let share = 100.0 * caught as f64 / total.max(1) as f64;
            println!(
                "{name}, {title}: {caught} of {total} ({share:.0}%), {} excused",
                excused.count()
            );
        }
    }
    Ok(())
}

/// From now on each program with the directive has its JVM classes changed before it runs.
fn plant_in(session: &mut Session, backends: &Backends) -> Result<Sites> {
    let mut planter = Command::new(java()?)
        .arg("-cp")
        .arg(&backends.toolchain.class_path[0])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/planted_faults/Plant.java"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut answers = BufReader::new(planter.stdout.take().context("no pipe")?).lines();
    let sites = Sites::default();
    let found = sites.clone();
    session.tamper_with_code(move |code| {
        let text = code.program.text();
        let site = text.rsplit_once(DIRECTIVE).and_then(|(_, rest)| rest.lines().next());
        let Some(site) = site.filter(|_| code.backend.name == "jvm") else { return };
        let files: Vec<_> = code.files.iter().map(|file| file.display().to_string()).collect();
        let requests = planter.stdin.as_mut().expect("a pipe");
        writeln!(requests, "{site}\t{}", files.join("\t")).expect("the planter runs");
        let letters = answers.next().and_then(Result::ok).expect("the planter answers");
        found.lock().expect("one thread").insert(text.into(), letters);
    });
    Ok(sites)
}

/// A program is left out if tracing changes its sites, since a fault must be the same in both forms.
fn choose_faults(
    session: &mut Session,
    backends: &Backends,
    programs: &[&Program],
    sites: &Sites,
    random: &mut Random,
) -> Result<Vec<(char, Entry)>> {
    let jvm = backends.enabled.iter().find(|backend| backend.name == "jvm").context("no JVM")?;
    let with_fault =
        |program: &Program, site: &str| program.with_directive(&format!("{DIRECTIVE}{site}"));
    let plain: Vec<Program> =
        programs.iter().map(|it| with_fault(it, SURVEY)).collect::<Result<_, _>>()?;
    let trees = session.parse(&Vec::from_iter(&plain))?;
    let traced = trees.iter().map(|tree| trace_for_batches(tree.as_ref()?));
    let traced: Vec<Program> =
        traced.zip(&plain).map(|(it, plain)| it.map_or(plain.clone(), |it| it.program)).collect();
    let all: Vec<&Program> = plain.iter().chain(&traced).collect();
    let outcomes = session.compile(jvm, &all, Request::to(Stage::Run))?;
    let sites = sites.lock().expect("one thread");
    let mut faults = Vec::new();
    for (index, program) in programs.iter().enumerate() {
        let [Some(letters), same] = [&plain, &traced].map(|form| sites.get(form[index].text()))
        else {
            continue;
        };
        let Some(run) = outcomes[index].run.as_ref().filter(|_| same == Some(letters)) else {
            continue;
        };
        let numbers =
            run.output.lines().filter_map(|line| line.rsplit_once("site ")?.1.parse().ok());
        let reached: BTreeSet<usize> = numbers.collect();
        for kind in ['b', 'c'] {
            let of_kind = reached.iter().filter(|&&site| letters.chars().nth(site) == Some(kind));
            if let Some(site) = of_kind.collect::<Vec<_>>().choose(random) {
                faults.push((kind, Entry::untyped(with_fault(program, &site.to_string())?)));
            }
        }
    }
    ensure!(!faults.is_empty(), "no program has a site that runs");
    Ok(faults)
}
