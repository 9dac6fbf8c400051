use super::{Calls, sample};
use rand::SeedableRng;
use std::collections::BTreeSet;

fn samples(language: (u32, u32), draws: usize) -> Vec<Calls> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    (0..draws).filter_map(|_| sample(language, &mut random)).collect()
}

fn words(programs: &[Calls]) -> BTreeSet<String> {
    programs.iter().flat_map(Calls::shape).collect()
}

#[test]
fn every_draw_is_a_program_and_has_only_what_its_language_does() {
    let (new, old) = (samples((2, 4), 200), samples((2, 0), 200));
    assert_eq!((new.len(), old.len()), (200, 200));
    let (new, old) = (words(&new), words(&old));
    for word in ["reference", "vararg", "tailrec", "inner class", "unsigned as argument", "reified"]
    {
        assert!(new.contains(word) && old.contains(word), "{word}");
    }
    for word in ["context parameter", "IntroducedAt", "explicit backing field", "exposed boxes"] {
        assert!(new.contains(word) && !old.contains(word), "{word}");
    }
    assert!(samples((1, 9), 20).is_empty());
}

#[test]
fn an_entry_gives_its_model_back_unless_its_text_has_changed() {
    for calls in samples((2, 4), 20) {
        let mut entry = calls.to_entry().unwrap();
        assert_eq!(Calls::of_entry(&entry).unwrap().text(), calls.text());
        entry.program = entry.program.with_directive("WITH_REFLECT").unwrap();
        assert!(Calls::of_entry(&entry).is_none());
    }
}

#[test]
fn simplifying_keeps_what_is_asked_for_and_little_else() {
    let wanted = BTreeSet::from(["reference", "suspend"].map(String::from));
    let has_both = |it: &Calls| it.shapes_of_calls().any(|it| it.is_superset(&wanted));
    let programs = Vec::from_iter(samples((2, 4), 60).into_iter().filter(has_both));
    assert!(programs.len() > 3);
    for mut calls in programs {
        let simpler = |it: &Calls| {
            it.simplifications().iter().filter_map(|change| it.simplified(change)).find(has_both)
        };
        while let Some(next) = simpler(&calls) {
            calls = next;
        }
        assert!(calls.shape().len() <= wanted.len() + 2, "{:?}", calls.shape());
    }
}
