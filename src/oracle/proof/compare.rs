//! Reads two logs side by side, for a site that behaved differently as its rule permits.

use super::instrument::{Instrumentation, Script};
use super::log::{Evaluation, Event, Log, OpenSites, values};
use crate::compiler::Ending;
use crate::oracle::behaviour::have_same_ending;
use crate::oracle::case::Answer;
use crate::portable::{EXHAUSTED, Hazard, Observation, Observed, Rule, Source, Test};
use crate::syntax::Span;
use std::collections::BTreeSet;

/// A program with the hazards that could excuse one symptom of it.
pub struct Suspects<'a> {
    pub source: Source<'a>,
    pub hazards: Vec<Hazard>,
    pub instrumentation: Instrumentation,
}

type Check = fn(&Observation, &Source) -> bool;

impl Suspects<'_> {
    /// Whether `replayed`, which ran with `script`, differs from `recorded` only where it may.
    pub fn compare(&self, recorded: &Log, replayed: &Log, script: &Script) -> Answer {
        let (mut open, mut ran) = (OpenSites::default(), BTreeSet::new());
        let mut evaluations = vec![0; script.len()];
        let mut cause = None;
        let shared = recorded.events.len().min(replayed.events.len());
        for (index, (expected, actual)) in recorded.events.iter().zip(&replayed.events).enumerate()
        {
            let step = match expected {
                Event::Close { site, .. } if *site < script.len() => {
                    evaluations[*site] += 1;
                    script[*site].get(evaluations[*site] - 1).map_or("", String::as_str)
                }
                _ => "",
            };
            if expected != actual {
                let Some(found) = self.cause(&open, &ran, [recorded, replayed], index) else {
                    return Answer::Stands;
                };
                if !is_replayed(step, expected, actual) {
                    return self.excuse(found, "the runs first differ in");
                }
                cause.get_or_insert(found);
            }
            let Some(ended) = open.follow(expected) else { continue };
            // A replayed site has gone on with the recorded result, and not with its own.
            let taken = if is_replayed(step, expected, actual) { expected } else { actual };
            let sides = [expected.observed(), taken.observed()];
            if let Some(found) = self.fitting(&ended, &ran, sides, |rule| rule.taints) {
                return self.excuse(found, "nothing is specified after");
            }
            ran.extend(self.instrumentation.is_ready(&ended).then(|| self.span(&ended)));
        }
        let is_cut =
            [recorded, replayed].iter().any(|log| log.is_cut && log.events.len() == shared);
        let is_equal = (is_cut || recorded.events.len() == replayed.events.len())
            && have_same_ending(&recorded.ending, &replayed.ending);
        match cause {
            Some(found) if is_equal => {
                self.excuse(found, "the runs agree once they get the same result from")
            }
            _ if is_cut => Answer::Untested(
                cause.map(|(rule, _)| rule),
                "the program runs too long to be logged",
            ),
            _ if is_equal => Answer::Stands,
            _ => (self.cause(&open, &ran, [recorded, replayed], shared))
                .map_or(Answer::Stands, |found| self.excuse(found, "the runs first differ in")),
        }
    }

    /// The rule that lets a site of this program end otherwise than in `parent`, on equal operands.
    /// The two programs number their sites apart, so these are matched by rule and operands.
    pub fn compare_with_parent(&self, log: &Log, parent: &Suspects, parent_log: &Log) -> Answer {
        let mut own = log.evaluations();
        for (expected, ending) in parent_log.evaluations() {
            let rules = parent.hazards_at(parent.span(&expected));
            let rules: Vec<&str> = rules.map(|hazard| hazard.rule.name).collect();
            let is_peer = |(it, _): &(Evaluation, &Event)| {
                it.inputs == expected.inputs
                    && self
                        .hazards_at(self.span(it))
                        .any(|hazard| rules.contains(&hazard.rule.name))
            };
            let is_same =
                |peer: &(Evaluation, &Event)| is_peer(peer) && result(peer.1) == result(ending);
            if let Some(index) = own.iter().position(is_same) {
                own.remove(index);
                continue;
            }
            let ran = self.hazards.iter().map(|hazard| hazard.site.origin).collect();
            let found = own.iter().filter(|peer| is_peer(peer)).find_map(|(peer, event)| {
                self.fitting(peer, &ran, [ending.observed(), event.observed()], |rule| rule.permits)
            });
            if let Some(found) = found {
                return self.excuse(found, "the two programs get different results from");
            }
        }
        Answer::Stands
    }

    /// The rule and the open site that account for what two logs have at `index`.
    fn cause(
        &self,
        open: &OpenSites,
        ran: &BTreeSet<Span>,
        logs: [&Log; 2],
        index: usize,
    ) -> Option<(&'static Rule, Span)> {
        let mut sides = logs.map(|log| observed_at(log, index));
        // One stack ends sooner than the other.
        if sides.iter().any(is_exhausted) && logs.iter().all(|log| is_ever_exhausted(log, index)) {
            sides = [(); 2].map(|()| Observed::Threw(EXHAUSTED.into()));
        }
        let innermost = open.0.last().map(|it| self.span(it));
        let at_site = open.0.iter().rev().find_map(|evaluation| {
            // What ends an inner site, other than a failure, is only a step of an outer one.
            let sides = sides.clone().map(|side| match side {
                Observed::Finished(_) if Some(self.span(evaluation)) != innermost => {
                    Observed::Running
                }
                side => side,
            });
            self.fitting(evaluation, ran, sides, |rule| rule.permits)
        });
        let seen = Observation { span: Span::at(0), inputs: vec![], sides };
        let mut at_end = self.hazards.iter().filter(|hazard| hazard.site.test == Test::Ending);
        at_site.or_else(|| {
            Some((at_end.find(|it| (it.rule.permits)(&seen, &self.source))?.rule, seen.span))
        })
    }

    fn fitting(
        &self,
        evaluation: &Evaluation,
        ran: &BTreeSet<Span>,
        sides: [Observed; 2],
        check: fn(&Rule) -> Check,
    ) -> Option<(&'static Rule, Span)> {
        let span = self.span(evaluation);
        let inputs = evaluation.inputs.iter().flat_map(|input| values(input)).collect();
        let seen = Observation { span, inputs, sides };
        let mut hazards =
            self.hazards_at(span).filter(|_| self.instrumentation.is_ready(evaluation));
        let found = hazards.find(|Hazard { rule, site }| {
            (site.origin == span || ran.contains(&site.origin))
                && self.instrumentation.watches(evaluation, site)
                && check(rule)(&seen, &self.source)
        });
        found.map(|hazard| (hazard.rule, hazard.site.origin))
    }

    fn hazards_at(&self, span: Span) -> impl Iterator<Item = &Hazard> {
        self.hazards.iter().filter(move |hazard| hazard.site.span == span)
    }

    fn span(&self, evaluation: &Evaluation) -> Span {
        self.instrumentation.sites.get(evaluation.site).map(|site| site.span).unwrap_or_default()
    }

    fn excuse(&self, (rule, span): (&'static Rule, Span), evidence: &str) -> Answer {
        const CODE_CHARS: usize = 60;
        let program = self.source.program;
        let code = program.slice(span).lines().next().map(|line| line.chars().take(CODE_CHARS));
        Answer::Excused(
            rule,
            match code {
                Some(code) => format!(
                    "{evidence} `{}` at line {}",
                    String::from_iter(code),
                    program.line_of(span.start)
                ),
                None => format!("{evidence} that exception"),
            },
        )
    }
}

