//! Drawing a model: each call starts plain, and takes those of some random changes that keep it valid.

use super::entry::Calls;
use super::model::*;
use super::rules::{is_valid_call, oldest_language};
use super::tuning::*;
use crate::specimen::{Nulls, unusual};
use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;

/// `None` if the language is too old.
pub fn sample(language: (u32, u32), random: &mut impl Rng) -> Option<Calls> {
    if language < oldest_language(&Call::default()) {
        return None;
    }
    let mut layouts = vec![(Layout::OneFile, 20), (Layout::TwoModules, 4)];
    layouts.extend((language >= (2, 4)).then_some((Layout::ExposedToJava, 1)));
    let mut model = Model {
        carried: some_type(random),
        nulls: Nulls { outermost: random.random_ratio(1, 3), nested: random.random() },
        calls: vec![],
        layout: weighted(&layouts, random),
    };
    // With a few annotations of the JVM in every program, the other platforms would get none.
    let is_for_jvm = random.random_ratio(1, 6);
    let count = random.random_range(CALLS);
    for id in 0..count {
        let inputs = vec![Input { id: 0, ty: None, role: Role::Plain }];
        model.calls.push(Call { id, inputs, ..Call::default() });
        let is_allowed = |call: &Call| {
            oldest_language(call) <= language
                && (is_for_jvm || !call.is_for_jvm())
                && (id + 1 < count || !call.has(Flag::HoldsTheRest))
        };
        let further =
            Vec::from_iter((0..random.random_range(CHANGES)).map(|_| weighted(&ASPECTS, random)));
        for aspect in [Aspect::Kind, Aspect::Home].into_iter().chain(further) {
            let before = model.calls[id].clone();
            let is_changed = (0..TRIES_FOR_A_CHOICE).any(|_| {
                model.calls[id] = changed(before.clone(), aspect, random);
                is_allowed(&model.calls[id]) && is_valid_call(&model, id)
            });
            if !is_changed {
                model.calls[id] = before;
            }
        }
    }
    Calls::new(model)
}

#[derive(Clone, Copy)]
enum Aspect {
    Kind,
    Home,
    Inputs,
    View,
    Supertype,
    Access,
    Flag,
}

const ASPECTS: [(Aspect, u32); 6] = [
    (Aspect::Home, 1),
    (Aspect::Inputs, 4),
    (Aspect::View, 2),
    (Aspect::Supertype, 1),
    (Aspect::Access, 3),
    (Aspect::Flag, 8),
];

fn changed(mut call: Call, aspect: Aspect, random: &mut impl Rng) -> Call {
    match aspect {
        Aspect::Kind => {
            call.callee = callee(random);
            if call.is_property() && random.random() {
                call.inputs.clear();
            }
            if call.callee == Callee::Property(Storage::ExplicitField) {
                call.view = View::Top;
            }
        }
        Aspect::Home => {
            use Home::*;
            let mut homes =
                vec![TopLevel, TopLevel, Local, Local, Class, Class, Object, Companion, Enum];
            homes.extend([
                EnumEntry,
                Interface,
                ValueClass,
                ValueClass,
                InnerClass,
                LocalClass,
                ObjectExpression,
            ]);
            call.home = one_of(&homes, random);
            if call.home == EnumEntry {
                return changed(call, Aspect::Supertype, random);
            }
        }
        Aspect::Inputs => call.inputs = inputs(&call, random),
        Aspect::View => call.view = view(&call, random),
        Aspect::Supertype => {
            let through = one_of(&[Through::Home, Through::Interface, Through::Delegation], random);
            call.supertype = Some(Supertype { is_generic: random.random(), through });
        }
        Aspect::Access => call.access = access(random),
        Aspect::Flag => drop(call.options.insert(flag(random))),
    }
    call
}

