//! Gets the outcomes that the judge needs, a batch a backend.

use super::case::{BackendInfo, Case, Variant, returns_ok};
use super::judge::{Needs, conclude};
use super::proof::answer_questions;
use super::safety::reason_not_to_run;
use super::subject::{Plan, Subject, Tracing};
use super::verdict::Judgement;
use crate::compiler::{Compilation, Ending, Request, Session, Stage};
use crate::syntax::{Platform, Program};
use anyhow::Result;
use std::time::{Duration, Instant};

/// So many rejections with no acceptance, or timeouts with no finish, settle a program.
const SECOND_OPINION: usize = 2;

/// A judgement a subject, in order, from batched compiles. Symptoms are not yet confirmed.
pub fn judge(session: &mut Session, subjects: &[Subject], plan: Plan) -> Result<Vec<Judgement>> {
    let backends: Vec<BackendInfo> = plan.backends.iter().map(BackendInfo::from).collect();
    let mut cases: Vec<Case> =
        subjects.iter().map(|it| Case::new(it, &backends, plan.tracing)).collect();
    gather(session, &mut cases, plan)?;
    let mut proving = vec![Duration::ZERO; cases.len()];
    let mut met = vec![Needs::default(); cases.len()];
    loop {
        let (mut judgements, needs): (Vec<_>, Vec<Needs>) = cases.iter().map(conclude).unzip();
        // Runs come before proofs, since one can make a proof needless.
        if needs != met {
            meet_needs(session, &mut cases, &needs, plan)?;
            met = needs;
        } else if needs.iter().any(|it| !it.answers.is_empty()) {
            let (started, count) =
                (Instant::now(), needs.iter().map(|it| it.answers.len()).sum::<usize>());
            let questions = needs.iter().map(|it| it.answers.iter().copied().collect()).collect();
            answer_questions(session, &mut cases, questions, plan.backends)?;
            for (share, needs) in proving.iter_mut().zip(&needs) {
                *share += started.elapsed().mul_f64(needs.answers.len() as f64 / count as f64);
            }
        } else {
            judgements
                .iter_mut()
                .zip(proving)
                .for_each(|(judgement, time)| judgement.proving = time);
            return Ok(judgements);
        }
    }
}

/// The outcomes that every judgement needs. A mutant that may never end is run traced first, for the
/// fuel; a test is run untraced first, so that one that does not compile is not tried twice.
fn gather(session: &mut Session, cases: &mut [Case], plan: Plan) -> Result<()> {
    parse_where(session, cases, |_| plan.tracing != Tracing::Off)?;
    type_where(session, cases, plan, |_, case| {
        case.reason_not_to_run().is_some() && !case.program().is_marked_compile_only()
    })?;
    let traced = |case: &Case, backend| {
        (wants_trace_on(case, backend, plan) && may_trace_on(case, backend)).then_some(Stage::Run)
    };
    sweep(session, cases, plan, Variant::Traced, |_, case, backend| {
        let goes_first = plan.tracing == Tracing::On || !case.program().expectation().returns_ok;
        let is_doubtful = case.compilations(Variant::Plain).any(|(_, found)| is_rejection(found));
        traced(case, backend).filter(|_| goes_first && !is_doubtful)
    })?;
    let needed: Vec<bool> = cases.iter().map(needs_plain_variant).collect();
    sweep(session, cases, plan, Variant::Plain, |index, case, backend| {
        let is_covered = !needed[index] && case.run(Variant::Traced, backend).is_some();
        (!is_covered).then(|| if is_worth_running(case) { Stage::Run } else { Stage::Compile })
    })?;
    sweep(session, cases, plan, Variant::Traced, |_, case, backend| {
        traced(case, backend).filter(|_| case.run(Variant::Plain, backend).is_some())
    })?;
    sweep(session, cases, plan, Variant::Equivalent, |_, case, backend| {
        wants_equivalent_on(case, backend).then_some(Stage::Run)
    })
}

/// Without tracing, a difference is placed only when it is being confirmed.
fn meet_needs(
    session: &mut Session,
    cases: &mut [Case],
    needs: &[Needs],
    plan: Plan,
) -> Result<()> {
    let places = plan.pristine || plan.tracing != Tracing::Off;
    let is_placed = |index: usize| places && needs[index].answers.is_empty();
    parse_where(session, cases, |index| {
        needs[index].tree || places && !needs[index].placing.is_empty()
    })?;
    type_where(session, cases, plan, |index, _| needs[index].types)?;
    ask_the_jvm(session, cases, needs, plan)?;
    for variant in [Variant::LargeStack, Variant::Equivalent, Variant::Traced] {
        sweep(session, cases, plan, variant, |index, case, backend| {
            let is_wanted = needs[index].runs.contains(&(variant, backend));
            let is_due = match variant {
                Variant::Traced => {
                    (is_wanted || is_placed(index) && needs[index].placing.contains(&backend))
                        && may_trace_on(case, backend)
                }
                Variant::Equivalent => is_wanted && may_run_equivalent(case),
                _ => is_wanted,
            };
            is_due.then_some(Stage::Run)
        })?;
    }
    Ok(())
}

