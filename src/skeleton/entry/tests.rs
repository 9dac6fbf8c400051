use super::*;
use crate::skeleton::{BareReturn, Construct, Crossings, Hole, Place, Scope, ScopeKind};
use crate::syntax::Span;
use crate::types::{Argument, ClassId, FunctionType, Nullability, Shape, Type, Variance};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const FIRST_FORMAT: &str = include_str!("../../../tests/fixtures/entries/v1.kt");

fn types() -> impl Strategy<Value = Type> {
    let leaves = prop_oneof![Just(Type::int()), Just(Type::from(Shape::Unknown))];
    leaves.prop_recursive(4, 12, 3, |inner| {
        let parts = || prop::collection::vec(inner.clone(), 0..3);
        let argument = prop_oneof![
            Just(Argument::Star),
            inner.clone().prop_map(|ty| Argument::Type(Variance::Out, ty)),
        ];
        let function =
            (any::<bool>(), parts(), prop::option::of(inner.clone()), parts(), inner.clone());
        let shapes = prop_oneof![
            prop::collection::vec(argument, 0..3)
                .prop_map(|arguments| Shape::Class { id: ClassId::new("a/B"), arguments }),
            parts().prop_map(Shape::Intersection),
            function.prop_map(|(is_suspend, contexts, receiver, parameters, result)| {
                Shape::Function(
                    FunctionType { is_suspend, contexts, receiver, parameters, result }.into(),
                )
            }),
        ];
        (shapes, prop::sample::select(&[Nullability::Plain, Nullability::Nullable][..]))
            .prop_map(|(shape, nullability)| Type { shape, nullability })
    })
}

fn entry_with(literal: &str, ty: Type, undo: Option<String>) -> Entry {
    let program = Program::parse(format!("val a = \"{literal}\"\n")).unwrap();
    let span = Span::new(8, program.text().len() - 1);
    let scope = Scope {
        parent: None,
        span: Span::new(0, span.end),
        kind: ScopeKind::File,
        receiver: None,
        type_parameters: vec![],
        bare_return: BareReturn::Forbidden,
    };
    let hole = Hole {
        span,
        ty,
        expected: None,
        construct: Construct::Literal,
        place: Place::Initialiser,
        scope: 0,
        parent: None,
        crossings: Crossings::default(),
        must_be_constant: false,
        is_constant: true,
        needs_expected_type: false,
        is_pinned: false,
    };
    let skeleton = Skeleton { scopes: vec![scope], holes: vec![hole], ..Skeleton::default() };
    let steps = vec![Step { mutator: "fill".into(), span, undo, ..Step::default() }];
    let lineage = Lineage { seed: Some("a.kt".into()), generation: 2, steps, model: None };
    Entry { program, skeleton: Some(skeleton), lineage }
}

fn entries() -> impl Strategy<Value = Entry> {
    ("[a-z é🙂]{0,12}", types(), any::<Option<String>>())
        .prop_map(|(literal, ty, undo)| entry_with(&literal, ty, undo))
}

fn read(text: impl AsRef<[u8]>) -> Entry {
    Entry::from_bytes(text.as_ref()).unwrap()
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(128)
    })]

    #[test]
    fn an_entry_survives_storing_and_an_editor(entry in entries()) {
        prop_assert_eq!(&read(entry.to_text()), &entry);
        let windows = format!("\u{FEFF}{}", entry.to_text().replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        prop_assert_eq!(read(utf16), entry);
    }

    #[test]
    fn damage_to_the_trailer_never_gives_another_skeleton(
        entry in entries(),
        at: prop::sample::Index,
        byte in b' '..=b'~',
    ) {
        let mut bytes = entry.to_text().into_bytes();
        let after_opening = entry.program.text().len() + "// tce-entry ".len();
        let at = after_opening + at.index(bytes.len() - after_opening);
        bytes[at] = byte;
        let damaged = read(bytes);
        prop_assert_eq!(damaged.program, entry.program);
        prop_assert!(damaged.skeleton.is_none() || damaged.skeleton == entry.skeleton);
    }

    #[test]
    fn any_bytes_are_an_entry_or_an_error(bytes: Vec<u8>) {
        if let Ok(entry) = Entry::from_bytes(&bytes) {
            prop_assert_eq!(read(entry.to_text()), entry);
        }
        postcard::from_bytes::<Skeleton>(&bytes).ok();
    }
}

#[test]
fn a_trailer_that_is_cut_short_leaves_the_program_to_be_typed_again() {
    let entry = entry_with("x", Type::string(), None);
    let text = entry.to_text();
    // The last few characters of the skeleton are only its checksum.
    for at in entry.program.text().len() + "// tce-entry ".len()..text.len() - 20 {
        let cut = read(&text[..at]);
        assert_eq!((&cut.program, cut.skeleton), (&entry.program, None), "cut at {at}");
    }
}

#[test]
fn types_and_lineage_refine_what_the_text_promises() {
    let mutant = entry_with("x", Type::string(), None);
    let expected = |entry: &Entry| (entry.expectation().returns_ok, entry.expectation().compiles);
    assert_eq!(expected(&mutant), (false, true), "it has no box()");
    assert_eq!(expected(&Entry::untyped(mutant.program.clone())), (true, false));
    let changed = Entry { program: mutant.program.without_self_check().unwrap(), ..mutant };
    assert_eq!(changed.expectation(), Expectation::default());
}

#[test]
fn an_edited_entry_keeps_its_code_and_its_origin() {
    let entry = entry_with("x", Type::string(), None);
    let edited = read(format!("val before = 0\n{}val after = 0\n", entry.to_text()));
    assert_eq!(edited.program.text(), "val before = 0\nval a = \"x\"\nval after = 0\n");
    assert_eq!(edited.skeleton, None);
    assert_eq!(edited.lineage, Lineage { steps: vec![], ..entry.lineage });
}

#[test]
fn a_skeleton_that_does_not_fit_its_program_is_dropped() {
    let spoilers: [fn(&mut Hole); 4] = [
        |hole| hole.scope = 1,
        |hole| hole.parent = Some(0),
        |hole| hole.span.end = 99,
        |hole| hole.ty = (0..100).fold(Type::int(), |inner, _| Type::generic("A", [inner])),
    ];
    for spoil in spoilers {
        let mut entry = entry_with("x", Type::string(), None);
        spoil(&mut entry.skeleton.as_mut().unwrap().holes[0]);
        assert_eq!(read(entry.to_text()), Entry { skeleton: None, ..entry });
    }
}

#[test]
fn unknown_revisions_and_versions_leave_what_is_known() {
    let entry = entry_with("x", Type::string(), None);
    let revised = read(entry.to_text().replace(" skeleton", " skeleton99"));
    assert_eq!(revised, Entry { skeleton: None, ..entry.clone() });
    let later = read(entry.to_text().replace("tce-entry 1 ", "tce-entry 99 "));
    assert_eq!(later, Entry::untyped(entry.program));
}

#[test]
fn the_first_format_stays_readable() {
    let Entry { program, lineage, .. } = read(FIRST_FORMAT);
    assert_eq!((lineage.seed.as_deref(), lineage.generation), (Some("basics/ok.kt"), 1));
    let [step] = &lineage.steps[..] else { panic!("{lineage:?}") };
    assert_eq!((&*step.mutator, &*step.kind, &*step.place), ("preserve", "run", "Result"));
    assert_eq!(program.slice(step.span), "run { \"OK\" }");
    assert_eq!(step.inner.map(|inner| program.slice(inner)), step.undo.as_deref());
}