fn callee(random: &mut impl Rng) -> Callee {
    match random.random_range(0..9) {
        0 | 1 => {
            use Storage::*;
            let stored = [Field, Accessors, Lateinit, ExplicitField, Lazy, Delegate, OtherProperty];
            Callee::Property(if random.random_ratio(1, 3) {
                Computed
            } else {
                one_of(&stored, random)
            })
        }
        2 | 3 => {
            use Making::*;
            let others = [
                Secondary,
                DataCopy,
                ValueClass,
                Subclass,
                SealedSubclass,
                ObjectExpression,
                EnumEntry,
            ];
            Callee::Constructor(if random.random_ratio(1, 4) {
                Primary
            } else {
                one_of(&others, random)
            })
        }
        _ => Callee::Function,
    }
}

fn inputs(call: &Call, random: &mut impl Rng) -> Vec<Input> {
    let mut roles = Vec::new();
    if !call.is_constructor() {
        roles.extend(random.random_ratio(1, 5).then_some(Role::Context));
        roles.extend(random.random_ratio(1, 3).then_some(Role::Receiver));
    }
    if call.is_property() {
        roles.extend(random.random_ratio(1, 2).then_some(Role::Plain));
    } else {
        roles.extend((0..weighted(&PARAMETER_COUNTS, random)).map(|_| {
            match random.random_range(0..8) {
                0..=2 => Role::Default { is_omitted: random.random_ratio(2, 3) },
                3 => Role::Vararg {
                    count: random.random_range(0..=2),
                    is_spread: random.random_ratio(1, 3),
                },
                _ => Role::Plain,
            }
        }));
    }
    let input = |(id, role): (usize, Role)| {
        let is_carried = call.is_property() && role.is_parameter() || random.random_ratio(3, 5);
        Input { id, ty: (!is_carried).then(|| some_type(random)), role }
    };
    roles.into_iter().enumerate().map(input).collect()
}

fn view(call: &Call, random: &mut impl Rng) -> View {
    let owner = match call.has(Flag::Inline) && random.random() {
        true => Owner::Reified,
        false => one_of(&[Owner::Callee, Owner::Home], random),
    };
    let bounds =
        [(Bound::Absent, 3), (Bound::NotNull, 1), (Bound::Carried, 2), (Bound::Comparable, 1)];
    let marks = [(Mark::Plain, 5), (Mark::Nullable, 2), (Mark::DefinitelyNotNull, 1)];
    let parameter = View::Parameter(owner, weighted(&bounds, random), weighted(&marks, random));
    weighted(&[(View::Nullable, 2), (View::Top, 1), (parameter, 8)], random)
}

fn access(random: &mut impl Rng) -> Access {
    use Maker::*;
    let makers = [(Lambda, 2), (AnonymousFunction, 1), (Reference, 5), (UnboundReference, 4)];
    let via =
        one_of(&[Via::Variable, Via::Function, Via::InlineFunction, Via::FunInterface], random);
    let value = Access::Value(weighted(&makers, random), via);
    weighted(&[(Access::Named, 1), (Access::Safe, 1), (value, 8)], random)
}

fn flag(random: &mut impl Rng) -> Flag {
    use Flag::*;
    let of_callee =
        [(HoldsTheRest, 4), (Inline, 5), (Suspend, 4), (Pauses, 5), (Tailrec, 1), (Captures, 3)];
    let modifiers = [(Private, 2), (Internal, 1), (IntroducedAt, 2)];
    let of_jvm = [(JvmStatic, 4), (JvmField, 4), (JvmOverloads, 3)];
    let of_value = [(ToSuspend, 2), (ToUnit, 1), (ToExtension, 1), (Erased, 3)];
    weighted(&[&of_callee[..], &modifiers, &of_jvm, &of_value].concat(), random)
}

fn some_type(random: &mut impl Rng) -> Type {
    unusual(weighted(&TYPE_DEPTHS, random), random)
}

fn one_of<T: Copy>(choices: &[T], random: &mut impl Rng) -> T {
    choices[random.random_range(0..choices.len())]
}

fn weighted<T: Copy>(choices: &[(T, u32)], random: &mut impl Rng) -> T {
    choices.choose_weighted(random, |it| it.1).unwrap_or(&choices[0]).0
}
