//! The probes that `corpus/` hits in Kotlin/Native, beside those that the compiler's own tests hit.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tce::internals::compiler::{Backend, Backends, Probes, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::{program_files, write_atomically};
use tce::internals::syntax::{Platform, Program};

const ROWS: usize = 30;

#[derive(Parser)]
struct Arguments {
    /// A directory of box tests
    tests: PathBuf,
    /// How many of its tests for Native to draw at random
    #[arg(long, default_value_t = 1000)]
    count: usize,
    /// Keeps the tests' coverage in this file for the next run
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Serialize, Deserialize)]
struct Coverage {
    /// Identifies the compiler's probes and the programs.
    key: String,
    programs: usize,
    accepted: usize,
    lines: usize,
    probes: Probes,
}

#[derive(Default)]
struct Counts {
    all: usize,
    corpus: usize,
    tests: usize,
    tests_alone: usize,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut config = Config::load()?;
    config.set_backends("native");
    let backends = Backends::resolve(&config)?;
    let native = &backends.enabled[0];

    let mut tests = native_programs(&arguments.tests)?;
    ensure!(tests.len() >= arguments.count, "there are only {} tests for Native", tests.len());
    tests.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    tests.truncate(arguments.count);
    let tests = measure(&config, native, &tests, arguments.cache.as_deref())?;
    let seeds = native_programs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus"))?;
    let corpus = measure(&config, native, &seeds, None)?;

    println!(
        "{:8} {:>9} {:>9} {:>7} {:>8} {:>8}",
        "", "programs", "accepted", "lines", "probes", "alone"
    );
    for (name, side, other) in [("corpus", &corpus, &tests), ("tests", &tests, &corpus)] {
        let Coverage { programs, accepted, lines, probes, .. } = side;
        let alone = probes.without(&other.probes).count();
        println!("{name:8} {programs:9} {accepted:9} {lines:7} {:8} {alone:8}", probes.count());
    }

    let classes = count_by_class(native, &corpus.probes, &tests.probes)?;
    // A lowering that neither side enters mostly belongs to another backend.
    let is_lowering =
        |name: &str, counts: &Counts| name.contains(".lower.") && counts.corpus + counts.tests > 0;
    print_classes(
        "Lowerings with the most probes that the corpus misses",
        &classes,
        |name, counts| {
            if is_lowering(name, counts) { counts.all - counts.corpus } else { 0 }
        },
    );
    print_classes("Classes with the most probes that only the tests hit", &classes, |_, counts| {
        counts.tests_alone
    });
    Ok(())
}

fn native_programs(directory: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for file in program_files(&[directory.to_owned()])? {
        let program = Program::from_bytes(&std::fs::read(file)?).ok();
        programs.extend(program.filter(|program| program.platforms().contains(Platform::Native)));
    }
    Ok(programs)
}

/// Uses a fresh compiler, so that each side gets the blocks that run only in a first compile.
fn measure(
    config: &Config,
    backend: &Backend,
    programs: &[Program],
    cache: Option<&Path>,
) -> Result<Coverage> {
    let mut key = blake3::Hasher::new();
    key.update(&std::fs::read(backend.toolchain.instrumented()?.class_table)?);
    for program in programs {
        key.update(program.hash().as_bytes());
    }
    let key = key.finalize().to_string();
    let cached =
        cache.and_then(|file| serde_json::from_slice::<Coverage>(&std::fs::read(file).ok()?).ok());
    if let Some(cached) = cached.filter(|cached| cached.key == key) {
        return Ok(cached);
    }

    let lines = programs.iter().map(|program| program.text().lines().count()).sum();
    let mut coverage =
        Coverage { key, programs: programs.len(), accepted: 0, lines, probes: Probes::default() };
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let outcomes = Session::new(config)?.compile(backend, &Vec::from_iter(programs), request)?;
    for probes in outcomes.iter().filter_map(|outcome| outcome.coverage.as_ref()) {
        coverage.accepted += 1;
        coverage.probes.add_all(probes);
    }
    if let Some(file) = cache {
        write_atomically(file, serde_json::to_vec(&coverage)?)?;
    }
    Ok(coverage)
}

/// Nested classes count towards their top-level class.
fn count_by_class(
    backend: &Backend,
    corpus: &Probes,
    tests: &Probes,
) -> Result<BTreeMap<String, Counts>> {
    let [corpus, tests, tests_alone] =
        [corpus, tests, &tests.without(corpus)].map(|probes| Vec::from_iter(probes.iter()));
    let mut classes = BTreeMap::<String, Counts>::new();
    for (name, range) in backend.toolchain.instrumented()?.classes()? {
        let hits = |sorted: &[usize]| {
            sorted.partition_point(|&p| p < range.end)
                - sorted.partition_point(|&p| p < range.start)
        };
        let outer = name.split('$').next().context("a class has no name")?;
        let counts = classes.entry(outer.replace("org.jetbrains.kotlin.", "")).or_default();
        counts.all += range.len();
        counts.corpus += hits(&corpus);
        counts.tests += hits(&tests);
        counts.tests_alone += hits(&tests_alone);
    }
    Ok(classes)
}

fn print_classes(
    title: &str,
    classes: &BTreeMap<String, Counts>,
    gap: impl Fn(&str, &Counts) -> usize,
) {
    let mut rows: Vec<_> =
        classes.iter().map(|(name, counts)| (gap(name, counts), name, counts)).collect();
    rows.sort_by_key(|&(gap, ..)| Reverse(gap));
    println!("\n{title}\n{:>6} {:>7} {:>7} {:>7}", "gap", "probes", "corpus", "tests");
    for (gap, name, Counts { all, corpus, tests, .. }) in rows.into_iter().take(ROWS) {
        println!("{gap:6} {all:7} {corpus:7} {tests:7}  {name}");
    }
}
