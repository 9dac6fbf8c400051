//! Collects what the oracles find in one case.

use crate::oracle::case::{Against, Answer, Case, Question, Variant};
use crate::oracle::verdict::{Evidence, Excuse, Symptom};
use std::collections::BTreeSet;

/// What else would make a conclusion sure.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Needs {
    pub tree: bool,
    pub types: bool,
    /// Whether the default JVM backend, which is not in use, rejects the program.
    pub word_of_jvm: bool,
    pub runs: BTreeSet<(Variant, usize)>,
    /// Traces that would only show where a difference starts.
    pub placing: BTreeSet<usize>,
    pub answers: BTreeSet<Question>,
}

pub struct Report<'a> {
    pub case: &'a Case<'a>,
    pub symptoms: Vec<Symptom>,
    pub excuses: Vec<Excuse>,
    /// The backends whose failure is accounted for, by a symptom or otherwise.
    pub explained: Vec<usize>,
    /// Why nothing can be said, if nothing else is found.
    pub obstacle: Option<String>,
    /// A known bug or a limit of a platform that the program ran into.
    pub known: Option<String>,
    pub needs: Needs,
}

impl<'a> Report<'a> {
    pub fn new(case: &'a Case<'a>) -> Self {
        let (symptoms, excuses, explained) = (vec![], vec![], vec![]);
        Self {
            case,
            symptoms,
            excuses,
            explained,
            obstacle: None,
            known: None,
            needs: Needs::default(),
        }
    }

    fn symptom(
        &self,
        variant: Variant,
        odd: &[usize],
        witnesses: &[usize],
        evidence: Evidence,
    ) -> Symptom {
        let (backends, witnesses) = (self.case.names(odd), self.case.names(witnesses));
        Symptom { backends, witnesses, traced: variant == Variant::Traced, evidence }
    }

    /// A backend has one symptom: the first that is found, so an untraced one before a traced one.
    pub fn add(
        &mut self,
        variant: Variant,
        odd: &[usize],
        witnesses: &[usize],
        evidence: Evidence,
    ) {
        let is_new = |backend: &usize| !self.explained.contains(backend);
        let odd: Vec<usize> = odd.iter().copied().filter(is_new).collect();
        let sound: Vec<usize> = witnesses.iter().copied().filter(is_new).collect();
        let needs_witness = !witnesses.is_empty() && matches!(evidence, Evidence::Difference(_));
        if odd.is_empty() || needs_witness && sound.is_empty() {
            return;
        }
        self.explained.extend(&odd);
        self.symptoms.push(self.symptom(variant, &odd, &sound, evidence));
    }

    /// One symptom for the failures of each key, with the evidence of the first.
    pub fn add_alike<Key: PartialEq>(
        &mut self,
        variant: Variant,
        failures: Vec<(usize, Key, Evidence)>,
        witnesses: &[usize],
    ) {
        for (_, key, evidence) in &failures {
            let alike = failures.iter().filter(|(_, other, _)| other == key);
            let odd: Vec<usize> = alike.map(|(backend, _, _)| *backend).collect();
            self.add(variant, &odd, witnesses, evidence.clone());
        }
    }

    /// Trace statements make code larger, so only the untraced program's limits count.
    pub fn note_limit(&mut self, variant: Variant, limit: &'static str) {
        if variant == Variant::Plain {
            self.known = Some(limit.into());
        }
    }

    /// Asks for the traces that show where `odd` first differs from `witnesses`.
    pub fn want_placed(&mut self, odd: usize, witnesses: &[usize]) {
        if let Some(&witness) = witnesses.first() {
            self.needs.placing.extend([odd, witness]);
        }
    }

    /// Whether what `question.odd` did is a symptom. It is until an answer says otherwise, and an
    /// excuse is kept.
    pub fn stands(
        &mut self,
        mut question: Question,
        witnesses: &[usize],
        evidence: &Evidence,
    ) -> bool {
        let case = self.case;
        if case.program().expectation().is_portable || self.explained.contains(&question.odd) {
            return true;
        }
        let symptom = self.symptom(question.variant, &[question.odd], witnesses, evidence.clone());
        question.odd = self.first_alike(question);
        let excuse = match case.answers.get(&question) {
            None => {
                self.needs.answers.insert(question);
                (self.needs.tree, self.needs.types) = (true, true);
                return true;
            }
            Some(Answer::Stands) => return true,
            Some(Answer::Excused(rule, proof)) => {
                let reason = format!("{rule}; {proof}");
                if rule.is_known_bug {
                    self.known.get_or_insert_with(|| format!("{symptom} {reason}"));
                }
                Excuse { rule: rule.name, reason, symptom }
            }
            Some(Answer::Untested(rule, why)) => {
                let cause = rule.map_or("a permitted difference", |rule| rule.name);
                let reason = format!("{cause} could be the cause, but that was not tested: {why}");
                self.obstacle.get_or_insert_with(|| format!("{symptom} {reason}"));
                Excuse { rule: "untested", reason, symptom }
            }
        };
        self.excuses.push(excuse);
        false
    }

    /// Backends of one platform that do the same get one answer.
    fn first_alike(&self, Question { variant, odd, against }: Question) -> usize {
        let case = self.case;
        let parents = |backend| case.run(Variant::Equivalent, backend);
        let is_alike = |&other: &usize| {
            against != Against::Equivalent
                && case.platform(other) == case.platform(odd)
                && case.backends[other].version == case.backends[odd].version
                && case.run(variant, other) == case.run(variant, odd)
                && parents(other) == parents(odd)
        };
        case.targets().find(is_alike).unwrap_or(odd)
    }
}
