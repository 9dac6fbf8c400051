//! The search against predicates that only read the text, with the real parser and no compile.

use proptest::prelude::*;
use std::sync::{LazyLock, Mutex};
use tce::internals::compiler::{Ending, Run, Session};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::{Program, Span, Tree};
use tce::internals::triage::outline::{Layout, Outline, formatting};
use tce::internals::triage::{
    Answer, Costs, Goal, Makeup, Search, StepSearch, box_test, constructs, misread,
};

fn parse(program: &Program) -> anyhow::Result<Option<Tree>> {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&Config::default()).unwrap().into());
    Ok(SESSION.lock().unwrap().parse(&[program])?.remove(0))
}

fn tree(text: &str) -> Tree {
    parse(&Program::parse(text).unwrap()).unwrap().unwrap()
}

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
        let batch = search.next_candidates(&mut parse).unwrap();
        if batch.is_empty() {
            return best;
        }
        let texts = Vec::from_iter(batch.iter().map(|tried| tried.tracked.program.text()));
        let answers = Vec::from_iter(texts.iter().map(|text| answer(keeps_bug(text))));
        if let Some(winner) = search.answer(&batch, &answers) {
            best = texts[winner].to_owned();
        }
    }
}

#[test]
fn a_search_that_is_cut_short_still_drops_what_is_unused() {
    let text = "import kotlin.math.*\nimport kotlin.time.*\ninterface I { fun unused() }\n\
                class A : I { override fun unused() {}\noperator fun inc() = this }\nfun box() = crash(A(), PI)";
    let mut search = Search::new(Program::parse(text).unwrap(), &[], Goal::Run, COSTS);
    let opening = search.next_candidates(&mut parse).unwrap();
    search.answer(&opening, &[Answer::Kept]);
    search.hurry();
    let reduced = finish(search, |text| {
        text.contains("math") && [0, 2].contains(&(text.matches("unused").count()))
    });
    for unused in ["time", "fun unused", "override", "inc"] {
        assert!(reduced.contains("math") && !reduced.contains(unused), "{reduced}");
    }
}

#[test]
fn without_a_witness_a_member_stays_that_only_its_override_calls() {
    let text = "open class A { open fun f() {}\nfun unused() {} }\n\
                class B : A() { override fun f() { super.f() } }\nfun box() = \"${B()}\"";
    let reduced = shrink(text, Goal::KeepMeaning, |_| true);
    assert!(reduced.contains("open fun") && !reduced.contains("unused"), "{reduced}");
}

#[test]
fn what_would_draw_a_warning_or_a_later_error_stays() {
    let keeping = |text, parts: [&str; 2]| {
        shrink(text, Goal::Compile, |it| parts.iter().all(|part| it.contains(part)))
    };
    let jump = keeping("fun outer(): Int = crash { return 1 }", ["= crash", "return"]);
    assert!(jump.contains("(): Int = crash"), "{jump}");
    let member = "class Own : Comparable<Int> { override fun compareTo(other: Int) = 0 }";
    assert!(keeping(member, ["override fun compareTo(", ": Int)"]).contains("other: Int"));
}

