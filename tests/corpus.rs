//! Every seed in `corpus/` is a correct program that the default compiler gets right.

mod common;

use std::collections::BTreeSet;
use tce::internals::compiler::{Backends, Compilation, Ending, Outcome, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::syntax::Program;

/// Each seed with its path from `corpus/`.
fn seeds() -> Vec<(String, Program)> {
    let corpus = common::in_repository("corpus");
    let files = program_files(std::slice::from_ref(&corpus)).unwrap();
    let read = |file: &std::path::PathBuf| {
        let name = file.strip_prefix(&corpus).unwrap().display().to_string();
        let program = Program::from_bytes(&std::fs::read(file).unwrap());
        let program = program.unwrap_or_else(|error| panic!("{name}: {error}"));
        (name, program)
    };
    files.iter().map(read).collect()
}

fn fault(outcome: &Outcome) -> Option<String> {
    Some(match (&outcome.compilation, outcome.run.as_ref().map(|run| &run.ending)) {
        (Compilation::Accepted, Some(Ending::Returned(Some(text)))) if text == "OK" => return None,
        (Compilation::Accepted, ending) => format!("{ending:?}"),
        (Compilation::Crashed(crash), _) => {
            let root = crash.causes.last().unwrap();
            format!("{} at {:?}", root.class, root.frames.first())
        }
        (compilation, _) => format!("{compilation:?}"),
    })
}

#[test]
fn seeds_are_small_self_checking_and_share_few_flags() {
    let seeds = seeds();
    assert!(seeds.len() >= 300, "only {} seeds", seeds.len());
    for (name, program) in &seeds {
        assert_eq!(name.matches('/').count(), 1, "{name} belongs in its language area's folder");
        assert!(program.text().lines().count() <= 40, "{name} is longer than 40 lines");
        assert!(program.expectation().returns_ok && !program.is_marked_compile_only(), "{name}");
        assert_eq!(program.platforms(), program.targeted_platforms(), "{name} has a known bug");
    }
    // Programs with different flags cannot share a batch.
    let flags: BTreeSet<_> = seeds.iter().map(|(_, program)| program.flags()).collect();
    assert!(flags.len() <= 6, "{flags:#?}");
}

#[test]
fn every_seed_returns_ok_on_every_platform_that_it_targets() {
    let mut config = Config::default();
    config.set_backends("native,jvm,js,wasm");
    let backends = Backends::resolve(&config).unwrap();
    assert_eq!(backends.enabled.len(), 4, "{:?}", backends.notices);
    let mut session = Session::new(&config).unwrap();
    let seeds = seeds();

    let mut faults = Vec::new();
    for backend in &backends.enabled {
        assert_eq!(backend.cannot_run, None);
        let (names, programs): (Vec<_>, Vec<_>) = seeds
            .iter()
            .filter(|(_, program)| program.platforms().contains(backend.platform))
            .map(|(name, program)| (name, program))
            .unzip();
        let outcomes = session.compile(backend, &programs, Request::to(Stage::Run)).unwrap();
        for (name, outcome) in names.into_iter().zip(&outcomes) {
            faults
                .extend(fault(outcome).map(|fault| format!("{name} on {}: {fault}", backend.name)));
        }
    }
    // A campaign loads its seeds without clang, which one with a C callback must not need.
    let native = seeds.iter().filter(|(name, _)| name.starts_with("native/"));
    let (names, programs): (Vec<_>, Vec<_>) = native.map(|(name, program)| (name, program)).unzip();
    let outcomes =
        session.compile(&backends.enabled[0], &programs, Request::to(Stage::Compile)).unwrap();
    for (name, outcome) in names.into_iter().zip(outcomes) {
        assert_eq!(outcome.compilation, Compilation::Accepted, "{name}");
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
