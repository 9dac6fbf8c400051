//! Whether a row of the table of permitted differences explains why two runs differ.
//!
//! A hazard counts only if the runs fit its rule and, where there are traces, its block was entered
//! before they parted, and they part in code that it can have an effect on.

use super::behaviour::Behaviour;
use super::case::{Case, Form};
use crate::compiler::{Backend, Ending};
use crate::portable::{Effect, Hazard, Observed, Rule};
use crate::syntax::Platform;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// What is to be explained.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Difference,
    FailedSelfCheck,
    /// A signal or a trap.
    Death,
}

/// The rule by which the run on `odd` may show `fault` while that on `witness` does not.
pub fn excuse(
    case: &Case,
    fault: Fault,
    odd: usize,
    witness: Option<usize>,
) -> Option<&'static Rule> {
    let traces = [Some(odd), witness].map(|side| case.behaviour(Form::Traced, side?));
    let mut observed = observe(case, odd, witness);
    let parting = match &traces {
        [Some(odd), Some(witness)] => odd.parting(witness),
        _ => None,
    };
    let first_rule = |observed: &Observed, events: usize, is_final: bool| {
        let entered = entered_blocks(&traces, witness.is_some(), events);
        let backends = case.plan.backends;
        let applies = |hazard: &&Hazard| {
            let rule = hazard.rule;
            (!is_final || fault != Fault::Death || rule.is_fatal)
                && !(observed.fails_self_check && hazard.words_a_failure)
                && separates(rule, &backends[odd], witness.map(|it| &backends[it]), observed)
                && (rule.fits)(observed)
                && is_reached(case, hazard, entered.as_ref())
                && (is_final
                    || traces.iter().flatten().any(|it| it.may_stem_from(events, &hazard.reach)))
        };
        case.hazards().iter().find(applies).map(|hazard| hazard.rule)
    };
    if let Some(parting) = parting {
        let rule = first_rule(&observed, parting.index, false)?;
        if fault == Fault::Difference {
            return Some(rule);
        }
    }
    // If the traces may part, that says nothing of what happens later.
    observed.fails_self_check = fault != Fault::Difference;
    first_rule(&observed, usize::MAX, true)
}

/// The rule by which a program may differ from its equivalent on one backend.
pub fn excuse_from_equivalent(case: &Case, backend: usize) -> Option<&'static Rule> {
    let mut observed = observe(case, backend, None);
    observed
        .texts
        .extend(case.behaviour(Form::Equivalent, backend).iter().flat_map(Behaviour::texts));
    let backend = &case.plan.backends[backend];
    let mut rules = case.hazards().iter().map(|hazard| hazard.rule);
    rules.find(|rule| separates(rule, backend, Some(backend), &observed) && (rule.fits)(&observed))
}

/// With no witness a run is held against its self-check, and those are written for the JVM.
fn separates(rule: &Rule, odd: &Backend, witness: Option<&Backend>, observed: &Observed) -> bool {
    let sides = || [Some(odd), witness].into_iter().flatten();
    let is_fixed = |backend: &Backend| {
        let version = backend.toolchain.version;
        rule.fixed_in.is_some_and(|fixed| (version.0, version.1) >= fixed)
    };
    let is_across = odd.platform != witness.map_or(Platform::Jvm, |witness| witness.platform);
    match rule.effect {
        Effect::LeaveOut(platform) => sides().any(|it| it.platform == platform && !is_fixed(it)),
        _ if sides().all(is_fixed) => false,
        Effect::AcrossPlatforms => is_across,
        Effect::Unstable => is_across || !observed.fails_self_check,
        Effect::AnyTwoRuns => is_across || witness.is_some(),
    }
}

/// The probes that either run passed in its first `events`; `None` if that is not known.
fn entered_blocks(
    traces: &[Option<Behaviour>; 2],
    has_witness: bool,
    events: usize,
) -> Option<BTreeSet<usize>> {
    let mut entered = BTreeSet::new();
    for trace in &traces[..1 + usize::from(has_witness)] {
        let trace = trace.as_ref().filter(|trace| events < usize::MAX || trace.has_ended())?;
        entered.extend(trace.probes_before(events)?);
    }
    Some(entered)
}

fn is_reached(case: &Case, hazard: &Hazard, entered: Option<&BTreeSet<usize>>) -> bool {
    let (Some(entered), Some(traced)) = (entered, entered.and_then(|_| case.traced())) else {
        return true;
    };
    let blocks =
        traced.probes.iter().enumerate().filter_map(|(id, probe)| Some((probe.block?, id)));
    // A lambda can be printed or compared without being entered.
    let is_lambda = case.program().slice(hazard.span).starts_with('{');
    let around = blocks
        .filter(|(block, _)| block.contains(hazard.span) && !(is_lambda && *block == hazard.span));
    around.min_by_key(|(block, _)| block.len()).is_none_or(|(_, id)| entered.contains(&id))
}

/// Exceptions count from every backend: the JVM may throw what neither of these two does.
fn observe(case: &Case, odd: usize, witness: Option<usize>) -> Observed {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let classes = "(Arithmetic|IndexOutOfBounds|ClassCast|NullPointer|ConcurrentModification)\
                       Exception|(StackOverflow|OutOfMemory)Error";
        Regex::new(classes).expect("valid pattern")
    });
    let text = case.program().text();
    let mut observed = Observed::default();
    observed.exceptions.extend(NAMED.find_iter(text).map(|found| found.as_str().to_owned()));
    for form in [Form::Plain, Form::Traced, Form::Equivalent] {
        for (backend, run) in case.runs(form) {
            if let Ending::Threw { detail, .. }
            | Ending::Invalid { detail, .. }
            | Ending::Died(detail) = &run.ending
            {
                observed.failures.push_str(detail);
            }
            let Some(behaviour) = case.behaviour(form, backend) else { continue };
            observed.exceptions.extend(behaviour.exceptions().map(String::from));
            observed.is_long |= behaviour.is_long() || matches!(run.ending, Ending::Exhausted(_));
        }
    }
    let is_telling = |backend: usize| {
        case.plan.backends[backend].platform != Platform::Js
            && case.behaviour(Form::Traced, backend).is_some_and(|trace| !trace.is_long())
    };
    observed.may_hide_exceptions =
        ["runCatching", "assertFails"].iter().any(|it| text.contains(it))
            || text.contains("catch") && (observed.is_long || !case.backends().any(is_telling));
    for form in [Form::Traced, Form::Plain] {
        let Some(odd) = case.behaviour(form, odd) else { continue };
        let witness = witness.and_then(|witness| case.behaviour(form, witness));
        let Some((witness, parting)) = witness.and_then(|it| odd.parting(&it).map(|at| (it, at)))
        else {
            observed.texts.extend(odd.texts());
            continue;
        };
        observed.texts.extend([&odd, &witness].map(|run| run.texts_at(parting.index)).concat());
        if let [Some(a), Some(b)] = [&odd, &witness].map(|run| run.exception_at(parting.index))
            && (a != b || parting.kind != "value")
        {
            observed.rival_exceptions = Some([a.into(), b.into()]);
        }
    }
    observed
}
