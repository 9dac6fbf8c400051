//! What the oracle backends find in programs that pass on their platform's default backend.

use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tce::internals::compiler::{Backend, Backends, Compilation, Ending, Outcome};
use tce::internals::compiler::{Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::write_atomically;
use tce::internals::oracle::{Evidence, Plan, Subject, Symptom, Tracing, judge, reason_not_to_run};
use tce::internals::skeleton::Entry;
use tce::internals::triage::{signature, standalone};

type Test = (Entry, PathBuf);

/// A signature of reflection is one bug, so only its smallest programs are shown.
const SHOWN_FAULTS: usize = 2;

pub fn measure(tests: &[Test], out: Option<&Path>) -> Result<()> {
    let config = Config::load()?;
    let (backends, mut session) = (Backends::resolve(&config)?, Session::new(&config)?);
    for backend in backends.enabled.iter().filter(|it| it.is_oracle()) {
        let before = session.cpu_time();
        let mut groups: BTreeMap<String, Vec<(&Test, Symptom)>> = BTreeMap::new();
        for (test, symptom) in symptoms(&mut session, backend, tests)? {
            groups.entry(signature(&symptom).to_string()).or_default().push((test, symptom));
        }
        println!("{}: {} s of CPU", backend.name, (session.cpu_time() - before).as_secs());
        for (number, (signature, mut members)) in groups.into_iter().enumerate() {
            println!("{:>5}  {signature}", members.len());
            members.sort_by_key(|((entry, _), _)| entry.program.text().len());
            let is_fault = matches!(members[0].1.evidence, Evidence::Reflection(_));
            members.truncate(if is_fault { SHOWN_FAULTS } else { usize::MAX });
            for (index, ((entry, file), symptom)) in members.into_iter().enumerate() {
                let name = format!("{}-{number}-{index}.kt", backend.name);
                println!("       {name} {}\n         {symptom}", file.display());
                if let Some(out) = out {
                    let reproducer = standalone(&mut session, backend, &entry.program, &symptom)?;
                    write_atomically(&out.join(name), reproducer.text())?;
                }
            }
        }
    }
    Ok(())
}

/// As in a campaign, only what does not simply pass meets the default backend and the judge.
fn symptoms<'a>(
    session: &mut Session,
    backend: &Backend,
    tests: &'a [Test],
) -> Result<Vec<(&'a Test, Symptom)>> {
    let is_for_it = |(entry, _): &&Test| {
        entry.program.platforms().contains(backend.platform)
            && reason_not_to_run(&entry.program, None).is_none()
    };
    let tests = Vec::from_iter(tests.iter().filter(is_for_it));
    let programs = Vec::from_iter(tests.iter().map(|(entry, _)| &entry.program));
    let outcomes = session.compile(backend, &programs, Request::to(Stage::Run))?;
    let ran = outcomes.iter().filter(|it| it.run.is_some()).count();
    let refused =
        outcomes.iter().filter(|it| matches!(it.compilation, Compilation::Unsupported(_))).count();
    println!(
        "{}: {ran} of {} programs ran, and it cannot take {refused}",
        backend.name,
        tests.len()
    );

    let default =
        session.default_backend(backend, backend.platform).context("no default backend")?;
    let mut found = Vec::new();
    for asked in [vec![backend.clone()], vec![default, backend.clone()]] {
        let is_due = |outcome: &Outcome| match returns_ok(outcome) {
            true => asked.len() == 1 && outcome.reflection.is_some(),
            false => asked.len() == 2,
        };
        let due =
            Vec::from_iter(tests.iter().zip(&outcomes).filter(|(_, outcome)| is_due(outcome)));
        let subjects = Vec::from_iter(due.iter().map(|((entry, _), outcome)| Subject {
            known_outcomes: vec![(backend.name.clone(), (*outcome).clone())],
            ..Subject::new(entry)
        }));
        let plan = Plan { backends: &asked, tracing: Tracing::Off, pristine: false };
        for ((test, _), judgement) in due.into_iter().zip(judge(session, &subjects, plan)?) {
            let own =
                judgement.symptoms.into_iter().filter(|it| it.backends == [backend.name.as_str()]);
            found.extend(own.map(|symptom| (*test, symptom)));
        }
    }
    Ok(found)
}

fn returns_ok(outcome: &Outcome) -> bool {
    outcome.run.as_ref().is_some_and(|run| run.ending == Ending::Returned(Some("OK".into())))
}
