//! Generated hierarchies, and fills that call Java.

use super::*;
use tce::internals::hierarchy::{Resolved, SOURCE, USUAL_SIZE, isolate, sample};
use tce::internals::oracle::{Evidence, Symptom};
use tce::internals::triage::{Catalogue, ModelSearch};

/// The compiler's own bugs fail about one in twelve, and reject about one in a hundred.
const PROGRAMS: usize = 100;
const PASSING_FLOOR: usize = 84;
const COMPILING_FLOOR: usize = 95;
/// Steering away from the trophies must leave most hierarchies.
const MOST_AVOIDED: usize = 35;

fn hierarchies(resources: &Resources) -> impl Iterator<Item = Entry> {
    (0..).filter_map(|seed| {
        let random = &mut Random::seed_from_u64(seed);
        sample(&resources.library, resources.language_version, &USUAL_SIZE, random)?.to_entry()
    })
}

fn result(outcome: &Outcome) -> Option<&str> {
    match &outcome.run.as_ref()?.ending {
        Ending::Returned(text) => text.as_deref(),
        _ => None,
    }
}

#[test]
fn hierarchies_compile_and_do_what_their_models_say() {
    let mut bench = bench();
    let entries = Vec::from_iter(hierarchies(&bench.resources).take(PROGRAMS));
    for part in [".java", "Iterator", "// MODULE"] {
        assert!(entries.iter().any(|it| it.program.text().contains(part)), "{part}");
    }
    let outcomes = bench.compile(&Vec::from_iter(entries.iter().map(|it| &it.program)), Stage::Run);
    let rejected = outcomes.iter().filter(|it| matches!(it.compilation, Compilation::Rejected(_)));
    let rejected = Vec::from_iter(rejected.map(|it| &it.compilation));
    assert!(PROGRAMS - rejected.len() >= COMPILING_FLOOR, "{rejected:#?}");
    let passing = outcomes.iter().filter(|it| result(it) == Some("OK")).count();
    assert!(passing >= PASSING_FLOOR, "{passing} pass");

    let catalogue = Catalogue::load(&Config::default()).unwrap();
    let causes = Vec::from_iter(catalogue.causes(&bench.backends.toolchain).cloned());
    let (avoided, rest): (Vec<_>, Vec<_>) = (entries.iter().zip(&outcomes))
        .partition(|(it, _)| Resolved::of_entry(it).unwrap().has_any_cause(SOURCE, &causes));
    let failing =
        |all: &[(_, &Outcome)]| all.iter().filter(|it| result(it.1) != Some("OK")).count();
    let (spared, left) = (failing(&avoided), failing(&rest));
    let figures = format!("{} are avoided, with {spared} failures; {left} remain", avoided.len());
    println!("{figures}");
    assert!(avoided.len() <= MOST_AVOIDED && spared >= left, "{figures}");
}

/// A fault is planted in the class files: every `log.add` of a class's name logs another.
#[test]
fn a_failed_call_is_named_isolated_and_reduced_on_the_model() {
    let mut bench = bench();
    let is_plain = |it: &Entry| {
        let text = it.program.text();
        !text.contains("// FILE")
            && text.contains("log.add(\"A\")")
            && text.matches(", \"A\"").count() > 1
    };
    let entry = hierarchies(&bench.resources).find(is_plain).unwrap();
    let mut session = bench.session.share();
    session.tamper_with_code(|code| {
        for file in code.files.iter().filter(|file| file.ends_with("A.class")) {
            let mut bytes = std::fs::read(file).unwrap();
            // The constant pool's entry for the string. In a batch the class's name is longer.
            if let Some(at) = bytes.windows(4).position(|it| it == [1, 0, 1, b'A']) {
                bytes[at + 3] = b'Z';
            }
            std::fs::write(file, bytes).unwrap();
        }
    });
    let (backend, request) = (&bench.backends.enabled[0], Request::to(Stage::Run));
    let outcomes = session.compile(backend, &[&entry.program; 2], request).unwrap();
    let failures = result(&outcomes[0]).unwrap();
    assert!(failures.matches(": wrong override or argument").count() > 1, "{failures}");

    let call = isolate(&entry, failures).remove(0);
    let evidence = Evidence::FailedSelfCheck { thrown: None, detail: String::new() };
    let symptom = Symptom { backends: vec![], witnesses: vec![], traced: false, evidence };
    let (mut search, mut best) = (ModelSearch::new(&call).unwrap(), call.program.clone());
    while !search.is_finished() {
        best =
            search.advance(&mut session, (backend, Stage::Run), &symptom).unwrap().unwrap_or(best);
    }
    assert!(best.text().lines().count() <= 10, "{}", best.text());
    assert!(Resolved::of_entry(&entry).unwrap().shape().len() > search.shape().unwrap().len());
    assert_eq!(result(&bench.compile(&[&best], Stage::Run)[0]), Some("OK"), "{}", best.text());
}

#[test]
fn fills_call_a_seeds_java_declarations() {
    let seed = "// TARGET_BACKEND: JVM\n// FILE: Gauge.java\npublic class Gauge {\n\
        public Gauge(int start) {}\n    public int scaled(int by) { return by; }\n\
        public static String unit() { return \"mm\"; }\n    private int hidden() { return 0; }\n}\n\
        // FILE: main.kt\nfun box(): String {\n    val n = 1 + 2\n    val label = \"n\" + n\n\
        return if (label.length > n - 2) \"OK\" else label\n}\n";
    let mut bench = bench();
    let parent = bench.typed(&[seed]).remove(0);
    let mutants = bench.mutants(&parent, None, 20);
    let uses = |call: &str| {
        mutants.iter().any(|it| it.program.text().split("main.kt").last().unwrap().contains(call))
    };
    assert_eq!(["Gauge(", "scaled", "unit", "hidden"].map(uses), [true, true, true, false]);
    let outcomes =
        bench.compile(&Vec::from_iter(mutants.iter().map(|it| &it.program)), Stage::Check);
    let valid = outcomes.iter().filter(|it| it.compilation == Compilation::Accepted).count();
    assert!(100 * valid >= VALIDITY_FLOOR * mutants.len(), "{outcomes:?}");
}
