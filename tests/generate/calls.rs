//! Generated calls.

use super::*;
use tce::internals::call::{Calls, mechanism, sample};
use tce::internals::oracle::{Plan, Subject, Tracing, judge};
use tce::internals::triage::ModelSearch;

fn programs(resources: &Resources) -> impl Iterator<Item = Calls> + use<> {
    let language = resources.language_version;
    (0..).filter_map(move |seed| sample(language, &mut Random::seed_from_u64(seed)))
}

/// The compiler's known bugs with calls all take one of these.
fn is_plain(calls: &Calls) -> bool {
    let shape = calls.shape();
    !["inlining", "enum", "exposed boxes", "modules"].iter().any(|&it| shape.contains(it))
}

#[test]
fn calls_compile_and_give_back_what_they_were_given() {
    let mut bench = bench();
    let plain = programs(&bench.resources).filter(is_plain);
    let entries = Vec::from_iter(plain.take(40).flat_map(|it| it.to_entry()));
    let outcomes = bench.compile(&Vec::from_iter(entries.iter().map(|it| &it.program)), Stage::Run);
    assert_eq!(outcomes.len(), 40);
    for (entry, outcome) in entries.iter().zip(&outcomes) {
        assert!(routines::returns_ok(outcome), "{outcome:?}\n{}", entry.program.text());
    }
}

/// The trophy `value-class-default-of-inline`.
#[test]
fn a_value_that_is_boxed_twice_is_noticed_and_reduced_on_the_model() {
    let Bench { session, backends, resources } = &mut *bench();
    let needed = ["default argument", "function call", "inlining", "value class as argument"];
    let needed = BTreeSet::from(needed.map(String::from));
    let has_it = |it: BTreeSet<String>| {
        it.is_superset(&needed)
            && it.contains("Result as argument")
            && !it.contains("type parameter")
    };
    let likely = programs(resources).filter(|it| it.shapes_of_calls().any(has_it));
    let entries = Vec::from_iter(likely.take(6).flat_map(|it| it.to_entry()));
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Off, pristine: false };
    let judged = judge(session, &Vec::from_iter(entries.iter().map(Subject::new)), plan).unwrap();
    let (entry, symptom) = entries
        .iter()
        .zip(&judged)
        .find_map(|(it, judged)| Some((it, judged.symptoms.first()?)))
        .unwrap();

    let (mut search, mut best) = (ModelSearch::new(entry).unwrap(), entry.program.clone());
    while !search.is_finished() {
        let on = (&backends.enabled[0], Stage::Run);
        best = search.advance(session, on, symptom).unwrap().unwrap_or(best);
    }
    assert_eq!(mechanism(search.shape().unwrap()), Some(needed), "{}", best.text());
    assert!(best.text().lines().count() <= 15, "{}", best.text());
}
