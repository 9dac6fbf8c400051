//! How well each kind of evidence tells whether two sightings with one failure show one bug.

use super::Labelled;
use anyhow::Result;
use std::collections::BTreeSet;
use tce::internals::compiler::{Backends, Probes, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::syntax::Program;

/// A block is rare if the programs of at most this many bugs reach it.
const RARE: usize = 3;

/// With a session, blocks are scored too.
pub fn compare(session: Option<&mut Session>, sightings: &[Labelled]) -> Result<()> {
    let record = |index: usize| &sightings[index].record;
    println!("  of the pairs with one failure that the evidence speaks of:");
    report("needed steps", sightings, |a, b| {
        Some(record(a).explanation.cause.as_ref()? == record(b).explanation.cause.as_ref()?)
    });
    report("shape", sightings, |a, b| Some(record(a).shape()? == record(b).shape()?));
    let phase = |index| record(index).detail.split_once("[IR VALIDATION]")?.1.split(':').next();
    report("first phase with invalid IR", sightings, |a, b| Some(phase(a)? == phase(b)?));
    let backends = |index| BTreeSet::from_iter(&record(index).backends);
    report("backends and variants", sightings, |a, b| Some(backends(a) == backends(b)));
    let releases = |index| Some(&record(index).assessment.releases).filter(|it| !it.is_empty());
    report("releases", sightings, |a, b| Some(releases(a)? == releases(b)?));
    let are_small = |a, b| {
        [a, b].iter().all(|&it| record(it).explanation.trigger.is_some() || record(it).reduced)
    };
    for least in [0.45, 0.6] {
        report(&format!("constructs, from {least}"), sightings, |a, b| {
            are_small(a, b)
                .then(|| sightings[a].features.similarity(&sightings[b].features) >= least)
        });
    }
    let Some(session) = session else { return Ok(()) };
    let rare = rare_blocks(session, sightings)?;
    for least in [0.1, 0.3] {
        report(&format!("rare blocks, from {least}"), sightings, |a, b| {
            let (one, other) = (rare[a].as_ref()?, rare[b].as_ref()?);
            let shared = one.intersection(other).count();
            let all = (one.count() + other.count() - shared).max(1);
            are_small(a, b).then_some(shared as f64 / all as f64 >= least)
        });
    }
    Ok(())
}

/// On the JVM. A program that crashes the compiler has no coverage.
fn rare_blocks(session: &mut Session, sightings: &[Labelled]) -> Result<Vec<Option<Probes>>> {
    let jvm = Backends::resolve(&Config { backends: vec!["jvm".into()], ..Config::default() })?;
    let runs = |it: &&Labelled| !it.record.signature.failure.shows_in_compiling();
    let programs = sightings.iter().filter(runs).map(|it| Program::parse(&*it.program));
    let programs = programs.collect::<Result<Vec<_>, _>>()?;
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let mut outcomes =
        session.compile(&jvm.enabled[0], &Vec::from_iter(&programs), request)?.into_iter();
    let reached =
        Vec::from_iter(sightings.iter().map(|it| runs(&it).then(|| outcomes.next()?.coverage)?));
    // What more than n bugs reach, for each n up to RARE.
    let mut common = vec![Probes::default(); RARE + 1];
    for bug in BTreeSet::from_iter(sightings.iter().map(|it| &it.bug)) {
        let mut own = Probes::default();
        let its = sightings.iter().zip(&reached).filter(|(sighting, _)| sighting.bug == *bug);
        its.flat_map(|(_, probes)| probes).for_each(|probes| own.add_all(probes));
        for level in (1..=RARE).rev() {
            let again = common[level - 1].intersection(&own);
            common[level].add_all(&again);
        }
        common[0].add_all(&own);
    }
    Ok(reached.iter().map(|probes| Some(probes.as_ref()?.without(&common[RARE]))).collect())
}

fn report(name: &str, sightings: &[Labelled], joins: impl Fn(usize, usize) -> Option<bool>) {
    // For two bugs and for one: the pairs that it joins, and all.
    let mut counts = [(0, 0); 2];
    for (a, first) in sightings.iter().enumerate() {
        for (b, second) in sightings.iter().enumerate().skip(a + 1) {
            let failure = &first.record.signature.failure;
            let is_open =
                *failure == second.record.signature.failure && !failure.identifies_a_bug();
            if let Some(is_joined) = is_open.then(|| joins(a, b)).flatten() {
                let (joined, all) = &mut counts[usize::from(first.bug == second.bug)];
                (*joined, *all) = (*joined + usize::from(is_joined), *all + 1);
            }
        }
    }
    let [(wrong, different), (right, same)] = counts;
    println!(
        "    {name}: joins {right} of {same} with one bug, and {wrong} of {different} with two"
    );
}