fn ask_the_jvm(
    session: &mut Session,
    cases: &mut [Case],
    needs: &[Needs],
    plan: Plan,
) -> Result<()> {
    let wanted = cases.iter_mut().zip(needs).filter(|(_, needs)| needs.word_of_jvm);
    let wanted = Vec::from_iter(wanted.map(|(case, _)| case));
    let like = plan.backends.first().filter(|_| !wanted.is_empty());
    let Some(jvm) = like.and_then(|like| session.default_backend(like, Platform::Jvm)) else {
        return Ok(());
    };
    let programs = Vec::from_iter(wanted.iter().map(|case| case.program()));
    let outcomes = session.compile(&jvm, &programs, Request::to(Stage::Check))?;
    for (case, outcome) in wanted.into_iter().zip(outcomes) {
        case.is_rejected_by_jvm = is_rejection(&outcome.compilation);
    }
    Ok(())
}

fn parse_where(
    session: &mut Session,
    cases: &mut [Case],
    is_wanted: impl Fn(usize) -> bool,
) -> Result<()> {
    for (index, case) in cases.iter_mut().enumerate() {
        if case.tree.is_none() && is_wanted(index) {
            case.tree = session.parse(&[case.program()])?.pop().flatten();
        }
    }
    Ok(())
}

fn wants_trace_on(case: &Case, backend: usize, plan: Plan) -> bool {
    let all = case.backends;
    let able = || case.targets().filter(|&other| may_trace_on(case, other));
    let defaults = able().filter(|&other| !all[other].is_variant).count();
    let is_affordable = plan.pristine || !all[backend].is_variant || defaults < 2;
    // Alone, a trace has nothing to be compared with, and serves only for its fuel.
    let is_of_use = able().count() > 1 || !case.program().expectation().returns_ok;
    match case.tracing {
        Tracing::Off => false,
        Tracing::On => true,
        Tracing::Both => is_affordable && is_of_use,
    }
}

fn may_trace_on(case: &Case, backend: usize) -> bool {
    case.reason_not_to_run().is_none()
        && case.backends[backend].cannot_run.is_none()
        && !case.backends[backend].reflects
        && case
            .compilation(Variant::Plain, backend)
            .is_none_or(|found| *found == Compilation::Accepted)
        && case.run(Variant::Plain, backend).is_none_or(|run| run.ending != Ending::NoEntryPoint)
        && !keeps_timing_out(case, Variant::Traced)
}

/// A traced program that fails cannot say whether the tracing is to blame.
fn needs_plain_variant(case: &Case) -> bool {
    let checks_itself = case.checks_itself();
    let has_finished = case.targets().any(|backend| case.has_ended(Variant::Traced, backend));
    case.tracing != Tracing::On
        || case.subject.equivalent.is_some() && !checks_itself
        || case.compilations(Variant::Traced).any(|(_, found)| *found != Compilation::Accepted)
        || case.runs(Variant::Traced).any(|(_, run)| {
            matches!(run.ending, Ending::Invalid { .. } | Ending::Died(_))
                || run.ending == Ending::StackOverflow && has_finished
                || checks_itself && !returns_ok(run)
        })
}

fn is_worth_running(case: &Case) -> bool {
    let traces = || case.targets().filter_map(|backend| case.behaviour(Variant::Traced, backend));
    let seems_endless = traces().next().is_some() && traces().all(|trace| !trace.has_ended());
    case.reason_not_to_run().is_none()
        && !keeps_timing_out(case, Variant::Plain)
        && (case.program().expectation().returns_ok || !seems_endless)
}

fn keeps_timing_out(case: &Case, variant: Variant) -> bool {
    let timed_out = case.runs(variant).filter(|(_, run)| run.ending == Ending::TimedOut);
    let platforms: std::collections::BTreeSet<Platform> =
        timed_out.map(|(backend, _)| case.backends[backend].platform).collect();
    // A self-check is meant to end, so any backend could be the one on which it does.
    platforms.len() >= SECOND_OPINION
        && !case.program().expectation().returns_ok
        && !case.targets().any(|backend| case.has_ended(variant, backend))
}

/// Untyped, it is as safe as the subject, which does the same and has run.
fn may_run_equivalent(case: &Case) -> bool {
    case.subject.equivalent.is_some_and(|entry| match &entry.skeleton {
        Some(skeleton) => reason_not_to_run(&entry.program, Some(skeleton)).is_none(),
        None => !entry.program.is_marked_compile_only(),
    })
}

/// Without a self-check, on the cheapest backend: the others are compared with that.
fn wants_equivalent_on(case: &Case, backend: usize) -> bool {
    let ended = case.targets().filter(|&backend| case.has_ended(Variant::Plain, backend));
    may_run_equivalent(case)
        && !case.checks_itself()
        && ended.min_by_key(|&backend| case.platform(backend) != Platform::Jvm) == Some(backend)
}

