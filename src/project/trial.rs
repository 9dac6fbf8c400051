//! Typing and running would-be seeds, to learn where their tests pass.

use crate::compiler::typing::{Cause, Skipped, type_entries};
use crate::compiler::{Backend, Backends, Compilation, Ending, Outcome, Request, Session, Stage};
use crate::oracle::reason_not_to_run;
use crate::skeleton::Entry;
use crate::syntax::{Platform, Platforms, Program};
use anyhow::Result;

/// Why a test gives no seed, or none for one platform.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}: {detail}")]
pub struct Failure {
    pub cause: String,
    pub detail: String,
    pub(super) blame: Blame,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Blame {
    /// The program is not one for this platform.
    Program,
    /// A bug, if the code was written for this platform.
    Unclear,
    Compiler,
}

impl From<Skipped> for Failure {
    fn from(Skipped { cause, detail }: Skipped) -> Self {
        let blame = if cause == Cause::CompilerFailed { Blame::Compiler } else { Blame::Program };
        Self { cause: cause.to_string(), detail, blame }
    }
}

/// One slice of one test.
pub struct Trial {
    /// It has no skeleton if no compiler accepted it.
    pub entry: Entry,
    /// The platforms whose source sets give this slice.
    pub home: Platforms,
    /// Where it returns `OK`, or compiles if it may not be run.
    pub passes: Platforms,
    pub failures: Vec<(Option<Platform>, Failure)>,
}

/// One backend for each platform that is enabled.
pub fn default_backends(backends: &Backends) -> Vec<&Backend> {
    let first = |platform| backends.enabled.iter().find(|it| it.platform == platform);
    Platform::ALL.into_iter().filter_map(first).collect()
}

/// The platform's name in a directive.
pub fn directive_name(platform: Platform) -> String {
    platform.name().to_uppercase()
}

/// The programs have the code of `home`, which alone may accept them.
pub fn typed(
    session: &mut Session,
    backends: &Backends,
    programs: &[&Program],
    home: Platform,
) -> Result<Vec<Result<Entry, Skipped>>> {
    let entries = programs.iter().map(|&it| Entry::untyped(it.clone())).collect();
    let mut typed = type_entries(session, backends, entries)?;
    // Typing gives up before it comes to these two.
    if matches!(home, Platform::Js | Platform::Wasm) {
        let directive = format!("TARGET_BACKEND: {}", directive_name(home));
        let (mut failed, mut narrowed) = (Vec::new(), Vec::new());
        for (result, program) in typed.iter_mut().zip(programs).filter(|(it, _)| it.is_err()) {
            if let Ok(program) = program.with_directive(&directive) {
                failed.push(result);
                narrowed.push(Entry::untyped(program));
            }
        }
        for (result, again) in failed.into_iter().zip(type_entries(session, backends, narrowed)?) {
            *result = again;
        }
    }
    Ok(typed)
}

/// Tries each program on every platform, since the code for one often suits the others.
pub fn try_all(
    session: &mut Session,
    backends: &Backends,
    programs: &[&Program],
    home: Platform,
) -> Result<Vec<Trial>> {
    let begin = |(typed, &program): (Result<Entry, Skipped>, &&Program)| {
        let (entry, failures) = match typed {
            Ok(entry) => (entry, vec![]),
            Err(why) => (Entry::untyped(program.clone()), vec![(None, why.into())]),
        };
        Trial { entry, home: Platforms::only(home), passes: Platforms::NONE, failures }
    };
    let typed = typed(session, backends, programs, home)?;
    let mut trials = Vec::from_iter(typed.into_iter().zip(programs).map(begin));
    for backend in default_backends(backends) {
        for stage in [Stage::Run, Stage::Check] {
            let is_due = |Trial { entry: Entry { program, skeleton, .. }, .. }: &Trial| {
                skeleton.is_some()
                    && program.platforms().contains(backend.platform)
                    && reason_not_to_run(program, skeleton.as_ref()).is_none()
                        == (stage == Stage::Run)
            };
            let due = Vec::from_iter(trials.iter_mut().filter(|it| is_due(it)));
            let programs = Vec::from_iter(due.iter().map(|it| &it.entry.program));
            let outcomes = session.compile(backend, &programs, Request::to(stage))?;
            for (trial, outcome) in due.into_iter().zip(outcomes) {
                match failure(backend, &outcome) {
                    Some(failure) => trial.failures.push((Some(backend.platform), failure)),
                    None => trial.passes = trial.passes.union(Platforms::only(backend.platform)),
                }
            }
        }
    }
    Ok(trials)
}

fn failure(backend: &Backend, Outcome { compilation, run, .. }: &Outcome) -> Option<Failure> {
    let fails = |blame, detail: &str| ("the test does not pass".into(), blame, detail.into());
    let (cause, blame, detail): (String, _, String) = match compilation {
        Compilation::Accepted => match &run.as_ref()?.ending {
            Ending::Returned(Some(result)) if result == "OK" => return None,
            Ending::Threw { detail, .. } | Ending::Died(detail) => fails(Blame::Unclear, detail),
            Ending::Invalid { detail, .. } => fails(Blame::Compiler, detail),
            Ending::Returned(_) | Ending::NoEntryPoint => {
                fails(Blame::Program, "it was not called")
            }
            Ending::StackOverflow => fails(Blame::Program, "its stack overflows"),
            Ending::TimedOut => fails(Blame::Program, "it takes longer than run_timeout"),
            Ending::Exhausted(why) | Ending::Refused(why) | Ending::Unloadable(why) => {
                fails(Blame::Program, why)
            }
        },
        Compilation::Rejected(errors) => {
            let cause = Cause::Rejected(errors[0].name.clone());
            (cause.to_string(), Blame::Program, errors[0].message.clone())
        }
        Compilation::Unsupported(why) => {
            (Cause::NoBackend.to_string(), Blame::Program, why.clone())
        }
        other => (Cause::CompilerFailed.to_string(), Blame::Compiler, format!("it {other}")),
    };
    let detail = format!("{}: {}", backend.name, detail.lines().next().unwrap_or_default());
    Some(Failure { cause, detail, blame })
}
