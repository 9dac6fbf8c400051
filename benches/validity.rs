//! How many of `tce generate`'s mutants the compiler accepts, what they are made of, and how much
//! of them runs. `docs/generation.md` has the command and the figures.

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use rand::SeedableRng;
use regex::Regex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tce::internals::compiler::{
    Backends, Compilation, Ending, Outcome, Request, Session, Stage, typing,
};
use tce::internals::config::Config;
use tce::internals::mutate::{Guidance, Input, Random, Strategy, Typed, mutate};
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::{Edit, Program, Span};
use tce::internals::{engine, files};

const CALL_KINDS: [&str; 4] = ["call", "library-call", "constructor", "chain"];
const MARK: &str = "#fill ";
/// How many seeds a mutation is timed on.
const TIMED_SEEDS: usize = 200;

#[derive(Parser)]
struct Arguments {
    /// A directory of seeds; imported ones save typing them again
    seeds: PathBuf,
    #[arg(long, default_value_t = 1000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, value_delimiter = ',', default_value = "tce,preserve,all")]
    strategies: Vec<Strategy>,
    /// A mutant goes to the first of these backends that it is written for
    #[arg(long, value_delimiter = ',', default_value = "native,jvm")]
    judges: Vec<String>,
    /// Run this many of the valid mutants, to see which fills execute
    #[arg(long, default_value_t = 300)]
    run: usize,
    /// Keep the mutants here
    #[arg(long)]
    out: Option<PathBuf>,
    /// Print each rejected mutant's first error with its line
    #[arg(long)]
    errors: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Judges {
    session: Session,
    backends: Backends,
    names: Vec<String>,
}

impl Judges {
    /// `None` for a program that no judge takes.
    fn compile(&mut self, programs: &[&Program], stage: Stage) -> Result<Vec<Option<Outcome>>> {
        let mut outcomes = vec![None; programs.len()];
        for name in &self.names {
            let backend = self.backends.enabled.iter().find(|backend| backend.name == *name);
            let backend = backend.with_context(|| format!("the backend {name} is not enabled"))?;
            let is_due = |at: &usize| {
                // A test that is known to fail on Native often uses the JDK.
                let judged = programs[*at].platforms();
                let platforms =
                    if judged.is_empty() { programs[*at].targeted_platforms() } else { judged };
                outcomes[*at].is_none() && platforms.contains(backend.platform)
            };
            let due: Vec<usize> = (0..programs.len()).filter(is_due).collect();
            let batch: Vec<&Program> = due.iter().map(|&at| programs[at]).collect();
            for (at, outcome) in
                due.into_iter().zip(self.session.compile(backend, &batch, Request::to(stage))?)
            {
                outcomes[at] = Some(outcome)
                    .filter(|outcome| !matches!(outcome.compilation, Compilation::Unsupported(_)));
            }
        }
        Ok(outcomes)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let config = Config::load()?;
    let (session, backends) = (Session::new(&config)?, Backends::resolve(&config)?);
    let mut judges = Judges { session, backends, names: arguments.judges.clone() };
    let scratch = tempfile::tempdir()?;
    for &strategy in &arguments.strategies {
        let name = strategy.to_possible_value().context("a hidden strategy")?.get_name().to_owned();
        println!("\n== strategy {name}");
        let out = arguments.out.as_deref().unwrap_or(scratch.path()).join(&name);
        let mutants = generate(&arguments, &name, &out)?;
        report_makeup(&mutants);
        let before = judges.session.cpu_time();
        let programs: Vec<&Program> = mutants.iter().map(|(_, entry)| &entry.program).collect();
        let outcomes = judges.compile(&programs, Stage::Check)?;
        let compile_cost = (judges.session.cpu_time() - before) / programs.len().max(1) as u32;
        let valid = report_validity(&mutants, &outcomes, arguments.errors);
        report_execution(&mut judges, &valid[..valid.len().min(arguments.run)])?;
        let cost = mutation_cost(&mut judges, &config, &arguments.seeds, strategy)?;
        println!("CPU: {cost:.2?} a mutant; {compile_cost:.0?} a program to check it in a batch");
    }
    Ok(())
}

fn generate(arguments: &Arguments, strategy: &str, out: &Path) -> Result<Vec<(String, Entry)>> {
    let status = std::process::Command::new(env!("CARGO_BIN_EXE_tce"))
        .args(["generate", "--strategy", strategy, "--count", &arguments.count.to_string()])
        .args(["--seed", &arguments.seed.to_string(), "--seeds"])
        .arg(&arguments.seeds)
        .arg("--out")
        .arg(out)
        .status()?;
    ensure!(status.success(), "tce generate failed");
    let read = |line: &str| {
        let line: serde_json::Value = serde_json::from_str(line)?;
        let file = line["file"].as_str().context("a manifest line has no file")?;
        Ok((file.to_owned(), Entry::from_bytes(&std::fs::read(out.join(file))?)?))
    };
    std::fs::read_to_string(out.join("manifest.jsonl"))?.lines().map(read).collect()
}

fn fills(entry: &Entry) -> impl Iterator<Item = &Step> {
    entry.lineage.steps.iter().filter(|step| step.is_fill())
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.1}% ({part} of {whole})", 100.0 * part as f64 / whole.max(1) as f64)
}

/// The text that a step wrote, without the code that it kept.
fn new_text(program: &Program, step: &Step) -> String {
    let inner = step.inner.unwrap_or(Span::at(step.span.end));
    program.slice(Span::new(step.span.start, inner.start)).to_owned()
        + program.slice(Span::new(inner.end, step.span.end))
}

/// The text without comments and layout, each name numbered by its first occurrence.
fn shape(program: &Program, tokens: &Regex) -> String {
    let mut numbers = HashMap::new();
    let tokens = tokens.find_iter(program.text()).map(|token| token.as_str());
    let shaped = tokens.filter(|token| !token.starts_with("//")).map(|token| {
        let next = numbers.len();
        match token.starts_with(char::is_alphabetic) {
            true => format!("n{} ", numbers.entry(token).or_insert(next)),
            false => token.to_owned(),
        }
    });
    shaped.collect()
}

fn report_makeup(mutants: &[(String, Entry)]) {
    let pattern = |text| Regex::new(text).expect("valid pattern");
    let entries = || mutants.iter().map(|(_, entry)| entry);
    let all = || {
        entries().flat_map(|entry| fills(entry).map(|step| (step, new_text(&entry.program, step))))
    };
    let matching = |text| {
        let pattern = pattern(text);
        all().filter(|(_, written)| pattern.is_match(written)).count()
    };
    let total = all().count();
    let empty = entries().filter(|entry| fills(entry).next().is_none()).count();
    println!(
        "fills: {:.1} a mutant; {empty} mutants have none",
        total as f64 / mutants.len().max(1) as f64
    );
    let merged =
        entries().filter(|entry| entry.lineage.steps.iter().any(|step| step.kind == "merge"));
    println!("merged with a second seed: {}", share(merged.count(), mutants.len()));
    let calls = all().filter(|(step, _)| CALL_KINDS.contains(&step.kind.as_str())).count();
    println!("calls, constructors and chains: {}", share(calls, total));
    println!("TODO() or null!!: {}", share(matching(r"TODO\(|null!!"), total));
    println!("with a cast of any kind: {}", share(matching(r" as\?? "), total));
    println!("with @Suppress: {}", share(matching("@Suppress"), total));
    let tokens = pattern(r"//.*|\w+|\S");
    let shapes: HashSet<String> = entries().map(|entry| shape(&entry.program, &tokens)).collect();
    println!("distinct, renaming aside: {}", share(shapes.len(), mutants.len()));
}

/// Returns the valid mutants. One that crashes the compiler after its frontend is valid.
fn report_validity<'a>(
    mutants: &'a [(String, Entry)],
    outcomes: &[Option<Outcome>],
    shows_errors: bool,
) -> Vec<&'a Entry> {
    let mut valid = vec![];
    let mut diagnostics: BTreeMap<&str, usize> = BTreeMap::new();
    // For each kind of step, how many there were and how many held a mutant's first error.
    let mut kinds: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for ((file, entry), outcome) in mutants.iter().zip(outcomes) {
        entry.lineage.steps.iter().for_each(|step| kinds.entry(&step.kind).or_default().0 += 1);
        match outcome.as_ref().map(|outcome| &outcome.compilation) {
            Some(Compilation::Accepted) => valid.push(entry),
            Some(Compilation::Crashed(crash)) => {
                println!(
                    "{file}: crash: {}",
                    crash.causes.last().map_or("", |cause| cause
                        .message
                        .lines()
                        .next()
                        .unwrap_or(&cause.class))
                );
                valid.extend(crash.after_frontend.then_some(entry));
            }
            Some(Compilation::Rejected(errors)) => {
                let (error, offset) = (&errors[0], errors[0].offset.unwrap_or_default());
                *diagnostics.entry(&error.name).or_default() += 1;
                let step =
                    entry.lineage.steps.iter().rfind(|step| step.span.range().contains(&offset));
                let kind = step.map_or("(outside any step)", |step| &step.kind);
                kinds.entry(kind).or_default().1 += 1;
                if shows_errors {
                    let line = entry.program.line_of(offset);
                    let source =
                        entry.program.text().lines().nth(line - 1).unwrap_or_default().trim();
                    let message = error.message.lines().next().unwrap_or_default();
                    println!("{file}:{line}: {kind}: {}: {message}\n    {source}", error.name);
                }
            }
            _ => *diagnostics.entry("(no verdict)").or_default() += 1,
        }
    }
    println!("accepted: {}", share(valid.len(), mutants.len()));
    println!("{:>7} {:>7}  kind", "steps", "errors");
    kinds.iter().for_each(|(kind, (steps, errors))| println!("{steps:7} {errors:7}  {kind}"));
    let mut diagnostics: Vec<_> = diagnostics.into_iter().collect();
    diagnostics.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    println!("first diagnostics:");
    diagnostics.iter().for_each(|(name, count)| println!("{count:7}  {name}"));
    valid
}

