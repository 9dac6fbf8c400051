//! The findings of a campaign in memory, and which of them a program belongs to.

use super::constructs::{Makeup, SAME_BUG, constructs};
use super::job::{Explanation, steps_of};
use super::store::{Finding, read_entry};
use super::{Record, Signature};
use crate::syntax::Program;
use std::collections::{BTreeMap, BTreeSet};

const PLACES_THAT_PROVE_A_CAUSE: usize = 2;
const SIMILARITY_OF_KIN: f64 = 0.3;

#[derive(Default)]
pub struct Ledger {
    pub findings: BTreeMap<String, Finding>,
    /// The ids of those that this campaign added.
    pub new: BTreeSet<String>,
    /// The ids of those from earlier campaigns that this one has not tried. They may be fixed.
    pub untried: BTreeSet<String>,
}

impl Ledger {
    /// The findings that this compiler is known to have. Only they take sightings.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.values().filter(|it| !it.record.dormant && !self.untried.contains(&it.id))
    }

    /// The untried findings that a symptom could belong to.
    pub fn untried_like(&self, signature: &Signature) -> Vec<Finding> {
        let untried = self.untried.iter().filter_map(|id| self.findings.get(id));
        untried.filter(|finding| could_be(&finding.record, signature)).cloned().collect()
    }

    fn id_where(&self, fits: impl Fn(&Finding) -> bool) -> Option<String> {
        self.open().find(|finding| fits(finding)).map(|finding| finding.id.clone())
    }

    /// The finding that a crash belongs to.
    pub fn with_signature(&self, signature: &Signature) -> Option<String> {
        let text = signature.to_string();
        self.id_where(|finding| signature.identifies_a_bug() && finding.record.is_called(&text))
    }

    /// Whether some finding could turn out to be the same bug.
    pub fn has_lookalike(&self, signature: &Signature) -> bool {
        self.id_where(|finding| could_be(&finding.record, signature)).is_some()
    }

    pub fn with_trigger(&self, signature: &Signature, trigger: &str) -> Option<String> {
        self.id_where(|finding| {
            finding.record.triggers.contains(trigger) && could_be(&finding.record, signature)
        })
    }

    /// The finding whose trigger or proven cause is among a mutant's steps. A mutant has a given
    /// wrapper by chance about once in fifty, so few sightings of another bug are lost.
    pub fn triggered_by(&self, mutant: &Record) -> Option<String> {
        let signature = Signature::parse(&mutant.signature);
        self.id_where(|finding| {
            could_be(&finding.record, &signature)
                && finding.record.triggers.iter().any(|trigger| mutant.has_steps_of(trigger))
        })
        .or_else(|| {
            let kinds = mutant.step_kinds();
            let causes = self.open().flat_map(|finding| &finding.record.causes);
            let mut causes = causes.filter(|cause| cause.is_subset(&kinds));
            causes.find_map(|cause| self.always_caused_by(&signature, cause))
        })
    }

    /// The finding that this very mutant showed in the same way on another backend.
    pub fn found_by(&self, mutant: &Record) -> Option<String> {
        let signature = Signature::parse(&mutant.signature);
        self.id_where(|Finding { record, .. }| {
            !mutant.steps.is_empty()
                && (&record.seed, &record.steps) == (&mutant.seed, &mutant.steps)
                && record.signatures().any(|own| own.is_same_kind(&signature))
        })
    }

    /// The finding that these kinds of wrapper have led to in several kinds of place, unless they
    /// have also led to another.
    pub fn always_caused_by(
        &self,
        signature: &Signature,
        cause: &BTreeSet<String>,
    ) -> Option<String> {
        let mut caused = self.open().filter(|finding| {
            could_be(&finding.record, signature) && finding.record.causes.contains(cause)
        });
        let finding = caused.next().filter(|_| caused.next().is_none())?;
        let has_cause = |steps: &Vec<(&str, &str)>| {
            BTreeSet::from_iter(steps.iter().map(|(kind, _)| kind.to_string())) == *cause
        };
        let places = finding.record.triggers.iter().filter_map(|it| steps_of(it)).filter(has_cause);
        (places.count() >= PLACES_THAT_PROVE_A_CAUSE).then(|| finding.id.clone())
    }

    /// The reduced finding with this signature that is most like a reduced program, if one is like enough.
    /// Less is enough if their records are akin.
    pub fn group_of(
        &self,
        signature: &Signature,
        program: &Program,
        record: &Record,
    ) -> Option<String> {
        let peers =
            self.open().filter(|peer| peer.record.reduced && could_be(&peer.record, signature));
        let alike = peers.filter_map(|peer| Some((peer.likeness(program, record)?, &peer.id)));
        alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id.clone())
    }

    /// Whether a mutant with these kinds of step has all that a stored bug is known to need.
    pub fn explains(&self, record: &Record) -> bool {
        let (kinds, signature) = (record.step_kinds(), Signature::parse(&record.signature));
        let has_cause = |stored: &Record| stored.causes.iter().any(|cause| cause.is_subset(&kinds));
        self.id_where(|finding| could_be(&finding.record, &signature) && has_cause(&finding.record))
            .is_some()
    }
}

