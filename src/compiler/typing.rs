//! Gives entries their skeletons, on the cheapest backend that accepts them.

use super::tuning::{TYPING_CHUNK_BYTES, TYPING_CHUNK_FILES};
use super::{Backend, Backends, Compilation, Outcome, Request, Session, Stage};
use crate::interrupt;
use crate::skeleton::{Entry, MAX_ENTRY_BYTES, Skeleton, touches_outside_world};
use crate::syntax::{Platform, Platforms, Program, SyntaxError};
use anyhow::Result;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Why a file gave no typed entry.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Skipped {
    pub cause: Cause,
    pub detail: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Unreadable,
    NotAProgram,
    PastALimit,
    BadDirective,
    NoBackend,
    /// With the name of the first error.
    Rejected(String),
    CompilerFailed,
    /// The compiler accepts it, and still it has no skeleton.
    NotTyped,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable => "cannot be read",
            Self::NotAProgram => "not a Kotlin program",
            Self::PastALimit => "too large or too deep",
            Self::BadDirective => "has a bad directive",
            Self::NoBackend => "for none of the enabled backends",
            Self::Rejected(name) if name.is_empty() => "rejected by the compiler",
            Self::Rejected(name) => return write!(f, "rejected by the compiler ({name})"),
            Self::CompilerFailed => "the compiler fails on it; try `tce check`",
            Self::NotTyped => "accepted, but could not be typed",
        })
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.cause, self.detail)
    }
}

impl Skipped {
    fn new(cause: Cause, detail: impl fmt::Display) -> Self {
        let detail = format!("{detail:#}").lines().next().unwrap_or_default().to_owned();
        Self { cause, detail }
    }
}

impl From<SyntaxError> for Skipped {
    fn from(error: SyntaxError) -> Self {
        let cause = match error {
            SyntaxError::TooLarge | SyntaxError::TooDeep => Cause::PastALimit,
            SyntaxError::Directive { .. } => Cause::BadDirective,
            _ => Cause::NotAProgram,
        };
        Self::new(cause, error)
    }
}

/// Reads a file that a user has given, without ever holding more of it than an entry can be.
pub fn read_entry(path: &Path) -> Result<Entry, Skipped> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_ENTRY_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Skipped::new(Cause::Unreadable, error))?;
    Ok(as_given_in(path, Entry::from_bytes(&bytes)?)?)
}

/// Takes the paths in the entry's directives from its file's directory, and names misspelt directives.
pub fn as_given_in(file: &Path, entry: Entry) -> Result<Entry, SyntaxError> {
    if entry.skeleton.is_none() {
        let remarks = entry.program.misspelt_directives();
        remarks.iter().for_each(|remark| eprintln!("tce: {}: {remark}", file.display()));
    }
    let file = std::path::absolute(file).unwrap_or_default();
    Ok(Entry { program: entry.program.anchored_at(file.parent().unwrap_or(&file))?, ..entry })
}

/// Hands each of `files` to `take`, in order, as a typed entry or as the reason why it is none.
/// Memory does not grow with their number. No compiler starts if all are typed already.
pub fn load_typed(
    session: &mut Session,
    backends: &Backends,
    files: &[PathBuf],
    mut take: impl FnMut(&Path, Result<Entry, Skipped>) -> Result<()>,
) -> Result<()> {
    let mut rest = files;
    while !rest.is_empty() {
        interrupt::check()?;
        let (mut read, mut bytes) = (Vec::new(), 0);
        for path in rest.iter().take(TYPING_CHUNK_FILES) {
            let entry = read_entry(path);
            bytes += entry.as_ref().map_or(0, |entry| entry.program.text().len());
            read.push(entry);
            if bytes > TYPING_CHUNK_BYTES {
                break;
            }
        }
        let chunk;
        (chunk, rest) = rest.split_at(read.len());
        for (path, entry) in chunk.iter().zip(type_all(session, backends, read)?) {
            take(path, entry)?;
        }
    }
    Ok(())
}

/// A result an entry, in order. A program gains a directive if only the JVM accepts it, or if it
/// must never be run.
pub fn type_entries(
    session: &mut Session,
    backends: &Backends,
    entries: Vec<Entry>,
) -> Result<Vec<Result<Entry, Skipped>>> {
    type_all(session, backends, entries.into_iter().map(Ok).collect())
}

/// An entry on its way through the backends.
struct Attempt {
    entry: Entry,
    failure: Option<Skipped>,
    rejected_on: Option<Platform>,
}

