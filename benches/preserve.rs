//! How many mutants of the strategy `preserve` are valid, what they find, and which probes they
//! add to their seeds' coverage. `docs/forms.md` has the command and the figures.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use tce::internals::compiler::{Backend, Backends, Compilation, Outcome, Probes};
use tce::internals::compiler::{Request, Session, Stage, typing};
use tce::internals::config::Config;
use tce::internals::mutate::{Guidance, Input, Random, Resources, Strategy, Typed, produce};
use tce::internals::oracle::{Plan, Subject, Tracing, judge};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;
use tce::internals::{engine, files, triage};

/// Progress is shown after this many mutants.
const ROUND: usize = 100;

#[derive(Parser)]
struct Arguments {
    /// Directories of seeds; imported ones save typing them again
    #[arg(required = true)]
    seeds: Vec<PathBuf>,
    /// Use a random sample of this many seeds from each directory
    #[arg(long)]
    sample: Option<usize>,
    #[arg(long, default_value_t = 2000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Use only these mutators
    #[arg(long, value_delimiter = ',')]
    mutators: Vec<String>,
    /// Measure probes on the first backend, for the programs that it takes
    #[arg(long)]
    coverage: bool,
    /// Stop after validity and coverage
    #[arg(long)]
    no_oracles: bool,
    /// Keep the rejected mutants and the findings here
    #[arg(long)]
    out: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Mutant<'a> {
    number: usize,
    entry: Entry,
    parent: &'a Entry,
}

impl Mutant<'_> {
    fn mutator(&self) -> &str {
        self.entry.lineage.steps.first().map_or("", |step| &step.mutator)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let config = Config::load()?;
    let (mut session, backends) = (Session::new(&config)?, Backends::resolve(&config)?);
    let resources = engine::load_resources(&mut session, &backends, &config)?;
    let mut random = Random::seed_from_u64(arguments.seed);
    let mut seeds = Vec::new();
    for directory in &arguments.seeds {
        let mut paths = files::program_files(std::slice::from_ref(directory))?;
        paths.shuffle(&mut random);
        paths.truncate(arguments.sample.unwrap_or(usize::MAX));
        typing::load_typed(&mut session, &backends, &paths, |_, entry| {
            seeds.extend(entry);
            Ok(())
        })?;
    }
    seeds.retain(|seed| backend_for(&backends, &seed.program).is_some());
    let mutants = make_mutants(&seeds, &resources, &arguments, &mut random)?;

    let stage = if arguments.no_oracles { Stage::Compile } else { Stage::Run };
    let request = Request { coverage: arguments.coverage, ..Request::to(stage) };
    let first = &backends.enabled[0].name;
    let mut tally = Tally::default();
    for round in mutants.chunks(ROUND) {
        let programs: Vec<_> = round.iter().map(|mutant| &mutant.entry.program).collect();
        let outcomes = compile(&mut session, &backends, &programs, request)?;
        tally.probes.add_all(&coverage(&outcomes, first));
        tally.count_valid(&arguments, round, &outcomes)?;
        if !arguments.no_oracles {
            tally.group_findings(&arguments, &mut session, &backends, round, outcomes)?;
        }
        let (valid, all) = tally.valid.get("all").copied().unwrap_or_default();
        let seconds = session.cpu_time().as_secs();
        eprintln!("{valid} of {all} valid, {} signatures, {seconds} CPU s", tally.groups.len());
    }
    for (mutator, (valid, all)) in &tally.valid {
        let share = 100.0 * f64::from(*valid) / f64::from(*all);
        println!("valid, {mutator:<15} {valid:>5} of {all:>5}  {share:.1}%");
    }
    for (signature, members) in &tally.groups {
        println!("{:>5}  {signature}\n       mutants {members:?}", members.len());
    }
    if arguments.coverage {
        let programs: Vec<_> = seeds.iter().map(|seed| &seed.program).collect();
        let request = Request { stage: Stage::Compile, ..request };
        let of_seeds = coverage(&compile(&mut session, &backends, &programs, request)?, first);
        let added = tally.probes.without(&of_seeds).count();
        println!("probes on {first}: the seeds hit {}, the mutants add {added}", of_seeds.count());
    }
    Ok(())
}

/// Distinct mutants, with the guidance that a campaign would have from the earlier ones.
fn make_mutants<'a>(
    seeds: &'a [Entry],
    resources: &Resources,
    &Arguments { count, ref mutators, .. }: &Arguments,
    random: &mut Random,
) -> Result<Vec<Mutant<'a>>> {
    let mut sources = Strategy::Preserve.sources();
    sources.retain(|(source, _)| {
        mutators.is_empty() || mutators.iter().any(|name| name == source.name())
    });
    let (mut guidance, mut mutants, mut declined) = (Guidance::default(), Vec::new(), 0);
    let mut seen = BTreeSet::new();
    while mutants.len() < count {
        ensure!(declined <= 100 * count, "the seeds offer too little to mutate");
        let parent = seeds.choose(random).context("no seed could be typed")?;
        let typed = Typed::of(parent).context("a seed without a skeleton")?;
        let input = Input { parent: typed, partner: None, resources, guidance: &guidance };
        let mutant = produce(&sources, &input.material(), random).map(|(_, mutant)| mutant);
        let Some(mutant) = mutant.filter(|new| seen.insert(new.program.text().to_owned())) else {
            declined += 1;
            continue;
        };
        for step in &mutant.steps {
            *guidance.tried.entry((step.kind.clone(), step.place.clone())).or_default() += 1;
        }
        mutants.push(Mutant {
            number: mutants.len(),
            entry: mutant.into_entry(&parent.lineage),
            parent,
        });
    }
    let kinds: BTreeSet<_> = guidance.tried.keys().map(|(kind, _)| kind).collect();
    let steps = f64::from(guidance.tried.values().sum::<u32>()) / count as f64;
    println!("{count} mutants of {} seeds; {declined} draws gave none", seeds.len());
    println!(
        "{steps:.1} steps a mutant, of {} kinds in {} pairs",
        kinds.len(),
        guidance.tried.len()
    );
    Ok(mutants)
}

