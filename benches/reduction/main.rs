//! Measures reduction and grouping, by sending programs with bugs through a campaign's triage.
//!
//!     cargo bench --all-features --bench reduction -- [--bury-in DIR [--copies N]] [--out DIR] PATH...
//!
//! `TCE_KOTLIN` and `TCE_BACKENDS` choose the compiler. Each file is taken for a different bug.

mod disguise;

use anyhow::{Context, Result};
use clap::Parser;
use rand::SeedableRng;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tce::internals::compiler::{Backend, Backends, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::mutate::Random;
use tce::internals::oracle::{Judgement, Plan, Subject, Symptom, Tracing, Verdict, judge};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;
use tce::internals::triage::{Effort, Store, Triage, read_entry, signature};

/// So many of the unrelated programs are tried.
const NOISE: usize = 16;

#[derive(Parser)]
struct Arguments {
    /// Programs with bugs, or directories of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Self-checking programs to bury each bug in
    #[arg(long)]
    bury_in: Option<PathBuf>,
    /// How many differently buried copies of each bug to group
    #[arg(long, default_value_t = 1)]
    copies: usize,
    /// Keep the findings here
    #[arg(long)]
    out: Option<PathBuf>,
    #[arg(long, hide = true)]
    bench: bool,
}

/// One reduction's result.
struct Sample {
    program: Program,
    cpu: Duration,
    has_no_more_tokens: bool,
    has_no_more_lines: bool,
    keeps_signature: bool,
}

struct Bench {
    session: Session,
    backends: Backends,
    triage: Triage,
    store: Store,
    samples: Vec<Sample>,
    /// The ids of the findings that each bug's copies went to.
    groups: BTreeMap<String, (Verdict, BTreeSet<String>)>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let config = Config::load()?;
    let config = Config { trophies: false, releases: vec![config.kotlin.clone()], ..config };
    let scratch = tempfile::tempdir()?;
    let out = arguments.out.as_deref().unwrap_or(scratch.path());
    let backends = Backends::resolve(&config)?;
    let triage = Triage::open(out, &config, &backends)?;
    triage.set_effort(Effort::Exhaustive);
    let mut session = Session::new(&config)?;
    let trivial = Program::parse("fun box() = \"OK\"")?;
    session.compile(&backends.enabled[0], &[&trivial], Request::to(Stage::Compile))?;
    let (cold, cold_backend) = (session.cpu_time(), backends.enabled[0].name.clone());
    let mut bench = Bench {
        session,
        backends,
        triage,
        store: Store::of(out),
        samples: vec![],
        groups: BTreeMap::new(),
    };
    let noise = arguments.bury_in.as_deref().map(|directory| bench.noise(directory)).transpose()?;
    let files = program_files(&arguments.paths)?;
    let bugs: Vec<Entry> = files.iter().map(|file| read_entry(file)).collect::<Result<_>>()?;
    let judged = bench.judge(&bugs, &bench.backends.enabled.clone(), Tracing::Off)?;
    for ((file, bug), judgement) in files.iter().zip(&bugs).zip(judged) {
        let name = name_of(file);
        let Some(symptom) = judgement.symptoms.first() else {
            println!("{name}: no finding ({})", judgement.verdict);
            continue;
        };
        let mut random = Random::from_seed(*bug.program.hash().as_bytes());
        let copies: Vec<Entry> = match &noise {
            Some(noise) => (0..arguments.copies)
                .map(|_| Entry::untyped(disguise::bury(&bug.program, noise, &mut random)))
                .collect(),
            None => vec![bug.clone()],
        };
        let judged = if noise.is_some() {
            bench.judge_copies(&copies, &judgement.symptoms)?
        } else {
            vec![judgement.clone()]
        };
        for (copy, judged) in copies.iter().zip(judged) {
            bench.measure(&name, &bug.program, symptom, copy, &judged)?;
        }
    }
    bench.summarise(cold, &cold_backend);
    Ok(())
}

impl Bench {
    fn judge(
        &mut self,
        entries: &[Entry],
        backends: &[Backend],
        tracing: Tracing,
    ) -> Result<Vec<Judgement>> {
        let subjects: Vec<Subject> = entries.iter().map(Subject::new).collect();
        judge(&mut self.session, &subjects, Plan { backends, tracing, pristine: false })
    }

    /// On the backends that fail the bug itself and, unless they crash, on those that get it right.
    fn judge_copies(&mut self, copies: &[Entry], symptoms: &[Symptom]) -> Result<Vec<Judgement>> {
        let mut backends = self.backends.enabled.clone();
        if symptoms.iter().all(|symptom| symptom.verdict() == Verdict::Crash) {
            let is_named = |name: &String| symptoms.iter().any(|it| it.backends.contains(name));
            backends.retain(|backend| is_named(&backend.name));
        }
        self.judge(copies, &backends, Tracing::Off)
    }

    /// The programs that are right on every backend.
    fn noise(&mut self, directory: &Path) -> Result<Vec<Program>> {
        let files = program_files(&[directory.to_owned()])?;
        let programs = files
            .iter()
            .step_by(files.len().div_ceil(NOISE).max(1))
            .filter_map(|file| read_entry(file).ok());
        let pairs = programs.filter_map(|entry| {
            Some((Entry::untyped(disguise::alone(&entry.program)?), entry.program))
        });
        let (renamed, programs): (Vec<Entry>, Vec<Program>) = pairs.unzip();
        let backends = self.backends.enabled.clone();
        let judged = self.judge(&renamed, &backends, Tracing::Off)?;
        let is_right = |judged: &Judgement| {
            judged.verdict == Verdict::Ok
                && judged.excused.is_empty()
                && judged.ran.len() == backends.len()
        };
        let right: Vec<Program> = programs
            .into_iter()
            .zip(judged)
            .filter(|(_, judged)| is_right(judged))
            .map(|(program, _)| program)
            .collect();
        println!("burying in {} of {} programs", right.len(), renamed.len());
        Ok(right)
    }

    fn measure(
        &mut self,
        name: &str,
        bug: &Program,
        symptom: &Symptom,
        copy: &Entry,
        judged: &Judgement,
    ) -> Result<()> {
        if judged.symptoms.is_empty() {
            println!("{name}: a copy has no finding ({} {:?})", judged.verdict, judged.reason);
            return Ok(());
        }
        let before: BTreeMap<String, (u64, Vec<PathBuf>)> = self
            .store
            .findings()?
            .into_iter()
            .map(|old| (old.id.clone(), (old.record.hits, old.example_files())))
            .collect();
        let (started, own) = (self.session.cpu_time(), own_cpu_time());
        for symptom in &judged.symptoms {
            self.triage.submit(&mut self.session, &Subject::new(copy), symptom)?;
        }
        let has_work = self.triage.summary().backlog.is_some();
        while self.triage.summary().backlog.is_some() {
            self.triage.work(&mut self.session, Instant::now() + Duration::from_secs(3600))?;
        }
        let own = own_cpu_time() - own;
        let cpu = self.session.cpu_time() - started + own;
        let mut hit = self.store.findings()?;
        hit.retain(|finding| {
            before.get(&finding.id).is_none_or(|(hits, _)| *hits < finding.record.hits)
        });
        let (_, groups) =
            self.groups.entry(name.into()).or_insert((symptom.verdict(), BTreeSet::new()));
        groups.extend(hit.iter().map(|finding| finding.id.clone()));
        let Some(finding) = hit.first() else {
            println!("{name}: LOST");
            return Ok(());
        };
        let file = match before.get(&finding.id) {
            Some((_, examples)) => {
                finding.example_files().into_iter().find(|file| !examples.contains(file))
            }
            None => Some(finding.smallest_file()),
        };
        let Some(file) = file.filter(|_| has_work) else {
            println!("{name}: {} again", finding.id);
            return Ok(());
        };
        let program = read_entry(&file).context("the result")?.program;
        let sample = Sample {
            keeps_signature: finding
                .record
                .signatures()
                .any(|it| it.failure == signature(symptom).failure),
            has_no_more_tokens: tokens(&program) <= tokens(bug),
            has_no_more_lines: lines(&program) <= lines(bug),
            cpu,
            program,
        };
        println!(
            "{name}: {} -> {} lines, {} -> {} tokens (bug: {} lines, {} tokens), {:.1} s ({:.1} own), {}: {}",
            lines(&copy.program),
            lines(&sample.program),
            tokens(&copy.program),
            tokens(&sample.program),
            lines(bug),
            tokens(bug),
            cpu.as_secs_f64(),
            own.as_secs_f64(),
            finding.id,
            finding.record.signature
        );
        self.samples.push(sample);
        Ok(())
    }

    fn summarise(&self, cold: Duration, cold_backend: &str) {
        let count =
            |holds: fn(&Sample) -> bool| self.samples.iter().filter(|sample| holds(sample)).count();
        println!("\n{} bugs, {} reductions", self.groups.len(), self.samples.len());
        println!(
            "median lines: {:?}",
            median(self.samples.iter().map(|sample| lines(&sample.program)))
        );
        println!(
            "no larger than the bug: {} in tokens, {} in lines",
            count(|sample| sample.has_no_more_tokens),
            count(|sample| sample.has_no_more_lines)
        );
        println!("with the bug's signature: {}", count(|sample| sample.keeps_signature));
        let cpu = median(self.samples.iter().map(|sample| sample.cpu));
        println!("median CPU: {cpu:.1?}; a fresh compiler process on {cold_backend}: {cold:.1?}");
        for verdict in BTreeSet::from_iter(self.groups.values().map(|(verdict, _)| *verdict)) {
            let sizes = self
                .groups
                .values()
                .filter(|(other, _)| *other == verdict)
                .map(|(_, ids)| ids.len());
            println!("groups for each {verdict}: {:?}", Vec::from_iter(sizes));
        }
        let mut bugs_by_group: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
        for (bug, (_, ids)) in &self.groups {
            ids.iter().for_each(|id| bugs_by_group.entry(id).or_default().push(bug));
        }
        bugs_by_group.retain(|_, bugs| bugs.len() > 1);
        println!("groups that hold several bugs: {bugs_by_group:?}");
    }
}

/// A stored finding's files all have the same names, so its folder's says more.
fn name_of(file: &Path) -> String {
    let is_stored = file.with_file_name("finding.json").exists();
    let named = file.parent().filter(|_| is_stored).unwrap_or(file);
    named.file_stem().unwrap_or_default().display().to_string()
}

fn median<T: Ord + Default>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    let middle = values.len() / 2;
    values.into_iter().nth(middle).unwrap_or_default()
}

fn code_lines(program: &Program) -> impl Iterator<Item = &str> {
    program.text().lines().filter(|line| !line.trim().is_empty() && !line.starts_with("//"))
}

fn lines(program: &Program) -> usize {
    code_lines(program).count()
}

fn tokens(program: &Program) -> usize {
    let token = regex::Regex::new(r"\w+|[^\s;]").unwrap();
    code_lines(program).map(|line| token.find_iter(line).count()).sum()
}

/// This thread's time on a CPU, as Linux counts it.
fn own_cpu_time() -> Duration {
    let counters = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(
        counters.split(' ').next().and_then(|nanos| nanos.parse().ok()).unwrap_or_default(),
    )
}