fn type_all(
    session: &mut Session,
    backends: &Backends,
    entries: Vec<Result<Entry, Skipped>>,
) -> Result<Vec<Result<Entry, Skipped>>> {
    let begin = |entry| Attempt { entry, failure: None, rejected_on: None };
    let mut attempts: Vec<Result<_, Skipped>> =
        entries.into_iter().map(|entry| Ok(begin(session.equip(entry?)?))).collect();
    let mut tried = Platforms::NONE;
    for backend in &backends.enabled {
        if tried.contains(backend.platform) {
            continue;
        }
        tried = tried.union(Platforms::only(backend.platform));
        let mut waiting: Vec<&mut Attempt> =
            attempts.iter_mut().flatten().filter(|attempt| attempt.wants(backend)).collect();
        if waiting.is_empty() {
            continue;
        }
        let programs: Vec<&Program> = waiting.iter().map(|it| &it.entry.program).collect();
        let request = Request { types: true, ..Request::to(Stage::Check) };
        let outcomes = session.compile(backend, &programs, request)?;
        for (attempt, outcome) in waiting.iter_mut().zip(outcomes) {
            if let Err(skipped) = attempt.take(backend, &outcome) {
                attempt.fail(skipped);
            }
        }
    }
    Ok(attempts.into_iter().map(|attempt| attempt?.finish()).collect())
}

impl Attempt {
    /// After one failure only the JVM is worth a try: old tests use its library without saying so.
    fn wants(&self, backend: &Backend) -> bool {
        let program = &self.entry.program;
        let judged = program.platforms();
        let platforms = if judged.is_empty() { program.targeted_platforms() } else { judged };
        let is_untried = self.failure.as_ref().is_none_or(|it| it.cause == Cause::NoBackend);
        self.entry.skeleton.is_none()
            && platforms.contains(backend.platform)
            && (is_untried || backend.platform == Platform::Jvm)
    }

    fn take(&mut self, backend: &Backend, outcome: &Outcome) -> Result<(), Skipped> {
        let on = &backend.name;
        let (cause, detail) = match &outcome.compilation {
            Compilation::Accepted => return self.accept(outcome),
            Compilation::Rejected(errors) => {
                self.rejected_on = Some(backend.platform);
                let error = errors.first();
                let line = error.and_then(|it| it.offset).map(|it| self.entry.program.line_of(it));
                let at = line.map(|line| format!(", line {line}")).unwrap_or_default();
                let (name, message) = error.map_or(("", ""), |it| (&it.name, &it.message));
                (Cause::Rejected(name.into()), format!("{on}{at}: {message}"))
            }
            Compilation::Crashed(crash) => {
                let class = crash.causes.last().map_or("a crash", |root| &root.class);
                (Cause::CompilerFailed, format!("{on}: {class}"))
            }
            Compilation::TooSlow(slowness) => (Cause::CompilerFailed, format!("{on}: {slowness}")),
            Compilation::TimedOut => (Cause::CompilerFailed, format!("{on}: it does not finish")),
            Compilation::Exhausted(how) => (Cause::CompilerFailed, format!("{on}: {how}")),
            Compilation::Unsupported(why) => (Cause::NoBackend, format!("{on}: {why}")),
        };
        Err(Skipped::new(cause, detail))
    }

    fn accept(&mut self, outcome: &Outcome) -> Result<(), Skipped> {
        let mut program = self.entry.program.clone();
        if let Some(platform) = self.rejected_on {
            program = program.with_directive("TARGET_BACKEND: JVM")?;
            if program.targeted_platforms().contains(platform) {
                let name = platform.name().to_uppercase();
                program = program.with_directive(&format!("DONT_TARGET_EXACT_BACKEND: {name}"))?;
            }
        }
        let skeleton = Skeleton::build(&program, &outcome.facts)
            .map_err(|error| Skipped::new(Cause::NotTyped, error))?;
        if touches_outside_world(&program, &skeleton) {
            program = program.marked_compile_only()?;
        }
        self.entry.program = program;
        self.entry.skeleton = Some(skeleton);
        Ok(())
    }

    /// The JVM's errors are the more telling, but a crash elsewhere matters more than they do.
    fn fail(&mut self, skipped: Skipped) {
        if self.failure.as_ref().is_none_or(|earlier| earlier.cause < Cause::CompilerFailed) {
            self.failure = Some(skipped);
        }
    }

    fn finish(self) -> Result<Entry, Skipped> {
        if self.entry.skeleton.is_some() {
            return Ok(self.entry);
        }
        Err(self.failure.unwrap_or_else(|| {
            let names: Vec<_> = self.entry.program.platforms().iter().map(Platform::name).collect();
            let platforms =
                if names.is_empty() { "no known platform".into() } else { names.join(", ") };
            Skipped::new(Cause::NoBackend, format!("it is for {platforms}"))
        }))
    }
}
