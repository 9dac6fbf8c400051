//! Runs the oracles, and gives the verdict.

use super::compilation::{find_crashes, find_disagreements};
use super::differences::compare_with_equivalent;
use super::failures::examine_runs;
use super::reflection::find_reflection_faults;
use super::report::{Needs, Report};
use super::validity::find_false_errors;
use crate::compiler::{Compilation, Ending};
use crate::oracle::case::{Case, Variant};
use crate::oracle::subject::Tracing;
use crate::oracle::verdict::{Evidence, Judgement, Symptom, Verdict};
use std::collections::BTreeSet;
use std::time::Duration;

const COMPARED: [Variant; 2] = [Variant::Plain, Variant::Traced];

/// A backend's symptom is the one that the earliest of these finds.
const ORACLES: &[fn(&mut Report)] = &[
    |report| find_crashes(report, Variant::Plain),
    |report| examine_runs(report, Variant::Plain),
    compare_with_equivalent,
    find_false_errors,
    find_disagreements,
    examine_traces,
    find_reflection_faults,
];

/// Without tracing, a trace only places what the untraced runs show.
fn examine_traces(report: &mut Report) {
    if report.case.tracing != Tracing::Off {
        find_crashes(report, Variant::Traced);
        examine_runs(report, Variant::Traced);
    }
}

pub fn conclude(case: &Case) -> (Judgement, Needs) {
    let mut report = Report::new(case);
    ORACLES.iter().for_each(|oracle| oracle(&mut report));

    let has_run = |backend: usize| {
        let mut runs = COMPARED.into_iter().filter_map(|variant| case.run(variant, backend));
        runs.any(|run| !matches!(run.ending, Ending::NoEntryPoint | Ending::Unloadable(_)))
            || is_only_walked(case)
    };
    let ran: Vec<usize> = case.targets().filter(|&backend| has_run(backend)).collect();
    let compared = is_compared(&report, &ran);
    report
        .symptoms
        .sort_by_key(|it| (is_of_reflection(it), it.traced, it.verdict() == Verdict::Disagreement));
    let (verdict, reason) = match report.symptoms.first() {
        Some(symptom) => (symptom.verdict(), None),
        None => verdict_without_symptoms(&report, &ran, compared),
    };
    let excused: BTreeSet<&str> = report.excuses.iter().map(|excuse| excuse.rule).collect();
    let overflows = |backend| COMPARED.iter().any(|&variant| case.overflows(variant, backend));
    let judgement = Judgement {
        verdict,
        reason,
        ran: case.names(&ran),
        compared,
        symptoms: report.symptoms,
        excused: excused.into_iter().collect(),
        excuses: report.excuses,
        proving: Duration::ZERO,
        is_incomplete: case.targets().any(|it| {
            matches!(case.compilation(Variant::Plain, it), Some(Compilation::Exhausted(_)))
        }),
        overflowed: case.targets().any(|it| overflows(it) || case.needs_large_stack(it)),
    };
    (judgement, report.needs)
}

fn is_of_reflection(symptom: &Symptom) -> bool {
    matches!(symptom.evidence, Evidence::Reflection(_))
}

/// Whether reflection is all that was asked for, and is done. That needs no `box()`.
fn is_only_walked(case: &Case) -> bool {
    case.targets().all(|backend| case.reflection(backend).is_some())
}

/// Whether two platforms ran it to its end and agreed, or differed with no excuse.
fn is_compared(report: &Report, ran: &[usize]) -> bool {
    let case = report.case;
    let shows_at_run_time = report
        .symptoms
        .iter()
        .any(|it| it.verdict() == Verdict::Miscompilation && !is_of_reflection(it));
    COMPARED.into_iter().any(|variant| {
        let runs =
            ran.iter().filter_map(|&it| Some((case.platform(it), case.behaviour(variant, it)?)));
        let ended: Vec<_> = runs.filter(|(_, run)| shows_at_run_time || run.has_ended()).collect();
        ended.iter().any(|(a, one)| {
            let agrees = |other| shows_at_run_time || one.divergence(other).is_none();
            ended.iter().any(|(b, other)| a < b && agrees(other))
        })
    })
}