impl Finding {
    /// How like this finding's program a reduced one is, if enough to be the same bug.
    fn likeness(&self, program: &Program, record: &Record) -> Option<f64> {
        let own = read_entry(&self.smallest_file()).ok()?.program;
        let similarity = Makeup::of(program).similarity(&Makeup::of(&own));
        let names = constructs(program);
        let is_namesake = !names.is_empty() && constructs(&own) == names;
        let enough = if record.is_akin_to(&self.record) { SIMILARITY_OF_KIN } else { SAME_BUG };
        (is_namesake || similarity >= enough).then_some(similarity)
    }

    /// Whether another finding, or a pending program, is this bug or may turn out to be.
    pub fn may_recur_as(&self, other: &Self) -> bool {
        let is_alike = || {
            let entry = read_entry(&other.smallest_file());
            entry.is_ok_and(|entry| self.likeness(&entry.program, &other.record).is_some())
        };
        let mut shared = other.record.signatures().filter(|it| could_be(&self.record, it));
        shared.any(|it| it.identifies_a_bug() || !other.record.reduced || is_alike())
    }
}

/// A program is not always run on every backend, so sharing one is enough.
fn could_be(record: &Record, signature: &Signature) -> bool {
    record.signatures().any(|own| own.is_same_kind(signature) && own.shares_a_backend(signature))
}

impl Record {
    pub(super) fn signatures(&self) -> impl Iterator<Item = Signature> {
        std::iter::once(&self.signature).chain(&self.aliases).map(|text| Signature::parse(text))
    }

    pub(super) fn is_called(&self, signature: &str) -> bool {
        self.signature == signature || self.aliases.contains(signature)
    }

    /// Whether more than their programs ties two records with one kind of symptom: the wrappers that
    /// brought them about, or the complaint of a check. That of a crash is part of its kind.
    fn is_akin_to(&self, other: &Self) -> bool {
        let is_ill_formed = self.signature.starts_with("bad output")
            && !self.signature.contains(super::signature::STACK_OVERFLOW);
        !self.causes.is_disjoint(&other.causes)
            || self.verdict == "crash"
            || is_ill_formed && self.summary == other.summary
    }

    fn step_kinds(&self) -> BTreeSet<String> {
        self.steps.iter().map(|step| step.kind.clone()).collect()
    }

    pub(super) fn has_steps_of(&self, trigger: &str) -> bool {
        let has = |&(kind, place): &(&str, &str)| {
            self.steps.iter().any(|step| step.kind == kind && step.place == place)
        };
        steps_of(trigger).is_some_and(|steps| steps.iter().all(has))
    }

    pub(super) fn note(&mut self, explanation: &Explanation) {
        self.causes.extend(explanation.cause.clone());
        self.triggers.extend(explanation.trigger.clone());
    }

