//! Every backend against the real compiler. Tests share one session, since a JVM is slow to warm.

mod common;
#[path = "common/stock.rs"]
mod stock;

#[path = "backends/batches.rs"]
mod batches;
#[path = "backends/configurations.rs"]
mod configurations;
#[path = "backends/confinement.rs"]
mod confinement;
#[path = "backends/endings.rs"]
mod endings;
#[path = "backends/libraries.rs"]
mod libraries;
#[path = "backends/limits.rs"]
mod limits;
#[path = "backends/steps.rs"]
mod steps;

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};
use tce::internals::compiler::*;
use tce::internals::config::Config;
use tce::internals::syntax::Program;

fn config(backends: &str) -> Config {
    let mut config = Config { run_timeout: 1, ..Config::default() };
    config.set_backends(backends);
    config
}

fn backend_of(kotlin: &str, name: &str) -> Backend {
    static RESOLVED: Mutex<BTreeMap<[String; 2], Backend>> = Mutex::new(BTreeMap::new());
    let resolve = || {
        let config = Config { kotlin: kotlin.into(), ..config(name) };
        Backends::resolve(&config).unwrap().enabled.remove(0)
    };
    let mut resolved = RESOLVED.lock().unwrap_or_else(PoisonError::into_inner);
    let backend = resolved.entry([kotlin, name].map(String::from)).or_insert_with(resolve);
    assert_eq!(backend.cannot_run, None);
    backend.clone()
}

fn backend(name: &str) -> Backend {
    backend_of(&Config::default().kotlin, name)
}

/// Tests take turns, so that one JVM of each kind serves them all.
fn with_session<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&config("")).unwrap().into());
    let turn = SESSION.lock().unwrap_or_else(PoisonError::into_inner);
    work(&mut turn.share())
}

fn compile_in(
    session: &mut Session,
    backend: &Backend,
    texts: &[&str],
    request: Request,
) -> Vec<Outcome> {
    let read = |text: &&str| Program::from_bytes(text.as_bytes()).unwrap();
    let programs: Vec<Program> = texts.iter().map(read).collect();
    session.compile(backend, &programs.iter().collect::<Vec<_>>(), request).unwrap()
}

fn compile(backend: &Backend, texts: &[&str], request: Request) -> Vec<Outcome> {
    with_session(|session| compile_in(session, backend, texts, request))
}

fn summary(outcome: &Outcome) -> String {
    let Some(Run { ending, output }) = &outcome.run else {
        return match &outcome.compilation {
            Compilation::Rejected(errors) => {
                format!("{} at {:?}", errors[0].name, errors[0].offset)
            }
            Compilation::Crashed(crash) if crash.after_frontend => "backend crash".into(),
            other => format!("{other:?}"),
        };
    };
    let ending = match ending {
        Ending::Returned(Some(text)) => text.clone(),
        Ending::Threw { class, .. } | Ending::Invalid { class, .. } => class.clone(),
        Ending::Exhausted(_) => "exhausted".into(),
        Ending::Refused(_) => "refused".into(),
        other => format!("{other:?}"),
    };
    ending + &output.lines().take(2).map(|line| format!(" | {line}")).collect::<String>()
}

/// Runs the programs together, and compares the summary of each with the one beside it.
#[track_caller]
fn check(backend: &Backend, cases: &[(&str, &str)]) {
    let texts: Vec<&str> = cases.iter().map(|case| case.0).collect();
    let outcomes = compile(backend, &texts, Request::to(Stage::Run));
    let wrong: Vec<String> = (cases.iter().zip(&outcomes))
        .filter(|((_, expected), outcome)| summary(outcome) != *expected)
        .map(|((text, expected), outcome)| {
            format!("{text}\nexpected {expected}, got {:.600}", format!("{outcome:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "on {}:\n{}", backend.name, wrong.join("\n\n"));
}

const OK: &str = "fun box() = \"OK\"";
