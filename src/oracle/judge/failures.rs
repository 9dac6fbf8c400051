//! Runs that are wrong by themselves: bad output, failed self-checks, overflows and hangs.

use super::differences::{closest_witness, find_differences, traced_difference};
use super::report::Report;
use crate::compiler::{Ending, Run};
use crate::oracle::case::{Against, Question, Variant, returns_ok};
use crate::oracle::verdict::{Evidence, Excuse, Symptom};
use crate::portable;
use crate::syntax::{Platform, WRONG_BRANCH};

pub fn examine_runs(report: &mut Report, variant: Variant) {
    let case = report.case;
    let checks_itself = case.checks_itself();
    let (mut broken, mut failing, mut sound) = (vec![], vec![], vec![]);
    for (backend, run) in case.runs(variant) {
        let Some(behaviour) = case.behaviour(variant, backend) else { continue };
        // Whether a `box()` that never returns was to return a String is in its declaration.
        if case.program().expectation().returns_ok && !matches!(run.ending, Ending::Returned(_)) {
            (report.needs.tree, report.needs.types) = (true, report.needs.types || !checks_itself);
        }
        match (&run.ending, limit_behind(run)) {
            (_, Some(limit)) => report.note_limit(variant, limit),
            (Ending::Invalid { .. } | Ending::Died(_), _) => broken.push((backend, run)),
            _ if checks_itself && behaviour.has_ended() && !returns_ok(run) => {
                failing.push((backend, run));
            }
            _ => sound.push((backend, behaviour)),
        }
    }
    let ended = sound.iter().filter(|(_, behaviour)| behaviour.has_ended());
    let witnesses: Vec<usize> = ended.map(|(backend, _)| *backend).collect();
    find_bad_output(report, variant, &broken, &witnesses);
    find_failed_self_checks(report, variant, &failing, &witnesses);
    if variant == Variant::Plain {
        find_overflows(report, &witnesses);
        find_hangs(report, &witnesses);
    }
    find_differences(report, variant, &sound);
}

/// Whether a run that is wrong by itself has no excuse. One that has is not examined further.
fn stands(
    report: &mut Report,
    variant: Variant,
    odd: usize,
    witnesses: &[usize],
    evidence: &Evidence,
) -> bool {
    // A parent that passes overturns a rule about platforms.
    report.needs.runs.insert((Variant::Equivalent, odd));
    let stands =
        report.stands(Question { variant, odd, against: Against::Reference }, witnesses, evidence);
    if !stands {
        report.explained.push(odd);
    }
    stands
}

fn find_bad_output(
    report: &mut Report,
    variant: Variant,
    broken: &[(usize, &Run)],
    witnesses: &[usize],
) {
    let mut failures = Vec::new();
    for &(backend, run) in broken {
        let (class, detail, may_be_permitted) = match &run.ending {
            Ending::Invalid { class, detail } => {
                (class.as_str(), detail, detail.contains("Could not initialize"))
            }
            Ending::Died(detail) if report.case.platform(backend) == Platform::Wasm => {
                ("trap", detail, true)
            }
            Ending::Died(detail) => ("signal", detail, true),
            _ => continue,
        };
        let evidence = Evidence::BadOutput { class: class.into(), detail: detail.clone() };
        if !may_be_permitted || stands(report, variant, backend, witnesses, &evidence) {
            failures.push((backend, class, evidence));
        }
    }
    report.add_alike(variant, failures, witnesses);
}

/// A mutant is not to blame for what the program that it was made from does too.
fn is_inherited(report: &mut Report, backend: usize, fails: impl Fn(&Run) -> bool) -> bool {
    report.needs.runs.insert((Variant::Equivalent, backend));
    let is_inherited = report.case.run(Variant::Equivalent, backend).is_some_and(fails);
    if is_inherited {
        report.obstacle = Some("the program that it was made from fails too".into());
        report.explained.push(backend);
    }
    is_inherited
}