fn backend_for<'a>(backends: &'a Backends, program: &Program) -> Option<&'a Backend> {
    backends.enabled.iter().find(|backend| program.platforms().contains(backend.platform))
}

/// Each program on the first backend that it is for, with that backend's name.
fn compile(
    session: &mut Session,
    backends: &Backends,
    programs: &[&Program],
    request: Request,
) -> Result<Vec<(String, Outcome)>> {
    let mut outcomes = BTreeMap::new();
    for backend in &backends.enabled {
        let is_due =
            |program| backend_for(backends, program).is_some_and(|b| b.name == backend.name);
        let (indices, batch): (Vec<usize>, Vec<&Program>) =
            programs.iter().enumerate().filter(|(_, program)| is_due(program)).unzip();
        let named = session.compile(backend, &batch, request)?.into_iter();
        outcomes.extend(indices.into_iter().zip(named.map(|one| (backend.name.clone(), one))));
    }
    ensure!(outcomes.len() == programs.len(), "a mutant is for none of the enabled backends");
    Ok(outcomes.into_values().collect())
}

fn coverage(outcomes: &[(String, Outcome)], backend: &str) -> Probes {
    let mut all = Probes::default();
    let on_backend = outcomes.iter().filter(|(name, _)| name == backend);
    on_backend.flat_map(|(_, outcome)| &outcome.coverage).for_each(|probes| all.add_all(probes));
    all
}

#[derive(Default)]
struct Tally {
    /// Valid and all mutants, by mutator.
    valid: BTreeMap<String, (u32, u32)>,
    /// The mutants with each signature, before confirmation and reduction.
    groups: BTreeMap<String, Vec<usize>>,
    probes: Probes,
}

impl Tally {
    fn count_valid(
        &mut self,
        arguments: &Arguments,
        mutants: &[Mutant],
        outcomes: &[(String, Outcome)],
    ) -> Result<()> {
        for (mutant, (_, outcome)) in mutants.iter().zip(outcomes) {
            let is_valid = match &outcome.compilation {
                Compilation::Rejected(errors) => {
                    let (program, error) = (&mutant.entry.program, &errors[0]);
                    let line = error.offset.map_or(0, |offset| program.line_of(offset));
                    let note = format!("line {line}: {} {}", error.name, error.message);
                    keep(arguments, "rejected", mutant, &note)?;
                    false
                }
                Compilation::Unsupported(_) => continue,
                _ => true,
            };
            for key in ["all", mutant.mutator()] {
                let (valid, all) = self.valid.entry(key.into()).or_default();
                (*valid, *all) = (*valid + u32::from(is_valid), *all + 1);
            }
        }
        Ok(())
    }

    fn group_findings(
        &mut self,
        arguments: &Arguments,
        session: &mut Session,
        backends: &Backends,
        mutants: &[Mutant],
        outcomes: Vec<(String, Outcome)>,
    ) -> Result<()> {
        let subjects: Vec<_> = (mutants.iter().zip(outcomes))
            .map(|(mutant, known)| Subject {
                known_outcomes: vec![known],
                equivalent: Some(mutant.parent),
                ..Subject::new(&mutant.entry)
            })
            .collect();
        let plan = Plan { backends: &backends.enabled, tracing: Tracing::Off, pristine: false };
        for (mutant, judgement) in mutants.iter().zip(judge(session, &subjects, plan)?) {
            let Some(symptom) = judgement.symptoms.first() else { continue };
            self.groups
                .entry(triage::signature(symptom).to_string())
                .or_default()
                .push(mutant.number);
            keep(arguments, "finding", mutant, &symptom.to_string())?;
        }
        Ok(())
    }
}

fn keep(arguments: &Arguments, name: &str, mutant: &Mutant, note: &str) -> Result<()> {
    let Some(out) = &arguments.out else { return Ok(()) };
    let kinds: Vec<_> = mutant.entry.lineage.steps.iter().map(|step| step.kind.as_str()).collect();
    let note = note.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut entry = mutant.entry.clone();
    entry.program = entry.program.with_directive(&format!("Steps: {}", kinds.join(" ")))?;
    entry.program = entry.program.with_directive(&format!("Outcome: {note}"))?;
    std::fs::create_dir_all(out)?;
    files::write_atomically(&out.join(format!("{name}-{}.kt", mutant.number)), entry.to_text())
}
