use super::model::*;
use super::*;
use crate::types::{Library, Type};
use rand::SeedableRng;
use std::collections::BTreeSet;

/// A node's kind, its supertypes, and the body of its `fun f(a: T): T` if it declares one.
type Row = (Kind, &'static [NodeId], Option<Body>);

fn model(rows: &[Row]) -> Hierarchy {
    let slot = || Slot { leaf: Type::int(), middle: None };
    let member = Member {
        name: "f".into(),
        has_library_name: false,
        is_property: false,
        is_suspend: false,
        inputs: vec![Input { role: Role::Parameter, name: "a".into(), ty: slot_type(0) }],
        result: slot_type(0),
        wider_results: vec![],
        is_tested: true,
    };
    let node = |(kind, supertypes, body): &Row| Node {
        stages: [Stage::Free, Stage::Concrete],
        supertypes: supertypes.to_vec(),
        declarations: body
            .iter()
            .map(|&body| (0, Declaration { body, ..Default::default() }))
            .collect(),
        ..Node::new(kind.clone(), Origin::Kotlin)
    };
    Hierarchy {
        slots: [slot(), slot()],
        members: [(0, member)].into(),
        nodes: (0..).zip(rows.iter().map(node)).collect(),
        calls: vec![],
        switches: [Switch::LogsClasses, Switch::ChecksResult].into(),
        module_boundary: None,
    }
}

fn call(instance: NodeId, view: NodeId) -> Call {
    Call { instance, view, member: 0, style: Style::Direct, is_write: false }
}

/// The nodes whose bodies run when the last node is called through the first.
fn trace(rows: &[Row]) -> Vec<NodeId> {
    let resolved = Resolved::new(model(rows)).unwrap();
    let expected = resolved.expected(call(rows.len() as NodeId - 1, 0)).unwrap();
    expected.trace.iter().map(|site| site.0).collect()
}

fn samples(count: u64) -> impl Iterator<Item = Resolved> {
    let draw = |seed| {
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        sample(&Library::default(), (2, 4), &USUAL_SIZE, random)
    };
    (0..count).filter_map(draw)
}

const ABSTRACT: Option<Body> = Some(Body::Abstract);
const PLAIN: Option<Body> = Some(Body::Plain);

#[test]
fn an_inherited_implementation_serves_an_unrelated_interface() {
    let rows = [
        (Kind::Interface, &[][..], ABSTRACT),
        (Kind::Open, &[], PLAIN),
        (Kind::Final, &[0, 1], None),
    ];
    assert_eq!(trace(&rows), [1]);
}

#[test]
fn an_interfaces_body_beside_another_declaration_compels_an_override() {
    let rows =
        [(Kind::Interface, &[][..], PLAIN), (Kind::Open, &[], PLAIN), (Kind::Final, &[0, 1], None)];
    assert_eq!(trace(&rows), [2]);
}

#[test]
fn in_a_diamond_the_nearer_override_wins() {
    let (top, left) = ((Kind::Interface, &[][..], PLAIN), (Kind::Interface, &[0][..], PLAIN));
    assert_eq!(trace(&[top, left, (Kind::Open, &[0], None), (Kind::Final, &[2, 1], None)]), [1]);
}

#[test]
fn a_super_call_runs_both_bodies_unless_the_other_is_abstract() {
    let below = (Kind::Final, &[0][..], Some(Body::Super(0)));
    assert_eq!(trace(&[(Kind::Open, &[], PLAIN), below.clone()]), [1, 0]);
    assert_eq!(trace(&[(Kind::Abstract, &[], ABSTRACT), below]), [1]);
}

#[test]
fn a_delegating_class_reaches_its_delegate() {
    let mut model = model(&[
        (Kind::Interface, &[], PLAIN),
        (Kind::Open, &[0], PLAIN),
        (Kind::Final, &[0], None),
    ]);
    model.nodes.get_mut(&2).unwrap().delegation =
        Some(Delegation { interface: 0, target: Some(1) });
    assert_eq!(Resolved::new(model).unwrap().expected(call(2, 0)).unwrap().trace, [(1, 0)]);
}

#[test]
fn two_superclasses_or_a_final_one_are_no_program() {
    let open = (Kind::Open, &[][..], None);
    assert!(Resolved::new(model(&[open.clone(), open, (Kind::Final, &[0, 1], PLAIN)])).is_none());
    assert!(
        Resolved::new(model(&[(Kind::Final, &[], None), (Kind::Final, &[0], PLAIN)])).is_none()
    );
}

#[test]
fn java_cannot_override_both_a_primitive_and_its_box() {
    let is_valid = |leaf: Type| {
        let mut model = model(&[
            (Kind::Interface, &[], ABSTRACT),
            (Kind::Interface, &[], ABSTRACT),
            (Kind::Open, &[0, 1], PLAIN),
        ]);
        model.slots[0].leaf = leaf;
        model.nodes.get_mut(&1).unwrap().stages = CONCRETE;
        model.nodes.get_mut(&2).unwrap().origin = Origin::Java { boxes: false, is_raw: false };
        Resolved::new(model).is_some()
    };
    assert_eq!([Type::int(), Type::string()].map(is_valid), [false, true]);
}

#[test]
fn a_primitive_does_not_implement_javas_box_unless_it_overrides_it() {
    let is_valid = |own| {
        let mut model = model(&[
            (Kind::Interface, &[], ABSTRACT),
            (Kind::Open, &[], PLAIN),
            (Kind::Final, &[0, 1], own),
        ]);
        model.nodes.get_mut(&0).unwrap().origin = Origin::Java { boxes: false, is_raw: false };
        model.nodes.get_mut(&1).unwrap().stages = CONCRETE;
        Resolved::new(model).is_some()
    };
    assert_eq!([None, PLAIN].map(is_valid), [false, true]);
}

#[test]
fn a_context_argument_is_nearer_than_the_instance() {
    let mut model = model(&[(Kind::Final, &[], PLAIN)]);
    let input = |role, name: &str| Input { role, name: name.into(), ty: Type::any() };
    model.members.get_mut(&0).unwrap().inputs =
        vec![input(Role::Context, "c"), input(Role::Receiver, "this")];
    model.calls.push(call(0, 0));
    let text = Resolved::new(model).unwrap().text();
    assert!(text.contains(r#"with(a) { context("any") { "any".f() } }"#), "{text}");
}

#[test]
fn one_call_is_written_as_a_short_program() {
    let mut model = model(&[(Kind::Interface, &[], ABSTRACT), (Kind::Object, &[0], None)]);
    model.calls.push(call(1, 0));
    let expected = r#"// TCE_MUST_COMPILE
// TCE_PORTABLE
val log = mutableListOf<Any?>()
interface I<T> { fun f(a: T): T }
object A : I<Int> { override fun f(a: Int): Int { log.add("A"); return a } }
fun box(): String {
    val a: I<Int> = A
    val result: Any? = a.f(1)
    return if (log == listOf<Any?>("A") && result == 1) "OK" else "Fail: $log, $result"
}
"#;
    assert_eq!(Resolved::new(model).unwrap().text(), expected);
}

#[test]
fn an_entry_gives_its_model_back_only_while_its_text_is_the_same() {
    for resolved in samples(60) {
        let entry = resolved.to_entry().unwrap();
        let stored = crate::skeleton::Entry::from_bytes(entry.to_text().as_bytes()).unwrap();
        assert_eq!(Resolved::of_entry(&stored).map(|it| it.model), Some(resolved.model));
        let edited = entry.to_text().replacen("fun box()", "fun  box()", 1);
        let edited = crate::skeleton::Entry::from_bytes(edited.as_bytes()).unwrap();
        assert!(Resolved::of_entry(&edited).is_none());
    }
}

#[test]
fn a_damaged_model_is_refused() {
    let mut entry = samples(20).next().unwrap().to_entry().unwrap();
    let model = entry.lineage.model.take().unwrap();
    for field in ["\"supertypes\":[", "\"instance\":", "\"view\":", "\"member\":"] {
        let damaged = model
            .replace(field, &format!("{field}{}", if field.ends_with('[') { "99," } else { "9" }));
        entry.lineage.model = Some(damaged.replace(",]", "]"));
        assert!(Resolved::of_entry(&entry).is_none(), "{field}");
    }
}

#[test]
fn each_different_failure_becomes_a_program_with_one_call() {
    let resolved = samples(40).find(|it| it.model.calls.len() > 2).unwrap();
    let same =
        resolved.model.calls.iter().rposition(|it| it.member == resolved.model.calls[0].member);
    let result = format!(
        "#0 I.f on A: wrong result; #{} I.f on B: wrong result; #1 I.f on A: Error",
        same.unwrap()
    );
    let isolated = isolate(&resolved.to_entry().unwrap(), &result);
    assert_eq!(isolated.len(), 2);
    for entry in &isolated {
        assert_eq!(Resolved::of_entry(entry).unwrap().model.calls.len(), 1);
        assert!(!entry.program.text().contains("catch"));
    }
}

#[test]
fn a_simplified_model_stays_as_it_is_when_resolved_again() {
    for resolved in samples(12) {
        for simpler in resolved.simplifications().iter().filter_map(|it| resolved.simplified(it)) {
            assert_eq!(Resolved::new(simpler.model.clone()).unwrap().text(), simpler.text());
        }
    }
}

#[test]
fn the_sampler_reaches_every_feature() {
    let seen = BTreeSet::from_iter(samples(700).flat_map(|it| it.shape()));
    let wanted = "Java interface, Java class, Java member, Java caller, raw type, fun interface, lambda, \
        sealed, enum, object, data class, implementing value class, inner class, object expression, \
        redundant supertype, interface before class, delegation, super call, covariant result, \
        overloads, extension, context parameter, suspend, vararg, omitted argument, reference, \
        setter call, bound, specialised in steps, modules, files, JVM defaults disabled, \
        implementation inherited for another supertype, extends function, unsigned as argument, \
        Result as argument, value class over Any as argument, Array as result, function as result";
    let missing = Vec::from_iter(wanted.split(", ").filter(|word| !seen.contains(*word)));
    assert_eq!(missing, [""; 0]);
}

#[test]
fn an_old_language_gets_none_of_the_newer_features() {
    for seed in 0..60 {
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let text = sample(&Library::default(), (1, 4), &USUAL_SIZE, random).map(|it| it.text());
        let is_new = |word| text.as_ref().is_some_and(|text| text.contains(word));
        assert!(
            !["value class", "context(", "sealed interface"].into_iter().any(is_new),
            "{text:?}"
        );
    }
}
