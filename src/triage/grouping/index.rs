//! Findings in memory, and which of them a sighting belongs to. No I/O: a placement is a function
//! of the records and programs, so it can be derived again and scored. Lookups give ids.

use super::cause::{have_one_cause, is_kindred};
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
        untried.filter(|finding| is_kindred(&finding.record, signature)).cloned().collect()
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
        let by = |basis, id: Option<String>| id.map(|id| Placement::new(id, basis));
        let named = || self.open().find(|it| it.record.trophy == record.trophy).map(id);
        by(Basis::Stack, self.with_stack(&record.signature, features).map(id))
            .or_else(|| by(Basis::Trophy, record.trophy.as_ref().and_then(|_| named())))
            .or_else(|| {
                by(
                    Basis::Program,
                    self.with_trigger(record, features.trigger(&record.signature.failure)?),
                )
            })
            .or_else(|| by(Basis::Program, self.found_by(record)))
            .or_else(|| by(Basis::Trigger, self.explained_alike(record)))
            .or_else(|| by(Basis::Trigger, self.with_cause(record)))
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
        let by_constructs =
            || self.peers(record).filter(|_| has_telling_failure).find(has_constructs).map(id);
        // A name rests on evidence, which a guess does not overrule.
        let is_another_trophy = |id: &String| {
            let names = record.trophy.as_ref().zip(self.findings[id].record.trophy.as_ref());
            names.is_some_and(|(own, other)| own != other)
        };
        let guess = self.with_signature(&record.signature).or_else(|| self.triggered_by(record));
        guess.or_else(by_constructs).filter(|id| !is_another_trophy(id))
    }

    /// The finding that has a crash's stack.
    pub fn with_signature(&self, signature: &Signature) -> Option<String> {
        self.like(signature).find(|_| signature.failure.identifies_a_bug()).map(id)
    }

    /// The finding whose signature is proof. One that names an essence has said that it takes that too.
    pub(super) fn with_stack(
        &self,
        signature: &Signature,
        features: &Features,
    ) -> Option<&Finding> {
        let fitting = self
            .like(signature)
            .filter(|it| is_proof(signature) && features.has_essence_of(&it.record));
        fitting.min_by_key(|it| it.record.essence.is_empty())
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

    fn with_cause(&self, record: &Record) -> Option<String> {
        self.open().find(|finding| have_one_cause(&finding.record, record)).map(id)
    }

    /// The finding with the largest of the causes whose steps or words a mutant has.
    pub(super) fn with_cause_among_steps(&self, mutant: &Record) -> Option<&Finding> {
        let fitting = self.open().filter(|Finding { record, .. }| match mutant.is_modelled() {
            true => is_kindred(record, &mutant.signature),
            false => record.could_be(&mutant.signature) && complains_alike(mutant, record),
        });
        let causes = fitting.flat_map(|finding| {
            let is_met = |it: &&BTreeSet<String>| !it.is_empty() && mutant.has_cause(it);
            finding.record.causes.iter().filter(is_met).map(move |cause| (finding, cause.len()))
        });
        let fails_alike = |it: &Finding| it.record.could_be(&mutant.signature);
        // A hierarchy has any one word by chance, so then only its symptom speaks for the finding.
        let telling =
            causes.filter(|(it, words)| fails_alike(it) || *words > WORDS_THAT_PROVE_A_CAUSE);
        telling.max_by_key(|(it, words)| (fails_alike(it), *words)).map(|(finding, _)| finding)
    }

    /// The finding whose trigger or proven cause is among a mutant's steps.
    fn triggered_by(&self, mutant: &Record) -> Option<String> {
        if mutant.is_modelled() {
            return self.with_cause_among_steps(mutant).map(id);
        }
        let is_its = |it: &&Finding| it.record.triggers.iter().any(|it| mutant.has_trigger(it));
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
    use crate::skeleton::MODEL;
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

    fn hierarchy(signature: &str, words: &[&str]) -> Record {
        let steps = Vec::from_iter(words.iter().chain(&["hierarchy"]).map(|&word| (word, MODEL)));
        let mut record = mutant(signature, &steps);
        record.steps.iter_mut().for_each(|step| step.mutator = "hierarchy".into());
        record
    }

    fn needing(signature: &str, words: &[&str]) -> Record {
        let mut record = hierarchy(signature, words);
        let cause = Some(record.steps.iter().map(|step| step.kind.clone()).collect());
        let trigger = Some(Trigger::Shape(words.iter().map(|&word| word.into()).collect()));
        record.explain(&Explanation { cause, trigger });
        Record { reduced: true, ..record }
    }

    fn holding(record: Record) -> Index {
        let mut index = Index::default();
        index.put(Finding { id: "a".into(), record, ..Finding::default() }, Features::default());
        index
    }

    const THROWS: &str = "unexpected ClassCastException on jvm";

    #[test]
    fn hierarchies_are_one_bug_if_they_need_one_mechanism_whatever_their_symptoms() {
        let index = holding(needing(WRONG, &["bound", "super call", "member get"]));
        let joins = |signature, words: &[&str]| {
            index.place(&needing(signature, words), &Features::default()).is_some()
        };
        assert!(joins(THROWS, &["bound", "super call", "property"]));
        assert!(joins("bad output (AbstractMethodError) on jvm", &["bound", "super call"]));
        assert!(!joins("wrong result on native", &["bound", "super call", "member get"]));
        assert!(!joins("compiler hang on jvm", &["bound", "super call", "member get"]));
        assert!(!joins(WRONG, &["bound", "super call", "member get", "Java class"]));
    }

    #[test]
    fn a_mechanism_of_one_word_joins_no_two_symptoms() {
        let (index, features) = (holding(needing(WRONG, &["suspend"])), Features::default());
        assert!(index.place(&needing(WRONG, &["suspend"]), &features).is_some());
        assert_eq!(index.place(&needing(THROWS, &["suspend"]), &features), None);
        assert_eq!(index.guess(&hierarchy(THROWS, &["suspend", "bound"]), &features), None);
    }

    #[test]
    fn a_hierarchy_that_has_the_words_of_a_cause_is_only_guessed_to_be_its_bug() {
        let (index, features) = (holding(needing(WRONG, &["bound", "enum"])), Features::default());
        let large = hierarchy(THROWS, &["bound", "enum", "sealed"]);
        assert_eq!(
            (index.place(&large, &features), index.guess(&large, &features)),
            (None, Some("a".into()))
        );
        assert_eq!(index.guess(&hierarchy(THROWS, &["bound", "sealed"]), &features), None);
    }

    #[test]
    fn a_trophy_is_not_guessed_to_be_another() {
        let named = |name: &str, record| Record { trophy: Some(name.into()), ..record };
        let index = holding(named("one", needing(WRONG, &["bound"])));
        let guess =
            |name| index.guess(&named(name, hierarchy(WRONG, &["bound"])), &Features::default());
        assert_eq!((guess("one"), guess("other")), (Some("a".into()), None));
    }

    #[test]
    fn a_fault_without_the_essence_of_its_finding_is_only_guessed_to_be_it() {
        let fault = Failure::Reflection { what: "a type is not resolved".into(), place: "".into() };
        let signature = Signature { failure: fault, ..Signature::default() };
        let (sighting, features) = (Record { signature, ..Record::default() }, Features::default());
        assert!(holding(sighting.clone()).place(&sighting, &features).is_some());
        let index = holding(Record { essence: ["enum".into()].into(), ..sighting.clone() });
        assert_eq!(index.place(&sighting, &features), None);
        assert!(index.guess(&sighting, &features).is_some());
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