fn is_rejection(compilation: &Compilation) -> bool {
    matches!(compilation, Compilation::Rejected(_))
}

/// Whether earlier rejections leave nothing to learn from this backend.
fn is_settled_for(case: &Case, variant: Variant, backend: usize) -> bool {
    let platform = |backend: usize| case.backends[backend].platform;
    let rejecting = || case.compilations(variant).filter(|(_, found)| is_rejection(found));
    let got_further = case.compilations(variant).any(|(_, found)| {
        matches!(found, Compilation::Accepted | Compilation::Crashed(_)) || found.is_hang()
    });
    // A user's program may be written for any one platform.
    if got_further || case.tracing == Tracing::Both {
        let mut own =
            case.compilations(variant).filter(|(other, _)| platform(*other) == platform(backend));
        own.next().is_some_and(|(_, found)| is_rejection(found))
    } else {
        rejecting().count() >= SECOND_OPINION
    }
}

/// Takes one variant of the cases through each backend in turn, as far as `stage_for` says.
fn sweep(
    session: &mut Session,
    cases: &mut [Case],
    plan: Plan,
    variant: Variant,
    stage_for: impl Fn(usize, &Case, usize) -> Option<Stage>,
) -> Result<()> {
    for (backend, configuration) in plan.backends.iter().enumerate() {
        let stage_of = |(index, case): (usize, &Case)| {
            if !case.targets().any(|own| own == backend) || is_settled_for(case, variant, backend) {
                return None;
            }
            let stage = stage_for(index, case, backend)?;
            let stage = if configuration.cannot_run.is_some() { Stage::Compile } else { stage };
            let is_new = case.compilation(variant, backend).is_none_or(|found| {
                *found == Compilation::Accepted
                    && stage == Stage::Run
                    && case.run(variant, backend).is_none()
            });
            (is_new && case.program_in(variant).is_some()).then_some(stage)
        };
        let stages: Vec<Option<Stage>> = cases.iter().enumerate().map(stage_of).collect();
        for stage in [Stage::Run, Stage::Compile] {
            let chosen: Vec<usize> =
                (0..cases.len()).filter(|&i| stages[i] == Some(stage)).collect();
            let types = variant == Variant::Plain
                && !plan.pristine
                && configuration.toolchain.plugin_jar.is_some()
                && chosen.iter().any(|&index| !cases[index].has_tried_typing);
            let (pristine, large_stack) = (plan.pristine, variant == Variant::LargeStack);
            let request = Request { types, pristine, large_stack, ..Request::to(stage) };
            let programs: Vec<&Program> =
                chosen.iter().filter_map(|&index| cases[index].program_in(variant)).collect();
            if programs.is_empty() {
                continue;
            }
            let outcomes = session.compile(configuration, &programs, request)?;
            for (index, mut outcome) in chosen.into_iter().zip(outcomes) {
                let facts = std::mem::take(&mut outcome.facts);
                let case = &mut cases[index];
                if !case.has_tried_typing
                    && !facts.is_empty()
                    && !is_rejection(&outcome.compilation)
                {
                    case.take_types(&facts);
                }
                case.record(variant, backend, outcome);
            }
        }
    }
    Ok(())
}

/// Types the wanted cases that lack a skeleton, on the first backend that accepts each.
fn type_where(
    session: &mut Session,
    cases: &mut [Case],
    plan: Plan,
    is_wanted: impl Fn(usize, &Case) -> bool,
) -> Result<()> {
    let mut tried = Vec::new();
    for (backend, configuration) in plan.backends.iter().enumerate() {
        if tried.contains(&configuration.platform) {
            continue;
        }
        tried.push(configuration.platform);
        let is_chosen = |&index: &usize| {
            let case = &cases[index];
            !case.has_tried_typing
                && case.targets().any(|own| own == backend)
                && !case.compilation(Variant::Plain, backend).is_some_and(is_rejection)
                && !is_settled_for(case, Variant::Plain, backend)
                && is_wanted(index, case)
        };
        let chosen: Vec<usize> = (0..cases.len()).filter(is_chosen).collect();
        if chosen.is_empty() {
            continue;
        }
        let programs: Vec<&Program> = chosen.iter().map(|&index| cases[index].program()).collect();
        let request = Request { types: true, ..Request::to(Stage::Check) };
        let outcomes = session.compile(configuration, &programs, request)?;
        for (index, outcome) in chosen.into_iter().zip(outcomes) {
            if !is_rejection(&outcome.compilation) && !outcome.facts.is_empty() {
                cases[index].take_types(&outcome.facts);
            } else if is_rejection(&outcome.compilation) && !plan.pristine {
                cases[index].record(Variant::Plain, backend, outcome);
            }
        }
    }
    Ok(())
}
