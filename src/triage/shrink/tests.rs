//! The search against predicates that only read the text.

use super::{Answer, Costs, Goal, Search, StepSearch};
use crate::skeleton::{Entry, Step};
use crate::syntax::{Program, Span};
use proptest::prelude::*;

const COSTS: Costs = Costs { fixed: 1_500, is_success_costly: false, is_thorough: true };

fn answer(has_bug: bool) -> Answer {
    if has_bug { Answer::Kept } else { Answer::Lost }
}

fn shrink(text: &str, goal: Goal, keeps_bug: impl FnMut(&str) -> bool) -> String {
    finish(Search::new(Program::parse(text).unwrap(), &[], goal, COSTS), keeps_bug)
}

/// Empty if no candidate keeps the bug.
fn finish(mut search: Search, mut keeps_bug: impl FnMut(&str) -> bool) -> String {
    let mut best = String::new();
    loop {
        let batch = search.next_batch();
        if batch.is_empty() {
            return best;
        }
        let texts = Vec::from_iter(batch.iter().map(|tried| tried.draft.program.text()));
        let answers = Vec::from_iter(texts.iter().map(|text| answer(keeps_bug(text))));
        if let Some(winner) = search.answer(&batch, &answers) {
            best = texts[winner].to_owned();
        }
    }
}

#[test]
fn a_suspect_spares_tries() {
    let noise = |from: usize| String::from_iter((from..from + 20).map(|n| format!("work({n})\n")));
    let text = format!("fun box() {{\n{}crash()\n{}}}", noise(0), noise(20));
    let at = text.find("crash").unwrap();
    let bytes_tried = |suspects: &[Vec<Span>]| {
        let (program, mut bytes) = (Program::parse(&*text).unwrap(), 0);
        let reduced = finish(Search::new(program, suspects, Goal::Run, COSTS), |text| {
            bytes += text.len();
            text.contains("crash()")
        });
        assert_eq!(reduced, "fun box() = crash()\n");
        bytes
    };
    assert!(bytes_tried(&[vec![Span::new(at, at + 7)]]) < bytes_tried(&[]));
}

/// Some change turns `before` into `after` in one step.
#[track_caller]
fn check_offers(before: &str, after: &str) {
    let mut offered = Vec::new();
    shrink(before, Goal::Run, |text| {
        offered.push(text.trim_end().to_owned());
        text.trim_end() == before
    });
    assert!(offered.iter().any(|text| text == after), "{offered:#?}");
}

#[test]
fn parameters_and_type_parameters_go_with_their_arguments() {
    check_offers(
        "fun f(a: Int, b: Int) = b\nval x = f(1, 2) + f(b = 3, a = 4)",
        "fun f(b: Int) = b\nval x = f(2) + f(b = 3)",
    );
    check_offers("fun f(g: G) = 1\nval x = f { 2 }", "fun f() = 1\nval x = f()");
    check_offers(
        "class A<T, U>(val t: T)\nval x = A<Long, B>(1)",
        "class A<U>(val t: Long)\nval x = A<B>(1)",
    );
}

#[test]
fn supertypes_go_with_their_overrides() {
    check_offers("class A : I, J { override fun f() = 1 }", "class A : J { fun f() = 1 }");
}

#[test]
fn variables_and_functions_are_inlined() {
    check_offers(
        "fun f() {\n    val a = b + 1\n    g(a * 2, \"$a\")\n}",
        "fun f() { g((b + 1) * 2, \"${b + 1}\") }",
    );
    check_offers("fun Int.f(a: Int) = this + a\nval x = g(1).f(2)", "val x = g(1) + 2");
    check_offers(
        "fun f(): Int {\n    if (c) return 1\n    return 2\n}",
        "fun f(): Int = if (c) 1 else 2",
    );
}

#[test]
fn one_language_feature_of_many_is_kept_in_one_step() {
    check_offers("// LANGUAGE: +One +Two +Three\nval x = 1", "// LANGUAGE: +Two\nval x = 1");
}

#[test]
fn blocks_are_unwrapped() {
    check_offers(
        "fun f() {\n    if (c) {\n        g()\n        h()\n    }\n}",
        "fun f() {\n    g()\n    h()\n}",
    );
    check_offers("val x = g(h(y))", "val x = h(y)");
}

#[test]
fn a_crash_keeps_only_its_declaration_and_expects_nothing_of_box() {
    let text = "// WITH_STDLIB\nclass Noise { fun a() = 1 }\nclass Holder {\n fun other() = Noise().a()\n \
                fun culprit(first: Int) { println(first); crash(42) }\n}\nfun box(): String { Holder().culprit(1); return \"OK\" }";
    let is_function = |text: &str| text.starts_with("fun ") || text.contains("\nfun ");
    assert_eq!(
        shrink(text, Goal::Compile, |text| text.contains("crash(42)")
            && is_function(text)
            && text.contains("()")),
        "fun f() = crash(42)\n"
    );
    let kept_box = shrink(text, Goal::Compile, |text| text.contains("fun box"));
    assert!(!Program::parse(kept_box).unwrap().is_self_checking());
}

