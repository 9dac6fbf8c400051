//! `tce doctor`.

use super::Status;
use crate::compiler::{Backend, Backends, Compilation, Ending, Outcome, Request, Session, Stage};
use crate::config::Config;
use crate::engine::own_forms;
use crate::interrupt;
use crate::linux::confinement;
use crate::mutate::Forms;
use crate::syntax::Program;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::io::Write;

const SOUND: &str =
    "fun box(): String {\n    println(listOf(3, 1, 2).sorted())\n    return \"OK\"\n}";
const SOUND_OUTPUT: &str = "[1, 2, 3]\n";
const ILL_TYPED: &str = "fun box(): String = 1";
/// With its error silenced it reaches code that no release can handle it in.
const CRASHING: &str = "@Suppress(\"UNRESOLVED_REFERENCE\")\nfun box() = missing().toString()";

const CONFINED: &str = "programs can write only in their scratch directory, and have no network";
const UNCONFINED: &str =
    "so only plain Kotlin is run: no Java sources, reflection or platform APIs";

/// Prove that each backend compiles, runs and shows a crash, and that your own forms are sound
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce doctor
  tce doctor --kotlin ~/kotlin/dist/kotlinc --backends jvm,js

It exits with 2 if anything needs mending.")]
pub struct Arguments {}

pub fn run(_arguments: Arguments, config: Config) -> Result<Status> {
    let forms = Forms::load(&own_forms(&config.forms)?)?;
    let backends = Backends::resolve(&config)?;
    let mut session = Session::new(&config)?;
    for notice in &backends.notices {
        eprintln!("tce: {notice}");
    }
    writeln!(std::io::stdout(), "Kotlin {}", backends.toolchain.build)?;
    match confinement::why_unavailable() {
        None => writeln!(std::io::stdout(), "ok     confinement: {CONFINED}")?,
        Some(reason) => writeln!(std::io::stdout(), "note   confinement: {reason}, {UNCONFINED}")?,
    }
    let mut report = Report::default();
    for backend in &backends.enabled {
        let is_under_test = backend.toolchain.fingerprint == backends.toolchain.fingerprint;
        report.add(&backend.name, examine(&mut session, backend, is_under_test))?;
    }
    check_own_forms(&mut session, &backends, &forms, &mut report)?;
    ensure!(report.failed.is_empty(), "these need mending: {}", report.failed.join(", "));
    Ok(Status::NothingFound)
}

#[derive(Default)]
struct Report {
    failed: Vec<String>,
}

impl Report {
    fn add(&mut self, subject: &str, result: Result<String>) -> Result<()> {
        interrupt::check()?;
        let (state, text) = match result {
            Ok(text) => ("ok", text),
            Err(problem) => {
                self.failed.push(subject.into());
                ("FAILED", format!("{problem:#}"))
            }
        };
        Ok(writeln!(std::io::stdout(), "{state:<7}{subject}: {text}")?)
    }
}

fn examine(session: &mut Session, backend: &Backend, is_under_test: bool) -> Result<String> {
    let programs = [Program::parse(SOUND)?, Program::parse(ILL_TYPED)?, Program::parse(CRASHING)?];
    let request = Request {
        coverage: is_under_test,
        types: is_under_test && !backend.is_variant,
        ..Request::to(Stage::Run)
    };
    let outcomes = session.compile(backend, &programs.each_ref(), request)?;
    let [sound, ill_typed, crashing] = outcomes.as_slice() else { bail!("an outcome is missing") };
    ensure!(sound.compilation == Compilation::Accepted, "a sound program {}", fate(sound));
    let is_rejected = matches!(ill_typed.compilation, Compilation::Rejected(_));
    ensure!(is_rejected, "an ill-typed program {}", fate(ill_typed));
    let has_crashed = matches!(crashing.compilation, Compilation::Crashed(_));
    ensure!(has_crashed, "a program that should crash the compiler {}", fate(crashing));
    let probes = sound.coverage.as_ref().map_or(0, |probes| probes.count());
    ensure!(!request.coverage || probes > 0, "the instrumented compiler reports no coverage");
    ensure!(!request.types || !sound.facts.is_empty(), "the type plugin reports no types");

    let reason = backend.cannot_run.as_deref().unwrap_or_default();
    let run =
        sound.run.as_ref().with_context(|| format!("it compiles, but cannot run: {reason}"))?;
    ensure!(returns_ok(sound), "a sound program {}", fate(sound));
    ensure!(run.output == SOUND_OUTPUT, "a program printed {:?}, not {SOUND_OUTPUT:?}", run.output);
    let coverage = if request.coverage { format!("; {probes} probes hit") } else { String::new() };
    Ok(format!("compiles, rejects, runs and shows a crash{coverage}"))
}