fn verdict_without_symptoms(
    report: &Report,
    ran: &[usize],
    compared: bool,
) -> (Verdict, Option<String>) {
    let case = report.case;
    if report.known.is_some() {
        return (Verdict::Known, report.known.clone());
    }
    if !case.targets().any(|backend| case.is_accepted_by(backend)) {
        return why_not_compiled(case);
    }
    if report.obstacle.is_some() {
        return (Verdict::Inconclusive, report.obstacle.clone());
    }
    if ran.is_empty() {
        return (Verdict::Inconclusive, Some(why_not_run(case)));
    }
    let excuses = report.excuses.iter().map(|it| format!("{} {}", it.symptom, it.reason));
    let unfinished = case.targets().filter(|it| !report.explained.contains(it));
    let unfinished: Vec<String> = unfinished.filter_map(|it| why_unfinished(case, it)).collect();
    let has_ended = |&backend: &usize| {
        is_only_walked(case) || COMPARED.iter().any(|&variant| case.has_ended(variant, backend))
    };
    // Two platforms that agree on a wrong result have not passed.
    let has_passed = !case.checks_itself() || ran.iter().any(|it| !report.explained.contains(it));
    let is_ok = has_passed && (compared || report.excuses.is_empty() && ran.iter().all(has_ended));
    let remarks: Vec<String> =
        excuses.take(1).chain(unfinished.into_iter().take(1)).chain(left_out(case)).collect();
    let reason = (!remarks.is_empty()).then(|| remarks.join(". "));
    (if is_ok { Verdict::Ok } else { Verdict::Inconclusive }, reason)
}

/// A sentence for each default backend that cannot take the program.
fn left_out(case: &Case) -> Vec<String> {
    let remark = |(backend, compilation): (usize, &Compilation)| match (
        &case.backends[backend],
        compilation,
    ) {
        (backend, Compilation::Unsupported(why)) if !backend.is_variant => {
            Some(format!("{} is left out: {why}", backend.name))
        }
        _ => None,
    };
    case.compilations(Variant::Plain).filter_map(remark).collect()
}

/// Why a backend that was asked has no result to compare.
fn why_unfinished(case: &Case, backend: usize) -> Option<String> {
    if COMPARED.iter().any(|&variant| case.has_ended(variant, backend)) {
        return None;
    }
    let ending =
        COMPARED.iter().find_map(|&variant| case.run(variant, backend)).map(|run| &run.ending);
    let what = match (ending, case.compilation(Variant::Plain, backend)) {
        (Some(Ending::NoEntryPoint), _) => return None,
        (Some(Ending::StackOverflow), _) => "it runs out of stack",
        (Some(Ending::Exhausted(why) | Ending::Refused(why) | Ending::Unloadable(why)), _) => why,
        (Some(_), _) => "it runs out of time or fuel",
        (None, Some(Compilation::Rejected(_))) => "it is rejected",
        (None, Some(Compilation::Exhausted(why))) => why,
        (None, _) => return None,
    };
    Some(format!("On {}, {what}", case.backends[backend].name))
}

fn why_not_compiled(case: &Case) -> (Verdict, Option<String>) {
    let errors =
        case.compilations(Variant::Plain).filter_map(|(_, compilation)| match compilation {
            Compilation::Rejected(errors) => Some(errors),
            _ => None,
        });
    // The platform with the fewest errors is likely the one that it was written for.
    if let Some(error) = errors.min_by_key(|errors| errors.len()).and_then(|errors| errors.first())
    {
        let line = error.offset.map(|offset| format!("line {}: ", case.program().line_of(offset)));
        let message = error.message.lines().next().unwrap_or_default();
        let words = format!("{} {message}", error.name);
        return (Verdict::Rejected, Some(format!("{}{}", line.unwrap_or_default(), words.trim())));
    }
    let reason = case.compilations(Variant::Plain).find_map(|(_, compilation)| match compilation {
        Compilation::Exhausted(reason) | Compilation::Unsupported(reason) => Some(reason.clone()),
        _ => None,
    });
    (Verdict::Inconclusive, reason.or(Some("its directives exclude every backend in use".into())))
}

fn why_not_run(case: &Case) -> String {
    let cannot_run = case.targets().find_map(|it| case.backends[it].cannot_run.as_deref());
    let of_run =
        COMPARED.iter().flat_map(|&variant| case.runs(variant)).map(|(_, run)| match &run.ending {
            Ending::Unloadable(cause) => cause.as_str(),
            _ => "it has no box()",
        });
    let reason = { of_run }.next().or(case.reason_not_to_run()).or(cannot_run);
    format!("it compiles but was not run: {}", reason.unwrap_or("no backend could"))
}
