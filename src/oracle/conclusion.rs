//! From a case's outcomes to its verdict.

use super::case::{Case, Form};
use super::{Evidence, Judgement, Symptom, Tracing, Verdict};
use crate::compiler::{Compilation, Ending};
use crate::portable::Rule;
use std::collections::BTreeSet;

/// What else would make a conclusion sure.
#[derive(Debug, Default)]
pub struct Doubts {
    pub needs_types: bool,
    pub needs_trace: BTreeSet<usize>,
}

/// The examination of one case.
pub struct Inquiry<'a> {
    pub case: &'a Case<'a>,
    pub excused: Vec<&'static Rule>,
    /// The backends whose failure is accounted for, by a symptom or otherwise.
    pub explained: Vec<usize>,
    /// Why nothing can be said, if nothing else is found.
    pub obstacle: Option<String>,
    symptoms: Vec<Symptom>,
    limit: Option<&'static str>,
    doubts: Doubts,
}

pub fn conclude(case: &Case) -> (Judgement, Doubts) {
    let mut inquiry = Inquiry {
        case,
        excused: vec![],
        explained: vec![],
        obstacle: None,
        symptoms: vec![],
        limit: None,
        doubts: Doubts::default(),
    };
    inquiry.find_crashes(Form::Plain);
    inquiry.examine_runs(Form::Plain);
    inquiry.compare_with_equivalent();
    inquiry.find_disagreements();
    if case.plan.tracing != Tracing::Off {
        inquiry.find_crashes(Form::Traced);
        inquiry.examine_runs(Form::Traced);
    }
    inquiry.finish()
}