/// A form must keep the meaning of what it wraps, or a campaign would report false bugs.
fn check_own_forms(
    session: &mut Session,
    backends: &Backends,
    forms: &Forms,
    report: &mut Report,
) -> Result<()> {
    let version = backends.toolchain.version;
    let mut probes = forms.probes((version.0, version.1));
    probes.retain(|probe| !probe.is_built_in);
    let mut results: Vec<Result<Vec<&str>>> = probes.iter().map(|_| Ok(Vec::new())).collect();
    for backend in backends.enabled.iter().filter(|backend| !backend.is_variant) {
        let mut open: Vec<_> = probes.iter().zip(&mut results).collect();
        open.retain(|(probe, _)| probe.program.platforms().contains(backend.platform));
        let programs: Vec<&Program> = open.iter().map(|(probe, _)| &probe.program).collect();
        let request = Request { coverage: true, ..Request::to(Stage::Run) };
        for ((probe, result), outcome) in
            open.into_iter().zip(session.compile(backend, &programs, request)?)
        {
            let Ok(passed_on) = result else { continue };
            let case = match &outcome.compilation {
                Compilation::Accepted if outcome.run.is_none() || returns_ok(&outcome) => {
                    passed_on.push(&backend.name);
                    continue;
                }
                Compilation::Rejected(errors) => errors[0].offset.and_then(|at| probe.case_at(at)),
                _ => None,
            };
            let case = case.map(|case| format!(" (wrapping: {case})")).unwrap_or_default();
            *result =
                Err(anyhow!("{}: on {} it {}{case}", probe.origin, backend.name, fate(&outcome)));
        }
    }
    for (probe, result) in probes.iter().zip(results) {
        let summary = result.map(|passed_on| match passed_on.is_empty() {
            true => "not checked, since it is for no default backend in use".into(),
            false => format!("keeps the meaning on {}", passed_on.join(", ")),
        });
        report.add(&format!("form {}", probe.form), summary)?;
    }
    Ok(())
}

fn returns_ok(outcome: &Outcome) -> bool {
    outcome.run.as_ref().is_some_and(|run| run.ending == Ending::Returned(Some("OK".into())))
}

/// Completes "the program ...".
fn fate(outcome: &Outcome) -> String {
    match (&outcome.compilation, outcome.run.as_ref().map(|run| &run.ending)) {
        (failed, _) if *failed != Compilation::Accepted => failed.to_string(),
        (_, None | Some(Ending::Returned(None) | Ending::NoEntryPoint)) => {
            "compiled, and returned no String".into()
        }
        (_, Some(Ending::Returned(Some(text)))) => format!("returned {text:?}"),
        (_, Some(Ending::Threw { detail, .. })) => format!("threw {detail}"),
        (_, Some(Ending::Invalid { class, detail })) => format!("is ill-formed: {class}: {detail}"),
        (_, Some(Ending::Died(reason) | Ending::Exhausted(reason))) => format!("died: {reason}"),
        (_, Some(Ending::Refused(reason) | Ending::Unloadable(reason))) => {
            format!("could not run: {reason}")
        }
        (_, Some(Ending::StackOverflow)) => "ran out of stack".into(),
        (_, Some(Ending::TimedOut)) => "ran longer than run_timeout".into(),
    }
}