#[test]
fn without_a_witness_a_member_that_an_override_calls_stays() {
    let text = "open class A { open fun f() {} }\ninterface I { fun f() }\n\
                class B : A(), I { override fun f() { super.f() } }\nfun box() = crash(B())";
    let reduced = shrink(text, Goal::KeepMeaning, |text| text.contains("super"));
    assert!(reduced.contains("open fun"), "{reduced}");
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
fn members_of_a_java_class_go_one_by_one() {
    let with =
        |members| format!("// FILE: a.kt\nval x = J()\n// FILE: J.java\nclass J {{ {members} }}");
    check_offers(&with("int a; void f() { g(); }"), &with("int a; "));
}

#[test]
fn a_broken_parser_is_an_error_and_no_result() {
    let mut search =
        Search::new(Program::parse("fun box() = f(1)").unwrap(), &[], Goal::Run, COSTS);
    let format = search.next_candidates(&mut parse).unwrap();
    search.answer(&format, &[Answer::Kept]);
    let mut parses = 0;
    let batch = search.next_candidates(&mut |program| {
        parses += 1;
        anyhow::ensure!(parses == 1, "gone");
        parse(program)
    });
    assert_eq!(batch.unwrap_err().to_string(), "gone");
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
    assert!(!Program::parse(kept_box).unwrap().expectation().returns_ok);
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
        let (sets, programs): (Vec<_>, Vec<_>) =
            steps.next_candidates(COSTS, &mut parse).unwrap().into_iter().unzip();
        if sets.is_empty() {
            break;
        }
        let answers = programs.iter().map(|tried| answer(tried.program.text().contains("b(\"")));
        steps.answer(&sets, &Vec::from_iter(answers));
    }
    let (program, wrappers) = steps.result();
    assert!(program.text().ends_with("fun box() = b(\"O\") + \"K\"\n"), "{}", program.text());
    let goal = Goal::Unwrap(wrappers.unwrap());
    let reduced = shrink(program.text(), goal, |text| text.contains("\"O\""));
    assert_eq!(reduced, "fun <T> b(x: T) = x\nfun box() = b(\"O\")\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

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

fn formatted(tree: &Tree) -> Program {
    tree.program().edited(&formatting(&Outline::new(tree), Layout::Compact)).unwrap()
}

#[track_caller]
fn check_format(before: &str, after: &str) {
    for text in [before, after] {
        assert_eq!(formatted(&tree(text)).text(), after);
    }
}

#[test]
fn short_blocks_share_a_line_and_long_ones_are_indented() {
    check_format(
        "// a note\nclass A<T>(\n  val t: T\n)\n{\n\n fun f( )=t /* why */\n}\n\
             fun g(){val a=A(1);if (a.f()<2)\nreturn\nelse\n a\n.let{ b,c->b }}",
        "class A<T>(val t: T) { fun f() = t }\nfun g() {\n    val a = A(1)\n    \
             if (a.f()<2) return else a.let { b, c -> b }\n}\n",
    );
}

#[test]
fn what_gives_a_semicolon_or_a_line_its_meaning_stays() {
    check_format(
        "enum class E { A, B; fun f() = 1 }\nvar x = 1\nset(v) {}\nval y: Int\n get() = 2\n\
             fun g() { h(); { 1 }() }\nfun w() = when (x) { 1 -> if (x > 0) 2 else 3\n else -> 4 }",
        "enum class E {\n    A, B;\n    fun f() = 1\n}\nvar x = 1\n    set(v) {}\nval y: Int get() = 2\n\
             fun g() {\n    h();\n    { 1 }()\n}\n\
             fun w() = when (x) {\n    1 -> if (x > 0) 2 else 3\n    else -> 4\n}\n",
    );
}

#[test]
fn a_loop_keeps_its_empty_body_and_a_function_its_line() {
    check_format("fun f() { while (g()); h() }", "fun f() {\n    while (g());\n    h()\n}\n");
    check_format("val x = { fun f() = 1\nf() }", "val x = {\n    fun f() = 1\n    f()\n}\n");
}

#[test]
fn formatting_keeps_the_tree_of_every_seed() {
    let shape = |tree: &Tree| {
        Vec::from_iter(tree.nodes().map(|it| (it.kind().to_owned(), it.ancestors().count())))
    };
    for file in program_files(&[concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").into()]).unwrap() {
        let seed = tree(&std::fs::read_to_string(&file).unwrap());
        let program = formatted(&seed);
        assert!(shape(&seed) == shape(&tree(program.text())), "{}", program.text());
    }
}

#[test]
fn strings_directives_and_java_are_left_alone() {
    let text = "// LANGUAGE: +A\n// FILE: a.kt\nval s = \"  ${ f( \"}\" ) } // é\" + \"\"\"\n  $s\"\"\"\"\n\
                    // FILE: J.java\nclass J {  int a ; }\n// TCE_COMPILE_ONLY\n";
    check_format(text, text);
    check_format("val f=String?::orEmpty", "val f = String?::orEmpty\n");
}

#[test]
fn constructs_are_named_most_telling_first() {
    let text = "inline fun f(g: () -> Int = { val x by lazy { 1u }; 2 }) = h(*a, \"try\"::length)";
    assert_eq!(
        constructs(&tree(text)),
        [
            "local delegated property",
            "bound reference",
            "spread",
            "unsigned",
            "default lambda",
            "default argument",
            "inline function"
        ]
    );
    assert_eq!(constructs(&tree("fun <T> T.f() = 1")), ["extension", "generics"]);
}

#[test]
fn leftovers_do_not_part_a_group_and_other_constructs_do() {
    let makeup = |text| Makeup::of(&tree(text));
    let small = makeup("fun f(vararg x: UInt) = f(*g())");
    assert!(
        small.is_same_bug(&makeup("fun <T> T.k(vararg y: ULong) = try { k(*m()) } finally {}"))
    );
    assert!(!small.is_same_bug(&makeup("fun f(x: UInt) { for (i in x..x) continue }")));
    assert!(!makeup("fun f() = 5.rem(2)").is_same_bug(&makeup("fun f() = 5.shl(2)")));
}

#[test]
fn a_nullable_receiver_is_no_safe_call() {
    assert_eq!(constructs(&tree("fun Any?.h() = 1")), ["extension", "nullable type"]);
    assert_eq!(constructs(&tree("val x = a?.h()")), ["safe call"]);
}

#[test]
fn names_that_old_signatures_gave_in_error_are_known() {
    assert_eq!(misread(&tree("import a.b as c\nfun Any?.h() = 1")), ["cast", "safe call"]);
    assert!(misread(&tree("fun Any.h(a: Any?) = a")).is_empty());
}

fn test_of(text: &str, right: Option<Run>) -> String {
    let test = box_test(&tree(text), right.as_ref()).unwrap();
    assert!(test.expectation().returns_ok);
    test.text().to_owned()
}

#[test]
fn a_program_that_checks_itself_stays_and_one_without_box_gains_it() {
    assert_eq!(test_of("fun box() = \"OK\"", None), "fun box() = \"OK\"\n");
    assert_eq!(test_of("class A", None), "class A\nfun box(): String = \"OK\"\n");
}

#[test]
fn the_right_run_becomes_the_expectation() {
    let right = Run { ending: Ending::Returned(Some("$é".into())), output: "1\n".into() };
    let test = test_of("fun box() = f(println(1))\n// TCE_NOT_SELF_CHECKING", Some(right));
    assert!(test.starts_with("fun act() = f(println(1))\n"), "{test}");
    assert!(test.contains(r#"if (result != "\$\u00e9") return"#), "{test}");
    assert!(test.contains(r#"if (printed.toString() != "1\n") return"#), "{test}");
}
