//! `tce generate`.

use super::Status;
use crate::compiler::{Backends, Session, typing};
use crate::config::Config;
use crate::files::{program_files, write_atomically};
use crate::mutate::MAX_LARGE_MUTANT_BYTES;
use crate::mutate::{Descent, Weighted, introspection, produce, size_limit};
use crate::mutate::{Guidance, Material, Mutant, Random, Resources, Strategy, Typed};
use crate::skeleton::{Entry, Lineage};
use crate::{engine, interrupt};
use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Serialize;
use std::cell::Cell;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The most seeds that are typed and held at once.
const WINDOW: usize = 512;
/// How many seeds beyond the parents are typed, to be merged in and to stand in for bad ones.
const SPARE_SEEDS: usize = 16;
/// After this many rounds over some seeds without a new mutant, they have no more to give.
const BARREN_ROUNDS: usize = 20;
/// With less room than this below the size limit, hardly any form or fill fits.
const LEAST_ROOM: usize = 1500;

/// Write mutants of seeds, without compiling them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce generate --seeds corpus --count 100 --out mutants
  tce generate --seeds box --count 1000 --seed 7 --strategy tce --out mutants
  tce check mutants                 judge them afterwards

The same seeds, options and compiler give the same mutants. OUT/manifest.jsonl has a line for each,
with its `file`, its `parent` and its number of `fills`.")]
pub struct Arguments {
    /// Kotlin files or corpus entries, or a directory of them; may be repeated. Only a strategy that
    /// generates programs, such as `hierarchy`, can do without
    #[arg(long, value_name = "DIR")]
    seeds: Vec<PathBuf>,
    /// How many mutants to write
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
    /// The seed of the random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where to write them
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How to mutate [env: TCE_STRATEGY] [default: all]
    #[arg(long, value_name = "NAME")]
    strategy: Option<Strategy>,
}

#[derive(Serialize)]
struct ManifestLine<'a> {
    file: &'a str,
    parent: Option<&'a str>,
    fills: usize,
}

struct Seed {
    name: String,
    entry: Entry,
    tries: Cell<usize>,
    has_mutant: Cell<bool>,
}

impl Seed {
    /// `None` if it gave one, or if it had too few tries to tell.
    fn why_no_mutant(&self, strategy: Strategy) -> Option<String> {
        if self.has_mutant.get() || self.tries.get() == 0 || !strategy.needs_seeds() {
            return None;
        }
        let Entry { program, skeleton, .. } = &self.entry;
        let size = program.text().len();
        let limit = size_limit(size).min(MAX_LARGE_MUTANT_BYTES);
        if size + LEAST_ROOM > limit {
            return Some(format!(
                "it has {size} bytes, and its mutants may not grow past {limit}; \
                 `tce import --project` cuts a library into smaller seeds"
            ));
        }
        if let Some(words) = introspection(program).filter(|_| strategy == Strategy::Preserve) {
            return Some(format!("it uses `{words}`, which any change of its code could affect"));
        }
        let has_holes = skeleton.as_ref().is_some_and(|it| !it.holes.is_empty());
        (self.tries.get() >= BARREN_ROUNDS).then(|| match has_holes {
            true => format!("the strategy `{strategy}` found nothing in it to change"),
            false => "it has no expression to change".into(),
        })
    }
}

pub fn run(arguments: Arguments, config: Config) -> Result<Status> {
    let mut files = program_files(&arguments.seeds)?;
    let strategy = arguments.strategy.unwrap_or(config.strategy);
    match arguments.seeds.first() {
        Some(first) => {
            ensure!(!files.is_empty(), "there are no Kotlin files in {}", first.display())
        }
        None => ensure!(!strategy.needs_seeds(), "the strategy `{strategy}` needs --seeds"),
    }
    let manifest = arguments.out.join("manifest.jsonl");
    write_atomically(&manifest, "")?;
    let backends = Backends::resolve(&config)?;
    let mut session = Session::new(&config)?;
    let mut output = Output {
        resources: engine::load_resources(&mut session, &backends, &config)?,
        strategy,
        sources: strategy.sources(),
        random: Random::seed_from_u64(arguments.seed),
        directory: &arguments.out,
        manifest: String::new(),
        written: HashSet::new(),
    };
    files.shuffle(&mut output.random);
    let load = |files: &[PathBuf]| typed_seeds(&mut session, &backends, files, &arguments.seeds);
    let generated = output.generate(arguments.count, &files, load);
    // What was written before a failure or an interrupt is still accounted for.
    write_atomically(&manifest, &output.manifest)?;
    generated?;
    let count = output.written.len();
    ensure!(count == arguments.count, "the seeds gave only {count} of {} mutants", arguments.count);
    writeln!(std::io::stdout(), "wrote {count} mutants to {}", arguments.out.display())?;
    Ok(Status::NothingFound)
}

