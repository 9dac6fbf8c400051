//! Decides what is compiled and run where, a batch a backend.

use super::case::{Case, Form, returns_ok};
use super::conclusion::Doubts;
use super::safety::reason_not_to_run;
use super::{Plan, Tracing};
use crate::compiler::{Compilation, Ending, Request, Session, Stage};
use crate::syntax::{Platform, Program};
use anyhow::Result;

/// So many rejections with no acceptance, or timeouts with no finish, settle a program.
const SECOND_OPINION: usize = 2;

/// The outcomes that every judgement needs. A mutant that may never end is run traced first, for the
/// fuel; a test is run untraced first, so that one that does not compile is not tried twice.
pub fn gather(session: &mut Session, cases: &mut [Case], plan: Plan) -> Result<()> {
    type_where(session, cases, plan, |_, case| {
        case.reason_not_to_run().is_some() && !case.program().is_marked_compile_only()
    })?;
    let traced = |case: &Case, backend| {
        (wants_trace_on(case, backend) && may_trace_on(case, backend)).then_some(Stage::Run)
    };
    sweep(session, cases, plan, Form::Traced, |_, case, backend| {
        let goes_first = plan.tracing == Tracing::On || !case.program().is_self_checking();
        let is_doubtful = case.compilations(Form::Plain).any(|(_, found)| is_rejection(found));
        traced(case, backend).filter(|_| goes_first && !is_doubtful)
    })?;
    let needed: Vec<bool> = cases.iter().map(needs_plain_form).collect();
    sweep(session, cases, plan, Form::Plain, |index, case, backend| {
        let is_covered = !needed[index] && case.run(Form::Traced, backend).is_some();
        (!is_covered).then(|| if is_worth_running(case) { Stage::Run } else { Stage::Compile })
    })?;
    sweep(session, cases, plan, Form::Traced, |_, case, backend| {
        traced(case, backend).filter(|_| case.run(Form::Plain, backend).is_some())
    })?;
    sweep(session, cases, plan, Form::Equivalent, |_, case, backend| {
        wants_equivalent_on(case, backend).then_some(Stage::Run)
    })
}

/// The types and traces that say where a difference starts and whether it is permitted.
pub fn settle(
    session: &mut Session,
    cases: &mut [Case],
    doubts: &[Doubts],
    plan: Plan,
) -> Result<()> {
    type_where(session, cases, plan, |index, _| doubts[index].needs_types)?;
    sweep(session, cases, plan, Form::Traced, |index, case, backend| {
        let is_wanted = doubts[index].needs_trace.contains(&backend);
        (is_wanted && may_trace_on(case, backend)).then_some(Stage::Run)
    })
}

fn wants_trace_on(case: &Case, backend: usize) -> bool {
    let all = case.plan.backends;
    let able = || case.backends().filter(|&other| may_trace_on(case, other));
    let defaults = able().filter(|&other| !all[other].is_variant).count();
    let is_affordable = case.plan.pristine || !all[backend].is_variant || defaults < 2;
    // Alone, a trace has nothing to be compared with, and serves only for its fuel.
    let is_of_use = able().count() > 1 || !case.program().is_self_checking();
    match case.plan.tracing {
        Tracing::Off => false,
        Tracing::On => true,
        Tracing::Both => is_affordable && is_of_use,
    }
}

fn may_trace_on(case: &Case, backend: usize) -> bool {
    case.reason_not_to_run().is_none()
        && case.plan.backends[backend].cannot_run.is_none()
        && case
            .compilation(Form::Plain, backend)
            .is_none_or(|found| *found == Compilation::Accepted)
        && case.run(Form::Plain, backend).is_none_or(|run| run.ending != Ending::NoEntryPoint)
        && !keeps_timing_out(case, Form::Traced)
}

/// A traced program that fails cannot say whether the tracing is to blame.
fn needs_plain_form(case: &Case) -> bool {
    let checks_itself = case.checks_itself();
    case.plan.tracing != Tracing::On
        || case.subject.equivalent.is_some() && !checks_itself
        || case.compilations(Form::Traced).any(|(_, found)| *found != Compilation::Accepted)
        || case.runs(Form::Traced).any(|(_, run)| {
            matches!(run.ending, Ending::Invalid { .. } | Ending::Died(_))
                || checks_itself && !returns_ok(run)
        })
}

