use super::iteration::{Adapter, Iteration, RangeForm, Source};
use super::model::{Kind, Node};
use super::operator::{Arithmetic, Operator};
use super::value::{Integer, Type, Value};
use super::{Routine, sample};
use rand::SeedableRng;
use std::collections::BTreeSet;

fn samples(language: (u32, u32), draws: usize) -> Vec<Routine> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    (0..draws).filter_map(|_| sample(language, &mut random)).collect()
}

#[test]
fn many_draws_give_a_routine_and_together_they_have_every_construct() {
    let routines = samples((2, 4), 200);
    assert!(routines.len() > 60, "{}", routines.len());
    let words = BTreeSet::from_iter(routines.iter().flat_map(Routine::shape));
    for word in ["suspension", "finally", "jump", "step", "do-while", "unsigned", "stored closure"]
    {
        assert!(words.contains(word), "{word}");
    }
    assert!(samples((1, 9), 20).is_empty());
}

#[test]
fn an_entry_gives_its_routine_back_unless_its_text_has_changed() {
    for routine in samples((2, 4), 40) {
        let mut entry = routine.to_entry().unwrap();
        assert_eq!(Routine::of_entry(&entry).unwrap().text(), routine.text());
        entry.program = entry.program.with_directive("WITH_REFLECT").unwrap();
        assert!(Routine::of_entry(&entry).is_none());
    }
}

#[test]
fn simplifying_keeps_what_is_asked_for_and_little_else() {
    let wanted = BTreeSet::from(["finally", "jump"].map(String::from));
    let has_both = |it: &Routine| it.shape().is_superset(&wanted);
    for mut routine in samples((2, 4), 60).into_iter().filter(has_both).take(3) {
        let simpler = |it: &Routine| {
            it.simplifications().iter().filter_map(|change| it.simplified(change)).find(has_both)
        };
        while let Some(next) = simpler(&routine) {
            routine = next;
        }
        assert!(routine.root.all().len() < 20, "{}", routine.text());
    }
}

#[test]
fn arithmetic_wraps_and_rounds_as_kotlin_does() {
    use Arithmetic::*;
    let min = i128::from(i32::MIN);
    let cases = [(Div, min, -1, min), (Rem, -7, 2, -1), (Mod, -7, 2, 1), (FloorDiv, -7, 2, -4)];
    let shifts = [(Shl, 1, 33, 2), (Shr, -8, 1, -4), (Ushr, -1, 28, 15), (RotateLeft, min, 1, 1)];
    let apply = |it: Arithmetic, a, b| it.apply(&Type::INT, &Value::int(a), &Value::int(b));
    for (operator, a, b, result) in cases.into_iter().chain(shifts) {
        assert_eq!(apply(operator, a, b), Some(Value::int(result)), "{operator:?}");
    }
    assert_eq!(apply(Div, 1, 0), None);
}

#[test]
fn a_range_is_evaluated_before_what_is_looked_for_in_it() {
    let node = |id, kind, ty, children| Node { id, kind, ty, children };
    let noted = |it: u32| {
        let literal = node(it, Kind::Literal(Value::int(it.into())), Type::INT, vec![]);
        node(10 + it, Kind::Note, Type::INT, vec![literal])
    };
    let check = Kind::Apply(Operator::In { form: RangeForm::RangeTo, is_negated: false });
    let check = node(20, check, Type::Boolean, [2, 1, 3].map(noted).into());
    let root =
        node(22, Kind::Block, Type::Unit, vec![node(21, Kind::Note, Type::Unit, vec![check])]);
    assert_eq!(Routine::new(root).unwrap().run.log, "1 3 2 true ");
}

#[test]
fn a_progression_is_reversed_from_its_last_element() {
    let elements = |form, adapters, ends: [i128; 2]| {
        let iteration =
            Iteration { source: Source::Range(form), adapters, operands: 2, element: Type::INT };
        let all = iteration.elements(ends.map(Value::int).into())?;
        all.iter().map(Value::number).collect::<Option<Vec<_>>>()
    };
    let stepped = || vec![Adapter::Step(Value::int(3)), Adapter::Reversed];
    assert_eq!(elements(RangeForm::RangeTo, stepped(), [1, 8]), Some(vec![7, 4, 1]));
    assert_eq!(elements(RangeForm::DownTo, stepped(), [8, 1]), Some(vec![2, 5, 8]));
    assert_eq!(elements(RangeForm::Until, stepped(), [0, Integer::Int.min()]), Some(vec![]));
    assert_eq!(elements(RangeForm::RangeTo, vec![], [0, Integer::Int.max()]), None);
}

#[test]
fn an_integer_that_is_widened_to_any_has_its_type_written() {
    let node = |kind, ty, children| Node { id: 0, kind, ty, children };
    let four = node(Kind::Literal(Value::Integer(Integer::Int, 4)), Type::INT, vec![]);
    let widened = |ty| {
        let root = node(Kind::Apply(Operator::Widen), ty, vec![four.clone()]);
        super::write::program(&root, "").unwrap().contains("pass<Int>(4)")
    };
    assert_eq!([Type::Any, Type::INT.nullable()].map(widened), [true, false]);
}
