//! How many generated programs fail, and in which ways. Each failure is reduced on its model and
//! printed once with its count, so that a reader can say whose fault it is.
//!
//! `TCE_BACKENDS=jvm cargo bench --all-features --bench models -- GENERATOR COUNT [FIRST_SEED]`
//!
//! The generator is `hierarchy`, `small` (hierarchies of few classes), `routine` or `call`.

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use std::collections::{BTreeMap, HashSet};
use tce::internals::compiler::{Backends, Session, Stage};
use tce::internals::config::Config;
use tce::internals::engine::load_resources;
use tce::internals::hierarchy::{self, Size, USUAL_SIZE, Words};
use tce::internals::mutate::Random;
use tce::internals::oracle::{Plan, Subject, Symptom, Tracing, Verdict, judge};
use tce::internals::skeleton::Entry;
use tce::internals::triage::{ModelSearch, Signature, isolate, signature};
use tce::internals::{call, routine};

const GENERATORS: [&str; 4] = ["hierarchy", "small", "routine", "call"];
const BATCH: usize = 100;
const SMALL: Size = Size { classes: 2..=5, members: 1..=1 };

/// A reduced failure, with how many programs have all that it needs.
struct Group {
    signature: Signature,
    needed: Words,
    shape: Words,
    count: usize,
}

fn main() -> Result<()> {
    let mut numbers = std::env::args().filter_map(|it| it.parse::<u64>().ok());
    let (count, first) = (numbers.next().unwrap_or(2000), numbers.next().unwrap_or(0));
    let generator = std::env::args().nth(1).unwrap_or_default();
    ensure!(GENERATORS.contains(&&*generator), "the first argument must be one of {GENERATORS:?}");
    let config = Config::load()?;
    let (backends, mut session) = (Backends::resolve(&config)?, Session::new(&config)?);
    let resources = load_resources(&mut session, &backends, &config)?;
    let draw = |seed| {
        let random = &mut Random::seed_from_u64(seed);
        let (library, language) = (&resources.library, resources.language_version);
        match &*generator {
            "routine" => routine::sample(language, random)?.to_entry(),
            "call" => call::sample(language, random)?.to_entry(),
            "small" => hierarchy::sample(library, language, &SMALL, random)?.to_entry(),
            _ => hierarchy::sample(library, language, &USUAL_SIZE, random)?.to_entry(),
        }
    };
    let is_taken = |entry: &Entry| {
        backends.enabled.iter().any(|it| entry.program.platforms().contains(it.platform))
    };
    let mut seen = HashSet::new();
    let entries =
        (first..).filter_map(draw).filter(is_taken).filter(|it| seen.insert(it.program.hash()));
    let entries = Vec::from_iter(entries.take(count as usize));
    let (mut verdicts, mut groups) = (BTreeMap::<Verdict, usize>::new(), Vec::new());
    for batch in entries.chunks(BATCH) {
        let plan = Plan { backends: &backends.enabled, tracing: Tracing::Off, pristine: false };
        let judgements =
            judge(&mut session, &Vec::from_iter(batch.iter().map(Subject::new)), plan)?;
        let failures = batch.iter().zip(&judgements).map(|(it, judged)| (it, &judged.symptoms[..]));
        let isolated = isolate(&mut session, &backends.enabled, &Vec::from_iter(failures))?;
        for ((entry, judgement), mut calls) in batch.iter().zip(judgements).zip(isolated) {
            *verdicts.entry(judgement.verdict).or_default() += 1;
            if !judgement.verdict.is_finding() && judgement.verdict != Verdict::Ok {
                let reason = judgement.reason.unwrap_or_default();
                println!("== {}: {reason}\n{}", judgement.verdict, entry.program.text());
            }
            if calls.is_empty() {
                calls.extend(judgement.symptoms.into_iter().map(|it| (entry.clone(), it)));
            }
            for (entry, symptom) in calls {
                group(&mut session, &backends, &mut groups, &entry, &symptom)?;
            }
        }
        let seconds = session.cpu_time().as_secs();
        println!("-- {verdicts:?}; {} groups in {seconds} CPU seconds", groups.len());
    }
    for (number, Group { signature, count, shape, .. }) in groups.iter().enumerate() {
        println!("{number:3}: {count:3} x {signature} {shape:?}");
    }
    Ok(())
}

fn group(
    session: &mut Session,
    backends: &Backends,
    groups: &mut Vec<Group>,
    entry: &Entry,
    symptom: &Symptom,
) -> Result<()> {
    let signature = signature(symptom);
    let words = Words::from_iter(entry.lineage.steps.iter().skip(1).map(|it| it.kind.clone()));
    let is_like = |group: &Group| group.signature.could_be(&signature);
    let is_guessed =
        |it: &&mut Group| signature.failure.identifies_a_bug() || it.needed.is_subset(&words);
    if let Some(group) = groups.iter_mut().filter(|it| is_like(it)).find(is_guessed) {
        group.count += 1;
        return Ok(());
    }
    let backend = backends.enabled.iter().find(|it| symptom.backends.contains(&it.name));
    let stage = if signature.failure.shows_in_compiling() { Stage::Compile } else { Stage::Run };
    let (mut search, mut best) =
        (ModelSearch::new(entry).context("no model")?, entry.program.clone());
    let before = session.cpu_time();
    while !search.is_finished() {
        let smaller = search.advance(session, (backend.context("no backend")?, stage), symptom)?;
        best = smaller.unwrap_or(best);
    }
    let needed = words.into_iter().filter(|word| search.needs(word)).collect();
    let shape = search.shape().cloned().unwrap_or_default();
    if let Some(group) = groups.iter_mut().find(|it| is_like(it) && it.shape == shape) {
        (group.count, group.needed) = (group.count + 1, &group.needed & &needed);
        return Ok(());
    }
    let seconds = (session.cpu_time() - before).as_secs();
    println!("== {} ({seconds} s): {symptom}\n{}", groups.len(), best.text());
    groups.push(Group { signature, needed, shape, count: 1 });
    Ok(())
}