fn is_worth_running(case: &Case) -> bool {
    let traces = || case.backends().filter_map(|backend| case.behaviour(Form::Traced, backend));
    let seems_endless = traces().next().is_some() && traces().all(|trace| !trace.has_ended());
    case.reason_not_to_run().is_none()
        && !keeps_timing_out(case, Form::Plain)
        && (case.program().is_self_checking() || !seems_endless)
}

fn keeps_timing_out(case: &Case, form: Form) -> bool {
    let timed_out = case.runs(form).filter(|(_, run)| run.ending == Ending::TimedOut);
    let platforms: std::collections::BTreeSet<Platform> =
        timed_out.map(|(backend, _)| case.plan.backends[backend].platform).collect();
    platforms.len() >= SECOND_OPINION
}

/// Wherever a self-check fails. Without one, on one backend: the others are compared with that.
fn wants_equivalent_on(case: &Case, backend: usize) -> bool {
    // Untyped, it is as safe as the subject, which does the same and has run.
    let may_run = case.subject.equivalent.is_some_and(|entry| match &entry.skeleton {
        Some(skeleton) => reason_not_to_run(&entry.program, Some(skeleton)).is_none(),
        None => !entry.program.is_marked_compile_only(),
    });
    let has_ended = |backend| case.behaviour(Form::Plain, backend).is_some_and(|it| it.has_ended());
    if !may_run || !has_ended(backend) {
        return false;
    }
    if case.checks_itself() {
        return !case.run(Form::Plain, backend).is_some_and(returns_ok);
    }
    let is_dear = |&backend: &usize| case.plan.backends[backend].platform != Platform::Jvm;
    case.backends().filter(|&backend| has_ended(backend)).min_by_key(is_dear) == Some(backend)
}

fn is_rejection(compilation: &Compilation) -> bool {
    matches!(compilation, Compilation::Rejected(_))
}

/// Whether earlier rejections leave nothing to learn from this backend.
fn is_settled_for(case: &Case, form: Form, backend: usize) -> bool {
    let platform = |backend: usize| case.plan.backends[backend].platform;
    let rejecting = || case.compilations(form).filter(|(_, found)| is_rejection(found));
    let got_further = case.compilations(form).any(|(_, found)| {
        matches!(found, Compilation::Accepted | Compilation::Crashed(_)) || found.is_hang()
    });
    if got_further {
        let mut own =
            case.compilations(form).filter(|(other, _)| platform(*other) == platform(backend));
        own.next().is_some_and(|(_, found)| is_rejection(found))
    } else {
        rejecting().count() >= SECOND_OPINION
    }
}

/// Takes one form of the cases through each backend in turn, as far as `stage_for` says.
fn sweep(
    session: &mut Session,
    cases: &mut [Case],
    plan: Plan,
    form: Form,
    stage_for: impl Fn(usize, &Case, usize) -> Option<Stage>,
) -> Result<()> {
    for (backend, configuration) in plan.backends.iter().enumerate() {
        let stage_of = |(index, case): (usize, &Case)| {
            if !case.backends().any(|own| own == backend) || is_settled_for(case, form, backend) {
                return None;
            }
            let stage = stage_for(index, case, backend)?;
            let stage = if configuration.cannot_run.is_some() { Stage::Compile } else { stage };
            let is_new = case.compilation(form, backend).is_none_or(|found| {
                *found == Compilation::Accepted
                    && stage == Stage::Run
                    && case.run(form, backend).is_none()
            });
            (is_new && case.program_in(form).is_some()).then_some(stage)
        };
        let stages: Vec<Option<Stage>> = cases.iter().enumerate().map(stage_of).collect();
        for stage in [Stage::Run, Stage::Compile] {
            let chosen: Vec<usize> =
                (0..cases.len()).filter(|&i| stages[i] == Some(stage)).collect();
            let types = form == Form::Plain
                && !plan.pristine
                && configuration.toolchain.plugin_jar.is_some()
                && chosen.iter().any(|&index| !cases[index].has_tried_typing);
            let request = Request { types, pristine: plan.pristine, ..Request::to(stage) };
            let programs: Vec<&Program> =
                chosen.iter().filter_map(|&index| cases[index].program_in(form)).collect();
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
                case.record(form, backend, outcome);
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
                && case.backends().any(|own| own == backend)
                && !case.compilation(Form::Plain, backend).is_some_and(is_rejection)
                && !is_settled_for(case, Form::Plain, backend)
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
                cases[index].record(Form::Plain, backend, outcome);
            }
        }
    }
    Ok(())
}
