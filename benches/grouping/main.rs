//! Scores grouping and the naming of trophies against labelled sightings.
//!
//!     cargo bench --all-features --bench grouping -- [--blocks] [FILE...]
//!     cargo bench --all-features --bench grouping -- --collect CAMPAIGN... > unlabelled.jsonl
//!
//! A line of a file is a sighting: its record, its smallest program, and in `bug` its label, which is
//! the trophy's name if it is one. The files beside this one are model-labelled, from campaigns on
//! Kotlin 2.4.20. Tune on `tuning.jsonl` only. In `held-out.jsonl`, the faults of reflection are
//! labelled from their messages, so they say little about grouping by stack.

mod evidence;

use anyhow::{Context, Result};
use clap::Parser;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tce::internals::compiler::Session;
use tce::internals::config::Config;
use tce::internals::syntax::Program;
use tce::internals::triage::{Catalogue, Features, Finding, Index, Record, Store, read_entry};

#[derive(Parser)]
struct Arguments {
    /// Files of sightings, each scored by itself [default: those beside this benchmark]
    paths: Vec<PathBuf>,
    /// Take the paths for campaigns, and print their sightings without labels
    #[arg(long)]
    collect: bool,
    /// Also score the rare compiler blocks that two programs share, which takes compiles
    #[arg(long)]
    blocks: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Labelled {
    bug: String,
    record: Record,
    program: String,
    #[serde(skip)]
    features: Features,
}

fn main() -> Result<()> {
    let Arguments { mut paths, collect, blocks, .. } = Arguments::parse();
    if collect {
        return paths.iter().try_for_each(|campaign| print_sightings(campaign));
    } else if paths.is_empty() {
        let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/grouping");
        paths = ["tuning.jsonl", "held-out.jsonl"].map(|name| here.join(name)).into();
    }
    let config = Config::default();
    let (mut session, mut catalogue) = (Session::new(&config)?, Catalogue::load(&config)?);
    for (name, entry) in &catalogue.programs {
        catalogue.index.features.insert(name.clone(), Features::of(&mut session, &entry.program)?);
    }
    for path in paths {
        let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let mut sightings: Vec<Labelled> =
            text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        for sighting in &mut sightings {
            sighting.features = Features::of(&mut session, &Program::parse(&*sighting.program)?)?;
            catalogue.name(&mut sighting.record, &sighting.features);
        }
        println!("{}", path.display());
        score(&sightings, &catalogue);
        evidence::compare(blocks.then_some(&mut session), &sightings)?;
    }
    Ok(())
}

/// Leaves out what a campaign concluded from other sightings, and the stacks, which are long.
fn print_sightings(campaign: &Path) -> Result<()> {
    let store = Store::of(campaign);
    let mut all = [store.folders()?, store.placed().folders()?].concat();
    all.retain(|it| it.record.placement.as_ref().is_none_or(|it| it.finding().is_some()));
    all.sort_by_key(|sighting| sighting.record.seen_at);
    for sighting in all {
        let program = read_entry(&sighting.smallest_file())?.program.text().into();
        let own = sighting.record;
        let mut record = Record {
            detail: own.detail.lines().next().unwrap_or_default().chars().take(200).collect(),
            causes: Default::default(),
            triggers: Default::default(),
            guesses: Default::default(),
            apart_from: Default::default(),
            placement: None,
            ..own.clone()
        };
        record.explain(&own.explanation);
        let unlabelled =
            Labelled { bug: String::new(), record, program, features: Features::default() };
        println!("{}", serde_json::to_string(&unlabelled)?);
    }
    Ok(())
}

/// Takes the sightings in order, as a campaign does. One that was not reduced far enough to tell
/// joins a finding on a guess, or else founds one.
fn score(sightings: &[Labelled], catalogue: &Catalogue) {
    let mut index = Index::default();
    let mut groups: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    let mut bases: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (number, Labelled { bug, record, features, .. }) in sightings.iter().enumerate() {
        let placed = index.place(record, features).map(|it| (it.to, format!("{:?}", it.basis)));
        let guessed = || index.guess(record, features).filter(|_| !record.reduced);
        let id = match placed.or_else(|| Some((guessed()?, "Guess".into()))) {
            Some((id, basis)) => {
                let (right, all) = bases.entry(basis).or_default();
                let founder = id.parse().map_or("", |founder: usize| &sightings[founder].bug);
                (*right, *all) = (*right + usize::from(founder == bug), *all + 1);
                index.findings.entry(id.clone()).and_modify(|it| it.record.absorb(record));
                id
            }
            None => {
                let (id, record) = (number.to_string(), record.clone());
                index.put(
                    Finding { id: id.clone(), record, ..Finding::default() },
                    features.clone(),
                );
                id
            }
        };
        groups.entry(id).or_default().insert(bug);
    }
    let mut homes: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for (id, bugs) in &groups {
        bugs.iter().for_each(|bug| homes.entry(bug).or_default().push(id));
    }
    let mixed = Vec::from_iter(groups.values().filter(|bugs| bugs.len() > 1));
    let for_each = homes.values().map(Vec::len).sum::<usize>() as f64 / homes.len().max(1) as f64;
    println!(
        "  {} sightings of {} bugs make {} findings",
        sightings.len(),
        homes.len(),
        groups.len()
    );
    println!(
        "  a bug is in {for_each:.2} findings; {} findings hold several bugs: {mixed:?}",
        mixed.len()
    );
    println!("  split: {:?}", Vec::from_iter(homes.iter().filter(|(_, ids)| ids.len() > 1)));
    println!("  placements that are right, of all, by basis: {bases:?}");

    let name_of = |id: &String| index.findings[id].record.trophy.as_deref();
    let trophies =
        Vec::from_iter(homes.iter().filter(|(bug, _)| catalogue.programs.contains_key(**bug)));
    let missed =
        trophies.iter().filter(|(bug, ids)| !ids.iter().any(|id| name_of(id) == Some(bug)));
    let missed = Vec::from_iter(missed.map(|(bug, _)| bug));
    let misnamed = homes.iter().filter(|(bug, ids)| {
        !catalogue.programs.contains_key(**bug) && ids.iter().any(|id| name_of(id).is_some())
    });
    println!(
        "  {} of {} trophies are named; missed: {missed:?}",
        trophies.len() - missed.len(),
        trophies.len()
    );
    println!(
        "  new bugs that get a trophy's name: {:?}",
        Vec::from_iter(misnamed.map(|(bug, _)| bug))
    );
}