impl Inquiry<'_> {
    /// A backend has one symptom: the first that is found, so an untraced one before a traced one.
    pub fn report(&mut self, form: Form, odd: &[usize], witnesses: &[usize], evidence: Evidence) {
        let is_new = |backend: &usize| !self.explained.contains(backend);
        let odd: Vec<usize> = odd.iter().copied().filter(is_new).collect();
        let sound: Vec<usize> = witnesses.iter().copied().filter(is_new).collect();
        let needs_witness = !witnesses.is_empty() && matches!(evidence, Evidence::Difference(_));
        if odd.is_empty() || needs_witness && sound.is_empty() {
            return;
        }
        self.explained.extend(&odd);
        self.symptoms.push(Symptom {
            backends: self.case.names(&odd),
            witnesses: self.case.names(&sound),
            traced: form == Form::Traced,
            evidence,
        });
    }

    /// One symptom for the failures of each key, with the evidence of the first.
    pub fn report_alike<Key: PartialEq>(
        &mut self,
        form: Form,
        failures: Vec<(usize, Key, Evidence)>,
        witnesses: &[usize],
    ) {
        for (_, key, evidence) in &failures {
            let alike = failures.iter().filter(|(_, other, _)| other == key);
            let odd: Vec<usize> = alike.map(|(backend, _, _)| *backend).collect();
            self.report(form, &odd, witnesses, evidence.clone());
        }
    }

    /// Probes make code larger, so only the untraced program's limits count.
    pub fn note_limit(&mut self, form: Form, limit: &'static str) {
        if form == Form::Plain {
            self.limit = Some(limit);
        }
    }

    /// Notes that `odd` differs from `witnesses`. A trace shows where, and can overturn an excuse;
    /// without tracing it is made only for that, or for a confirmation.
    pub fn doubt(&mut self, odd: usize, witnesses: &[usize], rests_on_trace: bool) {
        let plan = self.case.plan;
        self.doubts.needs_types = true;
        if rests_on_trace
            || !witnesses.is_empty() && (plan.pristine || plan.tracing != Tracing::Off)
        {
            let is_needed = |&&witness: &&usize| {
                let backend = &plan.backends[witness];
                !backend.is_variant || witnesses[0] == witness
            };
            self.doubts.needs_trace.extend(witnesses.iter().filter(is_needed).chain([&odd]));
        }
    }

    fn finish(mut self) -> (Judgement, Doubts) {
        let case = self.case;
        let has_run = |backend: usize| {
            let runs = [Form::Plain, Form::Traced].map(|form| case.run(form, backend));
            runs.into_iter().flatten().any(|run| run.ending != Ending::NoEntryPoint)
        };
        let ran: Vec<usize> = case.backends().filter(|&backend| has_run(backend)).collect();
        let compared = self.is_compared(&ran);
        self.symptoms.sort_by_key(|it| (it.traced, it.verdict() == Verdict::Disagreement));
        let (verdict, reason) = match self.symptoms.first() {
            Some(symptom) => (symptom.verdict(), None),
            None => self.verdict_without_symptoms(&ran, compared),
        };
        let excused: BTreeSet<&str> = self.excused.iter().map(|rule| rule.name).collect();
        let judgement = Judgement {
            verdict,
            reason,
            ran: case.names(&ran),
            compared,
            symptoms: self.symptoms,
            excused: excused.into_iter().collect(),
            excuses: vec![],
            proving: std::time::Duration::ZERO,
        };
        (judgement, self.doubts)
    }

    /// Whether two platforms ran it to its end and agreed, or differed with no excuse.
    fn is_compared(&self, ran: &[usize]) -> bool {
        let case = self.case;
        let platform = |backend: usize| case.plan.backends[backend].platform;
        let shows_at_run_time =
            self.symptoms.iter().any(|it| it.verdict() == Verdict::Miscompilation);
        [Form::Plain, Form::Traced].into_iter().any(|form| {
            let runs = ran.iter().filter_map(|&it| Some((platform(it), case.behaviour(form, it)?)));
            let ended: Vec<_> =
                runs.filter(|(_, run)| shows_at_run_time || run.has_ended()).collect();
            ended.iter().any(|(a, one)| {
                let agrees = |other| shows_at_run_time || one.parting(other).is_none();
                ended.iter().any(|(b, other)| a < b && agrees(other))
            })
        })
    }

    fn verdict_without_symptoms(&self, ran: &[usize], compared: bool) -> (Verdict, Option<String>) {
        let case = self.case;
        if let Some(limit) = self.limit {
            return (Verdict::Known, Some(limit.into()));
        }
        if let Some(rule) = self.excused.iter().find(|rule| rule.is_known_bug) {
            return (Verdict::Known, Some(rule.to_string()));
        }
        if !case.backends().any(|backend| case.is_accepted_by(backend)) {
            return why_not_compiled(case);
        }
        let has_ended = |&backend: &usize| {
            let runs = [Form::Plain, Form::Traced].map(|form| case.behaviour(form, backend));
            runs.iter().flatten().any(|run| run.has_ended())
        };
        let obstacle = match self.excused.first() {
            _ if self.obstacle.is_some() => self.obstacle.clone(),
            _ if compared => None,
            Some(rule) => Some(rule.to_string()),
            None if ran.is_empty() => Some(why_not_run(case)),
            None if ran.iter().all(has_ended) => None,
            None => Some("it runs out of time, fuel, stack or memory".into()),
        };
        (if obstacle.is_some() { Verdict::Inconclusive } else { Verdict::Ok }, obstacle)
    }
}

fn why_not_compiled(case: &Case) -> (Verdict, Option<String>) {
    let errors = case.compilations(Form::Plain).filter_map(|(_, compilation)| match compilation {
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
    let reason = case.compilations(Form::Plain).find_map(|(_, compilation)| match compilation {
        Compilation::Exhausted(reason) | Compilation::Unsupported(reason) => Some(reason.clone()),
        _ => None,
    });
    (Verdict::Inconclusive, reason.or(Some("its directives exclude every backend in use".into())))
}

fn why_not_run(case: &Case) -> String {
    let cannot_run = case.backends().find_map(|it| case.plan.backends[it].cannot_run.as_deref());
    let has_no_box = case.runs(Form::Plain).chain(case.runs(Form::Traced)).next().is_some();
    let reason =
        has_no_box.then_some("it has no box()").or(case.reason_not_to_run()).or(cannot_run);
    format!("it compiles but was not run: {}", reason.unwrap_or("no backend could"))
}
