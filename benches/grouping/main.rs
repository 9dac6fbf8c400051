//! Scores grouping and the naming of trophies against labelled sightings.
//!
//!     cargo bench --all-features --bench grouping -- [--blocks] [SET.jsonl...]
//!     cargo bench --all-features --bench grouping -- --collect SET.jsonl CAMPAIGN...
//!
//! The sets beside this file are model-labelled, from campaigns on Kotlin 2.4.20. The rules and the
//! trophies were made with `tuning.jsonl` in view, so only another set says how good they are.

mod evidence;
mod set;

use anyhow::Result;
use clap::Parser;
use set::Labelled;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tce::internals::compiler::Session;
use tce::internals::config::Config;
use tce::internals::syntax::Program;
use tce::internals::triage::{Catalogue, Features, Finding, Index};

#[derive(Parser)]
struct Arguments {
    /// Sets of sightings, each scored by itself [default: those beside this benchmark]
    paths: Vec<PathBuf>,
    /// Take the paths for campaigns, write their sightings to this new set, and print them to be labelled
    #[arg(long, value_name = "SET", requires = "paths")]
    collect: Option<PathBuf>,
    /// Also score the rare compiler blocks that two programs share, which takes compiles
    #[arg(long)]
    blocks: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { mut paths, collect, blocks, .. } = Arguments::parse();
    if let Some(path) = collect {
        return set::collect(&paths, &path);
    } else if paths.is_empty() {
        paths = set::all_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/grouping"))?;
    }
    let config = Config::default();
    let (mut session, mut catalogue) = (Session::new(&config)?, Catalogue::load(&config)?);
    for (name, entry) in &catalogue.programs {
        catalogue.index.features.insert(name.clone(), Features::of(&mut session, &entry.program)?);
    }
    for path in paths {
        let mut sightings = set::read(&path)?;
        for sighting in &mut sightings {
            sighting.features = Features::of(&mut session, &Program::parse(&*sighting.program)?)?;
        }
        for (title, catalogue) in [("without", &Catalogue::default()), ("with", &catalogue)] {
            sightings.iter_mut().for_each(|it| catalogue.name(&mut it.record, &it.features));
            println!("{}, {title} the trophies", path.display());
            score(&sightings, catalogue);
        }
        evidence::compare(blocks.then_some(&mut session), &sightings)?;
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

    if catalogue.programs.is_empty() {
        return;
    }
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
