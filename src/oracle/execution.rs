//! Symptoms of compiled programs: bad output, failed self-checks, hangs and differences.

use super::behaviour::Behaviour;
use super::case::{Form, returns_ok};
use super::conclusion::Inquiry;
use super::excuse::{Fault, excuse, excuse_from_equivalent};
use super::{Difference, Evidence};
use crate::compiler::{Ending, Run};
use crate::portable;
use crate::syntax::{Platform, Platforms};
use std::cmp::Reverse;

impl Inquiry<'_> {
    pub fn examine_runs(&mut self, form: Form) {
        let case = self.case;
        let checks_itself = case.checks_itself();
        let (mut broken, mut failing, mut sound) = (vec![], vec![], vec![]);
        for (backend, run) in case.runs(form) {
            let Some(behaviour) = case.behaviour(form, backend) else { continue };
            match (&run.ending, limit_behind(run)) {
                (_, Some(limit)) => self.note_limit(form, limit),
                (Ending::Invalid { .. } | Ending::Died(_), _) => broken.push((backend, run)),
                _ if checks_itself && behaviour.has_ended() && !returns_ok(run) => {
                    failing.push((backend, run));
                }
                _ => sound.push((backend, behaviour)),
            }
        }
        let ended = sound.iter().filter(|(_, behaviour)| behaviour.has_ended());
        let witnesses: Vec<usize> = ended.map(|(backend, _)| *backend).collect();
        self.find_bad_output(form, &broken, &witnesses);
        self.find_failed_self_checks(form, &failing, &witnesses);
        if form == Form::Plain {
            self.find_hang(&witnesses);
        }
        self.find_differences(form, &sound);
    }

    /// Those of `witnesses` from which no rule lets `odd` differ.
    fn unexcused(&mut self, fault: Fault, odd: usize, witnesses: &[usize]) -> Vec<usize> {
        let rules: Vec<_> =
            witnesses.iter().map(|&it| excuse(self.case, fault, odd, Some(it))).collect();
        self.doubt(odd, witnesses, rules.iter().any(Option::is_some));
        let standing = witnesses.iter().zip(&rules).filter(|(_, rule)| rule.is_none());
        let standing: Vec<usize> = standing.map(|(witness, _)| *witness).collect();
        if standing.is_empty() {
            self.excused.extend(rules.into_iter().flatten().next());
        }
        standing
    }

    fn is_excused_alone(&mut self, fault: Fault, odd: usize) -> bool {
        let rule = excuse(self.case, fault, odd, None);
        self.doubt(odd, &[], rule.is_some());
        self.excused.extend(rule);
        rule.is_some()
    }

    fn find_bad_output(&mut self, form: Form, broken: &[(usize, &Run)], witnesses: &[usize]) {
        let mut failures = Vec::new();
        for &(backend, run) in broken {
            let (class, detail, may_be_permitted) = match &run.ending {
                Ending::Invalid { class, detail } => {
                    (class.clone(), detail, detail.contains("Could not initialize"))
                }
                Ending::Died(detail)
                    if self.case.plan.backends[backend].platform == Platform::Wasm =>
                {
                    ("trap".into(), detail, true)
                }
                Ending::Died(detail) => ("signal".into(), detail, true),
                _ => continue,
            };
            let is_excused = may_be_permitted
                && match witnesses {
                    [] => self.is_excused_alone(Fault::Death, backend),
                    _ => self.unexcused(Fault::Death, backend, witnesses).is_empty(),
                };
            if !is_excused {
                let evidence = Evidence::BadOutput { class: class.clone(), detail: detail.clone() };
                failures.push((backend, class, evidence));
            }
        }
        self.report_alike(form, failures, witnesses);
    }

    fn find_failed_self_checks(
        &mut self,
        form: Form,
        failing: &[(usize, &Run)],
        passing: &[usize],
    ) {
        let case = self.case;
        // Tracing may have changed the program, if it fails everywhere.
        if form == Form::Traced && passing.is_empty() {
            return;
        }
        let mut failures = Vec::new();
        let mut witnesses = Vec::new();
        let mut fails_everywhere = false;
        for &(backend, run) in failing {
            if case.run(Form::Equivalent, backend).is_some_and(|run| !returns_ok(run)) {
                self.obstacle = Some("the program that it was made from fails too".into());
                self.explained.push(backend);
                continue;
            }
            let standing = self.unexcused(Fault::FailedSelfCheck, backend, passing);
            if passing.is_empty() {
                fails_everywhere |= !self.is_excused_alone(Fault::FailedSelfCheck, backend);
            } else if standing.is_empty() {
                self.explained.push(backend);
                continue;
            }
            let (thrown, mut detail) = match &run.ending {
                Ending::Threw { class, detail } => (Some(class.clone()), detail.clone()),
                Ending::Returned(Some(result)) => (None, format!("{result:?}")),
                _ => (None, "no String".into()),
            };
            if let Some(difference) =
                standing.first().and_then(|&it| self.traced_difference(backend, it))
            {
                detail = format!(
                    "{}\nIn a trace {difference}",
                    detail.lines().next().unwrap_or_default()
                );
            }
            failures.push((backend, thrown.clone(), Evidence::FailedSelfCheck { thrown, detail }));
            if witnesses.is_empty() || standing.len() < witnesses.len() {
                witnesses = standing;
            }
        }
        let may_be_out_of_date = self.excused.iter().any(|rule| rule.changes_between_releases)
            && !case.runs(Form::Equivalent).any(|(_, run)| returns_ok(run))
            && self.platforms(&failing.iter().map(|(it, _)| *it).collect::<Vec<_>>()) > 1;
        if !passing.is_empty() || fails_everywhere && !may_be_out_of_date {
            self.report_alike(form, failures, &witnesses);
        } else if let Some(rule) = self.excused.last().filter(|_| !failures.is_empty()) {
            self.obstacle = Some(rule.to_string());
        }
    }

    fn traced_difference(&self, odd: usize, witness: usize) -> Option<Difference> {
        let odd = self.case.behaviour(Form::Traced, odd)?;
        let witness = self.case.behaviour(Form::Traced, witness)?;
        Some(odd.difference_from(&witness, odd.parting(&witness)?))
    }

    /// A program that is merely slow uses up its fuel everywhere, or spends its time in the library.
    /// Without a trace, nothing tells it from one that hangs.
    fn find_hang(&mut self, finished: &[usize]) {
        let case = self.case;
        let timed_out = case.runs(Form::Plain).filter(|(_, run)| run.ending == Ending::TimedOut);
        let hanging: Vec<usize> = timed_out.map(|(backend, _)| backend).collect();
        let (Some(&odd), 1) = (hanging.first(), self.platforms(&hanging)) else { return };
        self.doubt(odd, finished, !finished.is_empty());
        let traces = || finished.iter().filter_map(|&it| case.behaviour(Form::Traced, it));
        let is_slow = traces().next().is_none() || traces().any(|trace| trace.ran_out_of_fuel);
        let is_in_library = case
            .behaviour(Form::Traced, odd)
            .is_some_and(|trace| !trace.has_ended() && !trace.ran_out_of_fuel);
        if is_slow || is_in_library {
            return;
        }
        let witnesses = self.unexcused(Fault::Difference, odd, finished);
        if !witnesses.is_empty() {
            self.report(Form::Plain, &hanging, &witnesses, Evidence::ProgramHang);
        }
    }

    fn platforms(&self, backends: &[usize]) -> usize {
        let all = self.case.plan.backends;
        backends.iter().map(|&it| all[it].platform).collect::<Platforms>().iter().count()
    }

    /// Sorts the runs into those that agree, and holds each group against the better attested ones.
    fn find_differences(&mut self, form: Form, runs: &[(usize, Behaviour)]) {
        let mut groups: Vec<(&Behaviour, Vec<usize>)> = Vec::new();
        let (ended, cut_short): (Vec<_>, Vec<_>) =
            runs.iter().partition(|(_, run)| run.has_ended());
        for (backend, behaviour) in ended.into_iter().chain(cut_short) {
            match groups.iter_mut().find(|(shared, _)| shared.parting(behaviour).is_none()) {
                Some((_, members)) => members.push(*backend),
                None => groups.push((behaviour, vec![*backend])),
            }
        }
        let all = self.case.plan.backends;
        // Between two platforms the JVM is believed, as the oldest and most used.
        groups.sort_by_key(|(behaviour, members)| {
            let is_jvm = members.iter().any(|&it| all[it].platform == Platform::Jvm);
            Reverse((self.platforms(members), behaviour.has_ended(), is_jvm, members.len()))
        });
        for (index, (actual, members)) in groups.iter().enumerate() {
            for (expected, others) in &groups[..index] {
                let Some(parting) = actual.parting(expected) else { continue };
                let mut odd = Vec::new();
                let mut witnesses = Vec::new();
                for &backend in members {
                    let standing = self.unexcused(Fault::Difference, backend, others);
                    if !standing.is_empty()
                        && (odd.is_empty() || standing.iter().any(|it| witnesses.contains(it)))
                    {
                        witnesses.retain(|witness| standing.contains(witness));
                        if odd.is_empty() {
                            witnesses = standing;
                        }
                        odd.push(backend);
                    }
                }
                let (Some(&first), Some(&witness)) = (odd.first(), witnesses.first()) else {
                    continue;
                };
                let seen = actual.difference_from(expected, parting);
                let placed = self.traced_difference(first, witness);
                // The kind is that of the untraced runs, so that a signature needs no trace.
                let difference =
                    placed.map_or(seen.clone(), |it| Difference { kind: seen.kind, ..it });
                self.report(form, &odd, &witnesses, Evidence::Difference(difference));
                break;
            }
        }
    }

    pub fn compare_with_equivalent(&mut self) {
        let case = self.case;
        for backend in case.backends().filter(|_| !case.checks_itself()) {
            let [Some(actual), Some(expected)] =
                [Form::Plain, Form::Equivalent].map(|form| case.behaviour(form, backend))
            else {
                continue;
            };
            let Some(parting) = actual.parting(&expected) else { continue };
            let rule = excuse_from_equivalent(case, backend);
            self.doubt(backend, &[], rule.is_some());
            self.excused.extend(rule);
            if rule.is_none() {
                let difference = actual.difference_from(&expected, parting);
                self.report(Form::Plain, &[backend], &[], Evidence::Difference(difference));
            }
        }
    }
}

fn limit_behind(run: &Run) -> Option<&'static str> {
    match &run.ending {
        Ending::Invalid { detail, .. } | Ending::Threw { detail, .. } => {
            portable::run_time_limit(detail)
        }
        _ => None,
    }
}
