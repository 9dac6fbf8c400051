//! The laws of subtyping, substitution and unification, on a small hierarchy.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

fn parameter(owner: &str, variance: Variance, bounds: Vec<Type>) -> TypeParameter {
    let id = ParameterId { owner: owner.into(), name: "T".into() };
    TypeParameter { id, variance, is_reified: false, bounds }
}

fn variable(owner: &str) -> Type {
    Type::parameter(&parameter(owner, Variance::Invariant, vec![]).id)
}

fn class(id: &str, parameters: Vec<TypeParameter>, supertypes: Vec<Type>) -> Class {
    Class {
        id: ClassId::new(id),
        kind: ClassKind::Class,
        visibility: Visibility::Public,
        modifiers: Default::default(),
        type_parameters: parameters,
        supertypes,
        outer: None,
        span: None,
    }
}

/// `Dog : Animal, Sink<Dog>`, `Cell<T> : Source<T>, Sink<T>`, `Kennel<T : Animal>`,
/// `Ordered<T : Sink<T>>`.
static HIERARCHY: LazyLock<(Library, Declarations)> = LazyLock::new(|| {
    let of = |name: &str, argument: Type| Type::generic(name, [argument]);
    let plain = |owner: &str, bounds| vec![parameter(owner, Variance::Invariant, bounds)];
    let classes = vec![
        class("Animal", vec![], vec![]),
        class("Dog", vec![], vec![Type::class("Animal"), of("Sink", Type::class("Dog"))]),
        class("Source", vec![parameter("Source", Variance::Out, vec![])], vec![]),
        class("Sink", vec![parameter("Sink", Variance::In, vec![])], vec![]),
        class(
            "Cell",
            plain("Cell", vec![]),
            vec![of("Source", variable("Cell")), of("Sink", variable("Cell"))],
        ),
        class("Kennel", plain("Kennel", vec![Type::class("Animal")]), vec![]),
        class("Ordered", plain("Ordered", vec![of("Sink", variable("Ordered"))]), vec![]),
    ];
    (Library::default(), Declarations { classes, ..Declarations::default() })
});

fn table() -> ClassTable<'static> {
    ClassTable::new(&HIERARCHY.0, &HIERARCHY.1)
}

fn cell(argument: Argument) -> Type {
    Shape::Class { id: ClassId::new("Cell"), arguments: vec![argument] }.into()
}

/// Types over the hierarchy, with the unbounded `T` of `Cell` and the bounded one of `Kennel`.
fn types() -> impl Strategy<Value = Type> {
    let classes = ["Animal", "Dog", "kotlin/Any", "kotlin/Nothing"].map(Type::class);
    let leaves = prop::sample::select([&classes[..], &["Cell", "Kennel"].map(variable)].concat());
    leaves.prop_recursive(2, 6, 2, |inner| {
        let names = prop::sample::select(vec!["Source", "Sink", "Cell"]);
        let variances = prop::sample::select(vec![Variance::In, Variance::Out]);
        prop_oneof![
            inner.clone().prop_map(|ty| ty.nullable()),
            (names, inner.clone()).prop_map(|(name, ty)| Type::generic(name, [ty])),
            (variances, inner.clone())
                .prop_map(|(variance, ty)| cell(Argument::Type(variance, ty))),
            Just(cell(Argument::Star)),
            (inner.clone(), inner).prop_map(|(input, result)| Type::function(vec![input], result)),
        ]
    })
}

