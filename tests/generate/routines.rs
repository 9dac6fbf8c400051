//! Generated routines.

use super::*;
use tce::internals::oracle::{Evidence, Symptom};
use tce::internals::routine::{Routine, sample};
use tce::internals::triage::ModelSearch;

fn routines(resources: &Resources) -> impl Iterator<Item = Routine> + use<> {
    let language = resources.language_version;
    (0..).filter_map(move |seed| sample(language, &mut Random::seed_from_u64(seed)))
}

pub fn returns_ok(outcome: &Outcome) -> bool {
    outcome.run.as_ref().is_some_and(|it| it.ending == Ending::Returned(Some("OK".into())))
}

#[test]
fn routines_compile_and_log_what_the_interpreter_does() {
    let mut bench = bench();
    let entries = Vec::from_iter(routines(&bench.resources).take(40).flat_map(|it| it.to_entry()));
    let outcomes = bench.compile(&Vec::from_iter(entries.iter().map(|it| &it.program)), Stage::Run);
    assert_eq!(outcomes.len(), 40);
    for (entry, outcome) in entries.iter().zip(&outcomes) {
        assert!(returns_ok(outcome), "{outcome:?}\n{}", entry.program.text());
    }
}

/// A fault is planted in the class files: the enum's `MID` gets another name.
#[test]
fn a_wrong_log_is_reduced_on_the_model() {
    let mut bench = bench();
    let logs_it = |it: &Routine| it.text().split("log == ").last().unwrap().contains("MID");
    let entry = routines(&bench.resources).find(logs_it).unwrap().to_entry().unwrap();
    let mut session = bench.session.share();
    session.tamper_with_code(|code| {
        for file in
            code.files.iter().filter(|file| file.extension().is_some_and(|it| it == "class"))
        {
            let mut bytes = std::fs::read(file).unwrap();
            if let Some(at) = bytes.windows(6).position(|it| it == b"\x01\x00\x03MID") {
                bytes[at + 5] = b'X';
            }
            std::fs::write(file, bytes).unwrap();
        }
    });
    let evidence = Evidence::FailedSelfCheck { thrown: None, detail: String::new() };
    let symptom = Symptom { backends: vec![], witnesses: vec![], traced: false, evidence };
    let (mut search, mut best) = (ModelSearch::new(&entry).unwrap(), entry.program.clone());
    while !search.is_finished() {
        let on = (&bench.backends.enabled[0], Stage::Run);
        best = search.advance(&mut session, on, &symptom).unwrap().unwrap_or(best);
    }
    assert!(best.text().lines().count() <= 10 && best.text().contains("MID \""), "{}", best.text());
    assert_eq!(Vec::from_iter(search.shape().unwrap()), ["enum"]);
    assert!(returns_ok(&bench.compile(&[&best], Stage::Run)[0]), "{}", best.text());
}