#[test]
fn what_must_run_leaves_the_code_that_leads_to_it() {
    let text = "class A {\n var x = 0\n set(v) { fail(1, 2) }\n}\nfun box(): String { A().x = 1; return \"OK\" }";
    let mut offered = Vec::new();
    shrink(text, Goal::Compile, |text| {
        offered.push(text.to_owned());
        text.contains("A().x = 1") && text.contains("set(v) { fail(1, 2) }")
    });
    let extracted = "fun box(): String {\n    fail(1, 2)\n    return \"OK\"\n}\n";
    assert!(offered.iter().any(|text| text.starts_with(extracted)), "{offered:#?}");
}

#[test]
fn a_bug_that_needs_a_line_break_is_still_reduced() {
    let name = "a_name_so_long_that_the_two_calls_to_it_fit_on_no_line";
    let text = format!("fun {name}() = 1\nval x = run {{\n    {name}()\n    {name}()\n}}\n");
    let reduced = shrink(&text, Goal::Compile, |tried| {
        tried.contains("() = 1\nval x = run {\n")
            && tried.matches("()\n").count() == 2
            && !tried.contains("TODO")
    });
    assert_eq!(reduced, "fun f() = 1\nval x = run {\n    f()\n    f()\n}\n");
}

#[test]
fn without_a_witness_only_what_cannot_change_the_result_goes() {
    let text = "var n = 0\nvar m = 0\nfun up() { n++ }\nfun noise(): String { m++; return \"OK\" }\nfun dead() = n--\n\
                fun box(): String {\nif (noise() != \"OK\") return \"no\"\nup()\nval r = noise()\nif (r != \"OK\") return r\n\
                if (n != 1) return \"bug\"\nreturn \"OK\"\n}";
    assert_eq!(
        shrink(text, Goal::KeepMeaning, |text| text.contains("bug")),
        "var n = 0\nfun f() { n++ }\nfun box(): String {\n    f()\n    if (n != 1) return \"bug\"\n    return \"OK\"\n}\n"
    );
}

fn wrapped_mutant() -> Entry {
    let text = "fun <T> a(x: T) = x\nfun <T> b(x: T) = x\nfun box() = a(b(\"O\")) + a(\"K\")\n";
    let span = |part: &str| text.rfind(part).map(|at| Span::new(at, at + part.len())).unwrap();
    let step = |kind: &str, whole: &str, inner: &str| Step {
        kind: kind.into(),
        span: span(whole),
        inner: Some(span(inner)),
        ..Step::default()
    };
    let mut entry = Entry::untyped(Program::parse(text).unwrap());
    entry.lineage.steps = vec![
        step("a", "a(b(\"O\"))", "b(\"O\")"),
        step("b", "b(\"O\")", "\"O\""),
        step("a", "a(\"K\")", "\"K\""),
    ];
    entry
}

#[test]
fn steps_are_undone_and_the_wrapper_that_is_left_is_never_edited() {
    let mut steps = StepSearch::new(&wrapped_mutant());
    loop {
        let (sets, drafts): (Vec<_>, Vec<_>) = steps.next_batch(COSTS).into_iter().unzip();
        if sets.is_empty() {
            break;
        }
        let answers = drafts.iter().map(|draft| answer(draft.program.text().contains("b(\"")));
        steps.answer(&sets, &Vec::from_iter(answers));
    }
    let (program, wrappers) = steps.result();
    assert!(program.text().ends_with("fun box() = b(\"O\") + \"K\"\n"), "{}", program.text());
    let goal = Goal::Unwrap(wrappers.unwrap());
    let reduced = shrink(program.text(), goal, |text| text.contains("\"O\""));
    assert_eq!(reduced, "fun <T> b(x: T) = x\nfun box() = b(\"O\")\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_reduced_without_a_panic(words in prop::collection::vec(prop::sample::select(WORDS), 1..40), salt: u8) {
        let text = format!("x {}", words.join(" "));
        for goal in [Goal::Compile, Goal::KeepMeaning] {
            shrink(&text, goal, |text| blake3::hash(text.as_bytes()).as_bytes()[0] ^ salt < 40);
        }
    }
}

const WORDS: &[&str] = &[
    "fun",
    "fun box()",
    "fun f(",
    "val a",
    "var",
    "class A",
    "object",
    "enum class E {",
    "a",
    "f(a)",
    "A<",
    ">",
    "(",
    ")",
    "{",
    "}",
    "{ }",
    "\"",
    "\"$a\"",
    "${",
    "'",
    "=",
    ":",
    ",",
    ".",
    "->",
    "@",
    "\n",
    "\n",
    ";",
    "return",
    "if (a)",
    "else",
    "by",
    "é",
    "get()",
    "/*",
    "import",
];