fn binding(ty: &Type) -> Substitution {
    let mut bindings = Substitution::default();
    bindings.bind(variable("Cell").as_parameter().unwrap(), ty.clone());
    bindings
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_type_lies_between_nothing_and_any(ty in types()) {
        let table = table();
        prop_assert!(table.is_subtype(&ty, &ty));
        prop_assert!(table.is_subtype(&ty, &ty.nullable()));
        prop_assert!(table.is_subtype(&Type::nothing(), &ty));
        prop_assert!(table.is_subtype(&ty, &Type::any().nullable()));
        prop_assert!(!table.excludes_null(&ty.nullable()));
    }

    #[test]
    fn subtyping_is_transitive(all in prop::collection::vec(types(), 10)) {
        let table = table();
        for middle in &all {
            for low in all.iter().filter(|low| table.is_subtype(low, middle)) {
                for high in all.iter().filter(|high| table.is_subtype(middle, high)) {
                    prop_assert!(table.is_subtype(low, high), "{low} <: {middle} <: {high}");
                }
            }
        }
    }

    #[test]
    fn variance_decides_how_arguments_compare(a in types(), b in types()) {
        let table = table();
        let lifted = |name: &str| {
            table.is_subtype(&Type::generic(name, [a.clone()]), &Type::generic(name, [b.clone()]))
        };
        prop_assert_eq!(lifted("Source"), table.is_subtype(&a, &b));
        prop_assert_eq!(lifted("Sink"), table.is_subtype(&b, &a));
        prop_assert_eq!(lifted("Cell"), lifted("Source") && lifted("Sink"));
    }

    #[test]
    fn substitution_keeps_subtyping(all in prop::collection::vec(types(), 8), put in types()) {
        let (table, bindings) = (table(), binding(&put));
        for low in &all {
            for high in all.iter().filter(|high| table.is_subtype(low, high)) {
                prop_assert!(table.is_subtype(&bindings.apply(low), &bindings.apply(high)));
            }
        }
    }

    #[test]
    fn substitutions_compose(ty in types(), first in types(), second in types()) {
        let (inner, outer) = (binding(&first), binding(&second));
        prop_assert_eq!(outer.apply(&inner.apply(&ty)), binding(&outer.apply(&first)).apply(&ty));
        prop_assert_eq!(Substitution::default().apply(&ty), ty);
    }

    #[test]
    fn unification_recovers_a_substitution(pattern in types(), put in types()) {
        let instance = binding(&put.non_null()).apply(&pattern);
        let free = parameter("Cell", Variance::Invariant, vec![]);
        for side in [Side::Subtype, Side::Supertype] {
            let mut found = Substitution::default();
            table().unify(&pattern, side, &instance, &[&free], &mut found);
            prop_assert_eq!(&found.apply(&pattern), &instance);
        }
    }
}

#[test]
fn a_projection_holds_for_one_direction_only() {
    let (table, dog) = (table(), Type::class("Dog"));
    let readable = cell(Argument::Type(Variance::Out, dog.clone()));
    assert!(table.is_subtype(&readable, &Type::generic("Source", [Type::class("Animal")])));
    assert!(!table.is_subtype(&readable, &Type::generic("Sink", [dog.clone()])));
    assert!(!table.is_subtype(&readable, &Type::generic("Cell", [dog])));
}

#[test]
fn size_counts_every_part() {
    let ty = Type::function(vec![Type::generic("Cell", [Type::int()])], Type::unit());
    assert!(ty.is_no_larger_than(4));
    assert!(!ty.is_no_larger_than(3));
}

#[test]
fn unification_looks_through_supertypes() {
    let free = parameter("Cell", Variance::Invariant, vec![]);
    let (pattern, dog) = (Type::generic("Cell", [variable("Cell")]), Type::class("Dog"));
    let mut found = Substitution::default();
    let wanted = Type::generic("Source", [dog.clone()]);
    table().unify(&pattern, Side::Subtype, &wanted, &[&free], &mut found);
    assert_eq!(found, binding(&dog));
}

#[test]
fn a_recursive_bound_is_checked_with_the_argument_put_in() {
    let table = table();
    let ordered = &table.class(&ClassId::new("Ordered")).unwrap().type_parameters;
    let allows = |name: &str| {
        let bindings = Substitution::of(ordered, &[Argument::invariant(Type::class(name))]);
        table.respects_bounds(&[&ordered[0]], &bindings)
    };
    assert!(allows("Dog"));
    assert!(!allows("Animal"));
}