    /// Takes in the sightings of another record of the same bug.
    pub(super) fn absorb(&mut self, other: &Record) {
        self.hits += other.hits;
        // A crash's signature names no backend, and a fix must hold on each that has shown it.
        if Signature::parse(&self.signature).is_crash() {
            let further = other.backends.iter().filter(|name| !self.backends.contains(name));
            self.backends.extend(Vec::from_iter(further.cloned()));
        }
        for (mutator, hits) in &other.hits_by_mutator {
            *self.hits_by_mutator.entry(mutator.clone()).or_default() += hits;
        }
        self.causes.extend(other.causes.iter().cloned());
        self.triggers.extend(other.triggers.iter().cloned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::record::StoredStep;

    const WRONG: &str = "wrong result on jvm";

    fn ledger(triggers: &[&str]) -> Ledger {
        let record = Record {
            signature: "wrong result on native+jvm [spread]".into(),
            triggers: triggers.iter().map(|&trigger| trigger.into()).collect(),
            causes: [["cell".into()].into()].into(),
            ..Record::default()
        };
        let finding = Finding { id: "a".into(), directory: "a".into(), record, twins: vec![] };
        Ledger { findings: [("a".into(), finding)].into(), ..Ledger::default() }
    }

    #[test]
    fn a_mutant_is_a_repeat_only_with_the_symptom_and_the_whole_trigger() {
        let is_repeat = |signature: &str, steps: &[(&str, &str)]| {
            let steps = steps.iter().map(|&(kind, place)| StoredStep {
                kind: kind.into(),
                place: place.into(),
                ..StoredStep::default()
            });
            let mutant =
                Record { signature: signature.into(), steps: steps.collect(), ..Record::default() };
            ledger(&["cell in spread + try in result", "program 12"])
                .triggered_by(&mutant)
                .is_some()
        };
        let steps = [("try", "result"), ("cell", "spread"), ("run", "argument")];
        assert!(is_repeat(WRONG, &steps));
        assert!(!is_repeat(WRONG, &steps[1..]));
        assert!(!is_repeat("wrong result on js", &steps));
    }

    #[test]
    fn one_mutant_that_fails_alike_on_two_backends_is_one_finding() {
        let mut ledger = ledger(&[]);
        let stored = &mut ledger.findings.get_mut("a").unwrap().record;
        stored.steps.push(StoredStep::default());
        let on_wasm = Record { signature: "wrong result on wasm".into(), ..stored.clone() };
        assert!(ledger.found_by(&on_wasm).is_some());
        assert!(
            ledger.found_by(&Record { seed: Some("b.kt".into()), ..on_wasm.clone() }).is_none()
        );
        let hanging = Record { signature: "program hang on wasm".into(), ..on_wasm };
        assert!(ledger.found_by(&hanging).is_none());
    }

    #[test]
    fn programs_with_one_cause_need_to_be_less_alike() {
        let (directory, mut ledger) = (tempfile::tempdir().unwrap(), ledger(&[]));
        let stored = ledger.findings.get_mut("a").unwrap();
        (stored.directory, stored.record.reduced) = (directory.path().into(), true);
        let shared = "@JvmInline value class A(val x: Int)\ninline fun f(a: A = A(1)) = a\n";
        let text = format!("{shared}tailrec suspend fun g(vararg x: Int) {{}}");
        std::fs::write(directory.path().join("reduced.kt"), text).unwrap();
        let is_grouped = |text: &str, cause: &str| {
            let record = Record { causes: [[cause.into()].into()].into(), ..Record::default() };
            let program = Program::parse(text).unwrap();
            ledger.group_of(&Signature::parse(WRONG), &program, &record).is_some()
        };
        let alike = format!("{shared}enum class E\nfun interface I\nlateinit var y: I");
        assert!(is_grouped(&alike, "cell"));
        assert!(!is_grouped(&alike, "try"));
        assert!(!is_grouped("enum class E", "cell"));
    }

    #[test]
    fn a_cause_is_trusted_once_it_has_led_to_the_bug_in_two_places() {
        let is_trusted = |triggers: &[&str]| {
            let steps = vec![StoredStep { kind: "cell".into(), ..StoredStep::default() }];
            let mutant = Record { signature: WRONG.into(), steps, ..Record::default() };
            ledger(triggers).triggered_by(&mutant).is_some()
        };
        assert!(!is_trusted(&["cell in spread", "try in result"]));
        assert!(is_trusted(&["cell in spread", "cell in receiver"]));
    }
}