/// The program with a print at each fill. An assignment's target cannot have one.
fn marked(entry: &Entry) -> Option<Program> {
    let (mut opening, mut closing) = (vec![], vec![]);
    for (number, step) in fills(entry).enumerate() {
        let (Span { start, end }, print) =
            (step.span, format!("kotlin.io.println(\"{MARK}{number};\"); "));
        let brace = usize::from(step.place == "short-template-entry");
        match step.place.as_str() {
            "assignment-target" => {}
            "statement" if step.undo.as_deref() == Some("") => {
                opening.push(Edit::insert(start, print))
            }
            _ => {
                opening.push(Edit::insert(start + brace, format!("kotlin.run {{ {print}(")));
                closing.push(Edit::insert(end - brace, ") }"));
            }
        }
    }
    entry.program.edited(&[closing, opening].concat())
}

fn report_execution(judges: &mut Judges, valid: &[&Entry]) -> Result<()> {
    let runnable = valid.iter().filter(|entry| !entry.program.is_marked_compile_only());
    let sample: Vec<(&Entry, Program)> =
        runnable.filter_map(|entry| Some((*entry, marked(entry)?))).collect();
    let programs: Vec<&Program> = sample.iter().map(|(_, program)| program).collect();
    let (mut executed, mut total) = (0, 0);
    let mut endings: BTreeMap<String, usize> = BTreeMap::new();
    for ((entry, _), outcome) in sample.iter().zip(judges.compile(&programs, Stage::Run)?) {
        let Some(run) = outcome.and_then(|outcome| outcome.run) else { continue };
        let count = fills(entry).count();
        executed +=
            (0..count).filter(|number| run.output.contains(&format!("{MARK}{number};"))).count();
        total += count;
        let ending = match run.ending {
            Ending::Returned(_) => "returned".to_owned(),
            Ending::Threw { class, .. } | Ending::Invalid { class, .. } => class,
            other => format!("{other:?}").split('(').take(1).collect(),
        };
        *endings.entry(ending).or_default() += 1;
    }
    println!("fills executed: {}\nendings: {endings:?}", share(executed, total));
    Ok(())
}

fn mutation_cost(
    judges: &mut Judges,
    config: &Config,
    seeds: &Path,
    strategy: Strategy,
) -> Result<Duration> {
    let Judges { session, backends, .. } = judges;
    let resources = engine::load_resources(session, backends, config)?;
    let all = files::program_files(&[seeds.to_owned()])?;
    let sample: Vec<PathBuf> =
        all.iter().step_by(all.len().div_ceil(TIMED_SEEDS)).cloned().collect();
    let mut entries = vec![];
    typing::load_typed(session, backends, &sample, |_, typed| {
        entries.extend(typed.ok());
        Ok(())
    })?;
    let typed: Vec<Typed> = entries.iter().filter_map(Typed::of).collect();
    let (mut random, start) = (Random::seed_from_u64(0), own_cpu_time()?);
    let pairs = typed.iter().zip(typed.iter().rev());
    let made = pairs.filter_map(|(&parent, &partner)| {
        let input = Input {
            parent,
            partner: Some(partner),
            resources: &resources,
            guidance: &Guidance::default(),
        };
        mutate(strategy, &input, &mut random)
    });
    let made = made.count().max(1) as u32;
    Ok((own_cpu_time()? - start) / made)
}

fn own_cpu_time() -> Result<Duration> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}
