use super::model::*;
use super::rules::is_valid;
use super::{Calls, sample};
use crate::types::Type;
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

fn plain(role: Role) -> Call {
    Call { inputs: vec![Input { id: 0, ty: None, role }], ..Call::default() }
}

fn are_valid(calls: Vec<Call>) -> bool {
    let (nulls, layout) = Default::default();
    is_valid(&Model { carried: Type::int(), nulls, calls, layout })
}

#[test]
fn an_internal_inline_function_calls_a_private_one_but_does_not_refer_to_it() {
    let reaches = |maker| {
        let options = [Flag::Inline, Flag::Internal, Flag::HoldsTheRest].into();
        let access = Access::Value(maker, Via::Variable);
        let inner = Call { id: 1, access, options: [Flag::Private].into(), ..plain(Role::Plain) };
        are_valid(vec![Call { options, ..plain(Role::Plain) }, inner])
    };
    assert_eq!([Maker::Lambda, Maker::Reference].map(reaches), [true, false]);
}

#[test]
fn a_reference_takes_an_array_for_a_generic_vararg_only_where_its_type_is_known() {
    let spreads = |options: &[Flag]| {
        are_valid(vec![Call {
            view: View::Parameter(Owner::Callee, Bound::Absent, Mark::Plain),
            access: Access::Value(Maker::Reference, Via::Function),
            options: options.iter().copied().collect(),
            ..plain(Role::Vararg { count: 1, is_spread: true })
        }])
    };
    assert_eq!((spreads(&[]), spreads(&[Flag::Erased])), (true, false));
}

#[test]
fn a_reference_is_not_left_to_infer_a_reified_parameter_that_is_marked_nullable() {
    let refers = |mark| {
        are_valid(vec![Call {
            view: View::Parameter(Owner::Reified, Bound::Absent, mark),
            access: Access::Value(Maker::Reference, Via::Variable),
            options: [Flag::Inline].into(),
            ..plain(Role::Plain)
        }])
    };
    assert_eq!([Mark::Plain, Mark::Nullable].map(refers), [true, false]);
}

#[test]
fn a_function_calls_itself_only_if_no_parameter_follows_its_vararg() {
    let recurses = |inputs: usize| {
        let mut call = plain(Role::Vararg { count: 1, is_spread: false });
        let role = Role::Default { is_omitted: true };
        call.inputs.extend((1..inputs).map(|id| Input { id, ty: Some(Type::int()), role }));
        assert!(are_valid(vec![call.clone()]));
        are_valid(vec![Call { options: [Flag::Tailrec].into(), ..call }])
    };
    assert_eq!([1, 2].map(recurses), [true, false]);
}