fn result(event: &Event) -> Option<&str> {
    match event {
        Event::Close { result, .. } => Some(result),
        _ => None,
    }
}

/// Whether `step` made the second run go on as the first did. A value cannot undo an exception.
fn is_replayed(step: &str, expected: &Event, actual: &Event) -> bool {
    match (expected, actual) {
        (Event::Close { site, .. }, Event::Close { site: same, has_thrown, .. })
            if site == same =>
        {
            step.starts_with('!') || !step.is_empty() && !has_thrown
        }
        _ => false,
    }
}

fn observed_at(log: &Log, index: usize) -> Observed {
    match (log.events.get(index), &log.ending) {
        (Some(event), _) => event.observed(),
        (None, Ending::Threw { class, .. }) => Observed::Threw(class.clone()),
        (None, Ending::StackOverflow | Ending::Exhausted(_)) => Observed::Threw(EXHAUSTED.into()),
        (None, Ending::Died(_) | Ending::Invalid { .. }) => Observed::Died,
        (None, _) => Observed::Running,
    }
}

fn is_exhausted(side: &Observed) -> bool {
    matches!(side, Observed::Threw(class) if class == EXHAUSTED)
}

fn is_ever_exhausted(log: &Log, from: usize) -> bool {
    (from..=log.events.len()).any(|index| is_exhausted(&observed_at(log, index)))
}
