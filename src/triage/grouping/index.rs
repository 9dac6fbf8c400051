//! Findings in memory, and which of them a sighting belongs to. No I/O: a placement is a function
//! of the records and programs, so it can be derived again and scored. Lookups give ids.

use super::features::{Features, are_alike, complains_alike};
use crate::triage::constructs::SAME_BUG;
use crate::triage::store::{Basis, Finding, Placement, Record, Trigger};
use crate::triage::symptom::{Failure, Signature};
use crate::triage::tuning::*;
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

    /// Those of them that fail in the same words.
    pub(super) fn peers(&self, record: &Record) -> impl Iterator<Item = &Finding> {
        self.like(&record.signature).filter(|peer| complains_alike(record, &peer.record))
    }

    /// Enters or replaces a finding that this compiler has.
    pub fn put(&mut self, finding: Finding, features: Features) {
        self.features.insert(finding.id.clone(), features);
        self.findings.insert(finding.id.clone(), finding);
    }

    /// The finding that there is evidence for. `features` are those of the sighting's smallest program.
    pub fn place(&self, record: &Record, features: &Features) -> Option<Placement> {
        let signature = &record.signature;
        let by = |basis, id: Option<String>| id.map(|id| Placement::new(id, basis));
        let named = || self.open().find(|it| it.record.trophy == record.trophy).map(id);
        by(Basis::Stack, self.with_signature(signature).filter(|_| is_proof(signature)))
            .or_else(|| by(Basis::Trophy, record.trophy.as_ref().and_then(|_| named())))
            .or_else(|| by(Basis::Program, self.with_trigger(record, features.trigger.as_ref()?)))
            .or_else(|| by(Basis::Program, self.found_by(record)))
            .or_else(|| by(Basis::Trigger, self.explained_alike(record)))
            .or_else(|| by(Basis::Trigger, self.with_shape(record)))
            .or_else(|| {
                by(Basis::Likeness, record.reduced.then(|| self.most_like(record, features))?)
            })
    }

    /// The finding that a sighting probably belongs to, going by what it has and not by what it needs.
    pub fn guess(&self, record: &Record, features: &Features) -> Option<String> {
        let has_constructs = |peer: &&Finding| {
            let needed = match &peer.record {
                it if !it.essence.is_empty() => Vec::from_iter(&it.essence),
                it => Vec::from_iter(it.signature.constructs.iter().flatten()),
            };
            needed.len() >= CONSTRUCTS_FOR_A_GUESS && needed.iter().all(|name| features.has(name))
        };
        // A wrong result says nothing of its cause, and hierarchies all have much the same constructs.
        let has_telling_failure = !record.is_modelled()
            && !matches!(record.signature.failure, Failure::WrongResult | Failure::ProgramHang);
        (self.with_signature(&record.signature)).or_else(|| self.triggered_by(record)).or_else(
            || self.peers(record).filter(|_| has_telling_failure).find(has_constructs).map(id),
        )
    }

    /// The finding that has a crash's stack.
    pub fn with_signature(&self, signature: &Signature) -> Option<String> {
        self.like(signature).find(|_| signature.failure.identifies_a_bug()).map(id)
    }

    fn with_trigger(&self, record: &Record, trigger: &Trigger) -> Option<String> {
        self.peers(record).find(|finding| finding.record.triggers.contains(trigger)).map(id)
    }

    /// The finding that needs the steps or the shape that this sighting does.
    pub(super) fn explained_alike(&self, record: &Record) -> Option<String> {
        let explanation = &record.explanation;
        self.with_trigger(record, explanation.trigger.as_ref()?)
            .or_else(|| self.always_caused_by(record, explanation.cause.as_ref()?))
    }

    /// A value that is boxed wrongly gives a wrong result or any of several exceptions, by chance.
    fn with_shape(&self, record: &Record) -> Option<String> {
        let shape = record.shape().filter(|it| it.len() >= FEATURES_THAT_PROVE_A_BUG)?;
        let is_wrong_value = |it: &Record| {
            matches!(it.signature.failure, Failure::WrongResult | Failure::Unexpected { .. })
        };
        let is_its = |Finding { record: own, .. }: &&Finding| {
            own.shape() == Some(shape)
                && is_wrong_value(own)
                && own.signature.backends == record.signature.backends
        };
        self.open().filter(|_| is_wrong_value(record)).find(is_its).map(id)
    }

    /// The finding whose trigger or proven cause is among a mutant's steps.
    fn triggered_by(&self, mutant: &Record) -> Option<String> {
        let is_its = |Finding { record, .. }: &&Finding| match mutant.is_modelled() {
            true => record.causes.iter().any(|it| !it.is_empty() && mutant.has_cause(it)),
            false => record.triggers.iter().any(|it| mutant.has_trigger(it)),
        };
        self.peers(mutant).find(is_its).map(id).or_else(|| {
            let causes = self.peers(mutant).flat_map(|it| &it.record.causes);
            causes
                .filter(|it| mutant.has_cause(it))
                .find_map(|it| self.always_caused_by(mutant, it))
        })
    }

    /// The finding that this very mutant showed in the same way on another backend.
    fn found_by(&self, mutant: &Record) -> Option<String> {
        let is_its = |Finding { record, .. }: &&Finding| {
            !mutant.steps.is_empty()
                && !mutant.is_modelled()
                && (&record.seed, &record.steps) == (&mutant.seed, &mutant.steps)
                && record.signatures().any(|own| own.failure == mutant.signature.failure)
        };
        self.open().find(is_its).map(id)
    }

    /// The finding that these kinds of wrapper have led to in several kinds of place, unless they
    /// have also led to another.
    fn always_caused_by(&self, record: &Record, cause: &BTreeSet<String>) -> Option<String> {
        let mut caused = self.peers(record).filter(|it| it.record.causes.contains(cause));
        let finding = caused.next().filter(|_| caused.next().is_none())?;
        let places = finding.record.triggers.iter().filter(|trigger| match trigger {
            Trigger::Steps(steps) => {
                BTreeSet::from_iter(steps.iter().map(|it| it.0.clone())) == *cause
            }
            Trigger::Program(_) | Trigger::Shape(_) => false,
        });
        (places.count() >= PLACES_THAT_PROVE_A_CAUSE).then(|| id(finding))
    }

    /// The reduced finding with this signature that is most like a reduced program, if one is like enough.
    pub fn most_like(&self, record: &Record, features: &Features) -> Option<String> {
        let similarity = |peer: &Finding| features.similarity(&self.features[&peer.id]);
        let alike = self.like(&record.signature).filter(|peer| {
            let are_two_trophies = record.trophy.is_some() && peer.record.trophy.is_some();
            peer.record.reduced
                && !are_two_trophies
                && are_alike((record, features), (&peer.record, &self.features[&peer.id]))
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

/// Whether a signature alone says which bug it is.
pub fn is_proof(signature: &Signature) -> bool {
    match &signature.failure {
        Failure::Crash { frames, .. } => frames.len() >= FRAMES_THAT_PROVE_A_BUG,
        other => other.identifies_a_bug(),
    }
}

fn id(finding: &Finding) -> String {
    finding.id.clone()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::{Explanation, MutationStep, parse_signature};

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
    fn steps_that_are_present_make_a_guess_and_steps_that_are_needed_a_placement() {
        let steps = [("cell", "spread")];
        let (index, mut sighting) = (index(&[&steps]), mutant(WRONG, &steps));
        let features = Features::default();
        assert_eq!(index.guess(&sighting, &features).as_deref(), Some("a"));
        assert_eq!(index.place(&sighting, &features), None);
        sighting.explanation.trigger = index.findings["a"].record.triggers.first().cloned();
        assert_eq!(index.place(&sighting, &features), Some(Placement::new("a", Basis::Trigger)));
    }

    #[test]
    fn hierarchies_with_one_symptom_are_one_bug_only_if_they_need_one_shape() {
        let needing = |words: &[&str]| {
            let mut record = mutant(WRONG, &Vec::from_iter(words.iter().map(|&word| (word, ""))));
            record.steps.iter_mut().for_each(|step| step.mutator = "hierarchy".into());
            let trigger = Some(Trigger::Shape(words.iter().map(|&word| word.into()).collect()));
            record.explain(&Explanation { cause: None, trigger });
            Record { reduced: true, ..record }
        };
        let (mut index, features) = (Index::default(), Features::default());
        let record = needing(&["list", "diamond"]);
        index.put(Finding { id: "a".into(), record, ..Finding::default() }, features.clone());
        assert!(index.place(&needing(&["list", "diamond"]), &features).is_some());
        let large = needing(&["a", "b", "c", "d", "e"]);
        let signature = parse_signature("unexpected ClassCastException on jvm");
        let throwing = |record| Record { signature: signature.clone(), ..record };
        let (id, record) = ("b".into(), large.clone());
        index.put(Finding { id, record, ..Finding::default() }, features.clone());
        assert_eq!(index.place(&throwing(large), &features).unwrap().to, "b");
        assert_eq!(index.place(&throwing(needing(&["list", "diamond"])), &features), None);
        let other = needing(&["list", "java"]);
        assert_eq!((index.place(&other, &features), index.guess(&other, &features)), (None, None));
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
