//! The oracles against the real compilers. A cold compiler costs more than any scenario, so the
//! scenarios are judged together, once, and each test looks at its own.

mod common;
#[path = "../benches/excuses/crossing.rs"]
mod crossing;
#[path = "oracle/lab.rs"]
mod lab;
#[path = "oracle/scenarios.rs"]
mod scenarios;
#[path = "oracle/validity.rs"]
mod validity;
#[path = "oracle/variants.rs"]
mod variants;

use common::Sandbox;
use scenarios::{judged, judged_all};
use std::collections::BTreeMap;
use tce::internals::oracle::{Evidence, Judgement, Verdict};
use tce::internals::portable::RULES;

#[track_caller]
fn assert_none(problems: impl Iterator<Item = (&'static str, &'static Judgement)>) {
    let problems: Vec<String> = problems.map(|(name, it)| format!("{name}: {it:?}")).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_rule_excuses_its_program() {
    for rule in RULES {
        judged(&format!("permitted/{}", rule.name));
    }
    assert_none(judged_all("permitted/").filter(|(name, it)| {
        let rule = name.split('.').next().unwrap();
        it.verdict.is_finding() || !it.excused.contains(&rule) || it.reason.is_none()
    }));
}

#[test]
fn no_rule_excuses_a_bug_beside_its_construct_or_inside_it() {
    let constructs = crossing::constructs();
    assert!(RULES.iter().all(|rule| constructs.contains_key(rule.name)));
    assert_none(judged_all("crossed/").filter(|(_, it)| it.verdict != Verdict::Miscompilation));
}

#[test]
fn no_rule_about_traps_excuses_a_trap_of_another_kind() {
    assert_eq!(judged("trap beside a division").excused, ["wasm-bounds"]);
    assert_eq!(judged("trap beside an index").excused, ["wasm-division"]);
}

#[test]
fn a_test_from_after_wasm_is_not_excused_by_its_age() {
    assert_eq!(judged("modern test").excused, ["comparison-size"]);
}

#[test]
fn a_word_in_a_comment_excuses_nothing() {
    assert_eq!(judged("words").verdict, Verdict::Miscompilation);
}

#[test]
fn a_self_check_is_judged_alike_with_and_without_a_witness() {
    assert_eq!(judged("alone/bug").verdict, Verdict::Miscompilation);
    assert_eq!(judged("alone/permitted").excused, ["js-bounds"]);
}

#[test]
fn a_parent_that_passes_overturns_a_rule_about_platforms() {
    assert_eq!(judged("passing parent").verdict, Verdict::Miscompilation);
}

#[test]
fn a_portable_program_gets_no_excuse() {
    assert_eq!(judged("portable").verdict, Verdict::Miscompilation);
}

#[test]
fn a_difference_in_a_trace_is_excused_by_its_cause_only() {
    let permitted = judged("traced/permitted");
    assert!(
        !permitted.verdict.is_finding() && permitted.excused == ["float-text"],
        "{permitted:?}"
    );
    assert!(judged("traced/bug").symptoms[0].traced);
}

#[test]
fn tracing_adds_no_difference() {
    for (name, backends) in [("tracer", 4), ("old tracer", 3)] {
        let it = judged(name);
        assert_eq!(
            (it.verdict, it.ran.len(), &it.reason),
            (Verdict::Ok, backends, &None),
            "{it:?}"
        );
    }
}

#[test]
fn a_wrong_value_that_nothing_uses_shows_only_in_a_trace() {
    assert_eq!(judged("unseen, untraced").verdict, Verdict::Ok);
    assert_eq!(
        judged("unseen").symptoms[0].to_string(),
        "On jvm, the value first differs at line 3: `line 3: word = 'lift'` instead of \
         `line 3: word = 'left'`. Not so on jvm-no-opt, jvm-class-lambdas. \
         It shows only in the traced program."
    );
}

#[test]
fn wrong_output_is_caught() {
    let evidence = &judged("printed").symptoms[0].evidence;
    assert!(matches!(evidence, Evidence::Difference(it) if it.kind == "output"));
}

#[test]
fn a_failed_self_check_is_caught() {
    let symptom = &judged("failed").symptoms[0];
    assert!(matches!(symptom.evidence, Evidence::FailedSelfCheck { thrown: None, .. }));
    assert_eq!(symptom.backends, ["jvm"]);
}

#[test]
fn a_hash_that_is_not_the_cause_excuses_nothing() {
    assert_none(judged_all("idle hash/").filter(|(_, it)| it.verdict != Verdict::Miscompilation));
}

#[test]
fn a_program_that_hangs_on_one_backend_is_caught() {
    assert_eq!(judged("hang").verdict, Verdict::Hang);
    assert_eq!(judged("endless").verdict, Verdict::Inconclusive);
}

#[test]
fn an_overflow_is_caught_if_another_backend_finishes_or_the_program_checks_itself() {
    for name in ["overflow", "overflow everywhere"] {
        let evidence = &judged(name).symptoms[0].evidence;
        assert!(
            matches!(evidence, Evidence::BadOutput { class, .. } if class == "StackOverflowError")
        );
    }
}

#[test]
fn deep_recursion_that_ends_is_no_finding() {
    let deep = judged("deep");
    // Every backend here needs the larger stack, so none has a result to vouch for.
    let expected = (Verdict::Inconclusive, &vec!["exhaustion"]);
    assert_eq!((deep.verdict, &deep.excused), expected, "{deep:?}");
}

#[test]
fn a_mutant_is_compared_with_its_parent() {
    let verdicts =
        ["same", "other", "failing", "random"].map(|it| judged(&format!("parent/{it}")).verdict);
    assert_eq!(
        verdicts,
        [Verdict::Ok, Verdict::Miscompilation, Verdict::Inconclusive, Verdict::Inconclusive]
    );
}

#[test]
fn check_gives_each_program_its_verdict() {
    let sandbox = Sandbox::new();
    let settings = "[backend.strict]\nkind = \"jvm\"\nflags = [\"-XXLanguage:-WhenGuards\"]\n\
                    [[known]]\npattern = \"listed failure\"\nticket = \"KT-1\"\n";
    sandbox.write("tce.toml", settings);
    let touched = sandbox.path("touched");
    let outside = format!("fun box() = java.io.File({touched:?}).writeText(\"\")");
    let long_method = "var n = 0L\ninline fun x(f: () -> Unit) { f(); f(); f(); f(); f(); f() }\n\
                       fun box() { x { x { x { x { x { n += 123456789L } } } } } }";
    let programs = [
        ("ok", "fun box() = \"OK\""),
        ("ok", "fun box() { error(\"a box() that returns no String may throw\") }"),
        ("rejected", "fun box(): String = 1"),
        ("rejected", "\0\u{1}"),
        ("inconclusive", &outside),
        ("inconclusive", "// IGNORE_BACKEND: JVM\nfun box() = \"fails\""),
        ("known", long_method),
        ("known", "fun box() = \"listed failure\""),
        ("miscompilation", "fun box(): String = error(\"wrong everywhere\")"),
        ("crash", "fun f(a: Int) = a\n@Suppress(\"NO_VALUE_FOR_PARAMETER\")\nfun box() = f()"),
        ("disagreement", "fun f(a: Any) = when (a) { is Int if a > 0 -> 1; else -> 0 }"),
    ];
    let mut expected = BTreeMap::new();
    for (index, (verdict, text)) in programs.into_iter().enumerate() {
        sandbox.write(&format!("in/{index}.kt"), text);
        expected.insert(format!("in/{index}.kt"), verdict);
    }
    let ran = sandbox.tce(&["check", "--backends", "jvm,strict", "--json", "in"]).exits(1);
    let results = ran.json_lines();
    assert_eq!(results.len(), expected.len());
    for result in &results {
        let verdict = result["verdict"].as_str().unwrap();
        assert_eq!(verdict, expected[result["file"].as_str().unwrap()], "{result}");
        if ["crash", "miscompilation", "disagreement"].contains(&verdict) {
            assert!(result["signature"].is_string() && result["backend"].is_string(), "{result}");
        }
    }
    assert_eq!(results[0]["ran"], serde_json::json!(["jvm", "strict"]));
    let failed = results.iter().find(|result| result["verdict"] == "miscompilation").unwrap();
    let with_constructs = format!("{} [", failed["signature"].as_str().unwrap());
    assert!(failed["full_signature"].as_str().unwrap().starts_with(&with_constructs), "{failed}");
    assert!(!touched.exists());
    assert!(ran.stderr.contains("Verdicts: 2 ok, 2 rejected"), "{}", ran.stderr);
}

#[test]
fn check_names_what_is_wrong_with_its_input() {
    let sandbox = Sandbox::new();
    assert!(sandbox.tce(&["check", "absent.kt"]).exits(2).stderr.contains("absent.kt"));
    assert!(sandbox.tce(&["check", "."]).exits(2).stderr.contains("no .kt file"));
    sandbox.write("empty.kt", "");
    let ran = sandbox.tce(&["check", "--backends", "jvm", "empty.kt"]).exits(2);
    assert!(ran.stdout.contains("it holds no code"), "{}", ran.stdout);
}