fn find_failed_self_checks(
    report: &mut Report,
    variant: Variant,
    failing: &[(usize, &Run)],
    passing: &[usize],
) {
    // Tracing may have changed the program, if it fails everywhere.
    if variant == Variant::Traced && passing.is_empty() {
        return;
    }
    let mut failures = Vec::new();
    for &(backend, run) in failing {
        if is_inherited(report, backend, |parent| !returns_ok(parent)) {
            continue;
        }
        let (thrown, mut detail) = match &run.ending {
            Ending::Threw { class, detail } => (Some(class.clone()), detail.clone()),
            Ending::Returned(Some(result)) => (None, format!("{result:?}")),
            _ => (None, "no String".into()),
        };
        let is_wrong_branch = thrown.is_some() && detail.contains(WRONG_BRANCH);
        if let Some(difference) =
            passing.first().and_then(|&it| traced_difference(report.case, backend, it))
        {
            detail =
                format!("{}\nIn a trace {difference}", detail.lines().next().unwrap_or_default());
        }
        let evidence = Evidence::FailedSelfCheck { thrown: thrown.clone(), detail };
        if is_wrong_branch || stands(report, variant, backend, passing, &evidence) {
            report.want_placed(backend, passing);
            failures.push((backend, thrown, evidence));
        }
    }
    report.add_alike(variant, failures, passing);
}

/// Stacks differ in size, so an overflow is first tried again with a large one.
fn find_overflows(report: &mut Report, finished: &[usize]) {
    let case = report.case;
    let evidence = || Evidence::BadOutput {
        class: "StackOverflowError".into(),
        detail: "it runs out of stack".into(),
    };
    let mut failures = Vec::new();
    for backend in case.targets() {
        if case.needs_large_stack(backend) {
            let backends = case.names(&[backend]);
            report.excuses.push(Excuse {
                rule: "exhaustion",
                reason: "exhaustion: stacks differ in size; it finishes with ten times the stack"
                    .into(),
                symptom: Symptom {
                    backends,
                    witnesses: vec![],
                    traced: false,
                    evidence: evidence(),
                },
            });
        }
        if !case.overflows(Variant::Plain, backend) || finished.is_empty() && !case.checks_itself()
        {
            continue;
        }
        report.needs.tree = true;
        report.needs.runs.insert((Variant::LargeStack, backend));
        let has_been_retried = case.compilation(Variant::LargeStack, backend).is_some();
        if has_been_retried
            && (!finished.is_empty() || case.overflows(Variant::LargeStack, backend))
            && !is_inherited(report, backend, |parent| parent.ending == Ending::StackOverflow)
            && stands(report, Variant::Plain, backend, finished, &evidence())
        {
            failures.push((backend, (), evidence()));
        }
    }
    report.add_alike(Variant::Plain, failures, finished);
}

/// A program that is merely slow uses up its fuel everywhere, or spends its time in the library.
/// Without a trace, nothing tells it from one that hangs.
fn find_hangs(report: &mut Report, finished: &[usize]) {
    let case = report.case;
    let mut failures = Vec::new();
    for (odd, _) in case.runs(Variant::Plain).filter(|(_, run)| run.ending == Ending::TimedOut) {
        let Some(witness) = closest_witness(case, odd, finished) else { return };
        report.needs.tree = true;
        report.needs.runs.extend([odd, witness].map(|backend| (Variant::Traced, backend)));
        let is_slow =
            case.behaviour(Variant::Traced, witness).is_none_or(|trace| trace.ran_out_of_fuel);
        let is_in_library = case
            .behaviour(Variant::Traced, odd)
            .is_some_and(|trace| !trace.has_ended() && !trace.ran_out_of_fuel);
        let question =
            Question { variant: Variant::Plain, odd, against: Against::Witness(witness) };
        if !is_slow && !is_in_library && report.stands(question, finished, &Evidence::ProgramHang) {
            failures.push((odd, (), Evidence::ProgramHang));
        }
    }
    report.add_alike(Variant::Plain, failures, finished);
}

fn limit_behind(run: &Run) -> Option<&'static str> {
    match &run.ending {
        Ending::Invalid { detail, .. } | Ending::Threw { detail, .. } => {
            portable::run_time_limit(detail)
        }
        _ => None,
    }
}
