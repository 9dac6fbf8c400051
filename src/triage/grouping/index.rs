//! The findings of a campaign in memory, and which of them a program belongs to. Lookups give ids.

use super::features::{Features, similarity_needed};
use crate::triage::constructs::SAME_BUG;
use crate::triage::store::{Finding, Record, Trigger};
use crate::triage::symptom::Signature;
use crate::triage::tuning::PLACES_THAT_PROVE_A_CAUSE;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Index {
    pub findings: BTreeMap<String, Finding>,
    /// Of the smallest program of each finding that this campaign has made or tried. The other
    /// findings may be fixed.
    pub features: BTreeMap<String, Features>,
}

impl Index {
    /// The findings that this compiler is known to have. Only they take sightings.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.values().filter(|it| !it.record.dormant && self.features.contains_key(&it.id))
    }

    /// The findings that a symptom could belong to, if they proved to be open.
    pub fn untried_like(&self, signature: &Signature) -> Vec<Finding> {
        let untried = self.findings.values().filter(|it| !self.features.contains_key(&it.id));
        untried.filter(|finding| finding.record.could_be(signature)).cloned().collect()
    }

    /// The open findings that could turn out to be the same bug.
    pub fn like(&self, signature: &Signature) -> impl Iterator<Item = &Finding> {
        self.open().filter(|finding| finding.record.could_be(signature))
    }

    /// The finding that a crash belongs to.
    pub fn with_signature(&self, signature: &Signature) -> Option<String> {
        self.like(signature).find(|_| signature.failure.identifies_a_bug()).map(id)
    }

    pub fn with_trigger(&self, signature: &Signature, trigger: &Trigger) -> Option<String> {
        self.like(signature).find(|finding| finding.record.triggers.contains(trigger)).map(id)
    }

    /// The finding whose trigger or proven cause is among a mutant's steps.
    pub fn triggered_by(&self, mutant: &Record) -> Option<String> {
        let like = || self.like(&mutant.signature);
        let triggered =
            like().find(|it| it.record.triggers.iter().any(|it| mutant.has_trigger(it)));
        triggered.map(id).or_else(|| {
            let mut causes =
                like().flat_map(|it| &it.record.causes).filter(|it| mutant.has_cause(it));
            causes.find_map(|cause| self.always_caused_by(&mutant.signature, cause))
        })
    }

    /// The finding that this very mutant showed in the same way on another backend.
    pub fn found_by(&self, mutant: &Record) -> Option<String> {
        let is_its = |Finding { record, .. }: &&Finding| {
            !mutant.steps.is_empty()
                && (&record.seed, &record.steps) == (&mutant.seed, &mutant.steps)
                && record.signatures().any(|own| own.failure == mutant.signature.failure)
        };
        self.open().find(is_its).map(id)
    }

    /// The finding that these kinds of wrapper have led to in several kinds of place, unless they
    /// have also led to another.
    pub fn always_caused_by(
        &self,
        signature: &Signature,
        cause: &BTreeSet<String>,
    ) -> Option<String> {
        let mut caused = self.like(signature).filter(|it| it.record.causes.contains(cause));
        let finding = caused.next().filter(|_| caused.next().is_none())?;
        let places = finding.record.triggers.iter().filter(|trigger| match trigger {
            Trigger::Steps(steps) => {
                BTreeSet::from_iter(steps.iter().map(|it| it.0.clone())) == *cause
            }
            Trigger::Program(_) => false,
        });
        (places.count() >= PLACES_THAT_PROVE_A_CAUSE).then(|| id(finding))
    }

    /// The reduced finding with this signature that is most like a reduced program, if one is like enough.
    pub fn most_like(
        &self,
        signature: &Signature,
        features: &Features,
        record: &Record,
    ) -> Option<String> {
        let similarity = |peer: &Finding| features.similarity(&self.features[&peer.id]);
        let alike = self.like(signature).filter(|peer| {
            let enough = similarity_needed(record, &peer.record);
            peer.record.reduced && features.is_like(&self.features[&peer.id], enough)
        });
        alike.max_by(|a, b| similarity(a).total_cmp(&similarity(b))).map(id)
    }

    /// Whether an open finding has been reduced to a program quite unlike this one.
    pub fn is_unlike(&self, id: &str, features: &Features) -> bool {
        self.findings[id].record.reduced && self.features[id].similarity(features) < SAME_BUG
    }

    /// Whether a mutant has all the kinds of step that a stored bug is known to need.
    pub fn explains(&self, mutant: &Record) -> bool {
        self.like(&mutant.signature).flat_map(|it| &it.record.causes).any(|it| mutant.has_cause(it))
    }
}

fn id(finding: &Finding) -> String {
    finding.id.clone()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::{MutationStep, parse_signature};

    const WRONG: &str = "wrong result on jvm";
    type Steps<'a> = &'a [(&'a str, &'a str)];

    fn mutant(signature: &str, steps: Steps) -> Record {
        let step = |&(kind, place): &(&str, &str)| MutationStep {
            kind: kind.into(),
            place: place.into(),
            mutator: "".into(),
        };
        Record {
            signature: parse_signature(signature),
            steps: steps.iter().map(step).collect(),
            ..Record::default()
        }
    }

    fn index(triggers: &[Steps]) -> Index {
        let trigger = |steps: &Steps| {
            Trigger::Steps(steps.iter().map(|it| (it.0.into(), it.1.into())).collect())
        };
        let record = Record {
            triggers: triggers.iter().map(trigger).collect(),
            causes: [["cell".into()].into()].into(),
            ..mutant("wrong result on native+jvm [spread]", &[("run", "result")])
        };
        let finding = Finding { id: "a".into(), record, ..Finding::default() };
        Index {
            findings: [("a".into(), finding)].into(),
            features: [("a".into(), Features::default())].into(),
        }
    }

    #[test]
    fn a_mutant_is_a_repeat_only_with_the_symptom_and_the_whole_trigger() {
        let steps = [("try", "result"), ("cell", "spread"), ("run", "argument")];
        let index = index(&[&steps[..2]]);
        assert!(index.triggered_by(&mutant(WRONG, &steps)).is_some());
        assert!(index.triggered_by(&mutant(WRONG, &steps[1..])).is_none());
        assert!(index.triggered_by(&mutant("wrong result on js", &steps)).is_none());
    }

    #[test]
    fn one_mutant_that_fails_alike_on_two_backends_is_one_finding() {
        let on_wasm = mutant("wrong result on wasm", &[("run", "result")]);
        assert!(index(&[]).found_by(&on_wasm).is_some());
        assert!(index(&[]).found_by(&Record { seed: Some("b.kt".into()), ..on_wasm }).is_none());
        assert!(
            index(&[]).found_by(&mutant("program hang on wasm", &[("run", "result")])).is_none()
        );
    }

    #[test]
    fn a_cause_is_trusted_once_it_has_led_to_the_bug_in_two_places() {
        let is_trusted = |other| {
            index(&[&[("cell", "spread")], &[other]])
                .triggered_by(&mutant(WRONG, &[("cell", "")]))
                .is_some()
        };
        assert!(!is_trusted(("try", "result")));
        assert!(is_trusted(("cell", "receiver")));
    }
}