fn typed_seeds(
    session: &mut Session,
    backends: &Backends,
    files: &[PathBuf],
    roots: &[PathBuf],
) -> Result<Vec<Seed>> {
    let mut seeds = vec![];
    typing::load_typed(session, backends, files, |path, typed| {
        let within = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        let name =
            within.chain(path.file_name().map(Path::new)).find(|name| name.file_name().is_some());
        match typed {
            Ok(entry) => {
                let name = name.unwrap_or(path).display().to_string();
                seeds.push(Seed { name, entry, tries: 0.into(), has_mutant: false.into() })
            }
            Err(why) => eprintln!("tce: skipping {}: {why}", path.display()),
        }
        Ok(())
    })?;
    // Entries that were typed already may come first, which must not change the mutants.
    seeds.sort_by_cached_key(|seed| *seed.entry.program.hash().as_bytes());
    Ok(seeds)
}

struct Output<'a> {
    resources: Resources,
    strategy: Strategy,
    sources: Vec<Weighted>,
    random: Random,
    directory: &'a Path,
    manifest: String,
    written: HashSet<blake3::Hash>,
}

impl Output<'_> {
    /// Types no more of `files` than it needs, and spreads the mutants evenly over those.
    fn generate(
        &mut self,
        count: usize,
        mut files: &[PathBuf],
        mut load: impl FnMut(&[PathBuf]) -> Result<Vec<Seed>>,
    ) -> Result<()> {
        if files.is_empty() {
            return self.mutate_each(&[], count);
        }
        let mut last = vec![];
        while self.written.len() < count && !files.is_empty() {
            let wanted = count - self.written.len();
            let (window, rest) =
                files.split_at(wanted.saturating_add(SPARE_SEEDS).min(WINDOW).min(files.len()));
            let mut seeds = load(window)?;
            seeds.shuffle(&mut self.random);
            let share = wanted.saturating_mul(window.len()).div_ceil(files.len());
            files = rest;
            if !seeds.is_empty() {
                self.mutate_each(&seeds, share.max(seeds.len()).min(wanted))?;
                self.explain(&std::mem::replace(&mut last, seeds));
            }
        }
        ensure!(count == 0 || !last.is_empty(), "none of the seeds could be used");
        self.mutate_each(&last, count - self.written.len())?;
        self.explain(&last);
        Ok(())
    }

    fn explain(&self, seeds: &[Seed]) {
        for seed in seeds {
            if let Some(why) = seed.why_no_mutant(self.strategy) {
                eprintln!("tce: {} gave no mutant: {why}", seed.name);
            }
        }
    }

    /// Goes round `seeds`, if there are any, until they have given `quota` mutants or give no more.
    fn mutate_each(&mut self, seeds: &[Seed], quota: usize) -> Result<()> {
        let (goal, mut barren) = (self.written.len() + quota, 0);
        let mut turns = seeds.iter().cycle();
        while self.written.len() < goal && barren < BARREN_ROUNDS * seeds.len().max(1) {
            interrupt::check()?;
            barren += 1;
            let seed = turns.next().inspect(|seed| seed.tries.update(|tries| tries + 1));
            let material = Material {
                parent: seed.and_then(|seed| Typed::of(&seed.entry)),
                partner: seeds.choose(&mut self.random).and_then(|other| Typed::of(&other.entry)),
                resources: &self.resources,
                guidance: &Guidance::default(),
            };
            if let Some((source, mutant)) = produce(&self.sources, &material, &mut self.random)
                && !self.written.contains(&mutant.program.hash())
            {
                self.write(mutant, seed.filter(|_| source.descent() != Descent::Parentless))?;
                barren = 0;
            }
        }
        Ok(())
    }

    fn write(&mut self, mutant: Mutant, parent: Option<&Seed>) -> Result<()> {
        let file = format!("mutant-{:06}.kt", self.written.len());
        let fills = mutant.steps.iter().filter(|step| step.is_fill()).count();
        let hash = mutant.program.hash();
        let entry = mutant.into_entry(parent.map_or(&Lineage::default(), |it| &it.entry.lineage));
        write_atomically(&self.directory.join(&file), entry.to_text())?;
        self.written.insert(hash);
        let parent = parent.inspect(|seed| seed.has_mutant.set(true)).map(|seed| &*seed.name);
        self.manifest += &serde_json::to_string(&ManifestLine { file: &file, parent, fills })?;
        self.manifest.push('\n');
        Ok(())
    }
}
