//! One warm compiler for the tests that judge their own programs.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use tce::internals::compiler::{Backends, Session};
use tce::internals::config::{Config, DEFAULT_KOTLIN};
use tce::internals::oracle::{Judgement, Plan, Subject, Tracing, judge};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;

pub fn config(backends: &str) -> Config {
    let mut config = Config { releases: vec![DEFAULT_KOTLIN.into()], ..Config::default() };
    config.set_backends(backends);
    config
}

pub fn backends(names: &str) -> Backends {
    Backends::resolve(&config(names)).unwrap()
}

pub fn session() -> MutexGuard<'static, Session> {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&config("")).unwrap().into());
    SESSION.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn entry(text: &str) -> Entry {
    Entry::untyped(Program::parse(text).unwrap())
}

/// In one batch.
pub fn judge_all<const N: usize>(backends: &Backends, texts: [&str; N]) -> [Judgement; N] {
    let entries = texts.map(entry);
    let plan = Plan { backends: &backends.enabled, tracing: Tracing::Off, pristine: false };
    judge(&mut session(), &entries.each_ref().map(Subject::new), plan).unwrap().try_into().unwrap()
}
