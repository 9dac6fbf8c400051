//! Parsing and tracing, with the real compiler's parser.

use std::sync::{LazyLock, Mutex};
use tce::internals::compiler::Session;
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::oracle::trace;
use tce::internals::syntax::{Program, Tree};

fn parse(text: &str) -> (Program, Tree) {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&Config::default()).unwrap().into());
    let program = Program::parse(text).unwrap();
    let tree = SESSION.lock().unwrap().parse(&[&program]).unwrap().remove(0);
    (program, tree.unwrap())
}

#[test]
fn nodes_have_the_offsets_of_the_whole_program_and_no_comments() {
    let (_, tree) = parse(
        "// FILE: a.kt\nval é = \"😀\"\n// FILE: J.java\nclass J {}\n// FILE: b.kt\n\
         /** Doc. */\ncontext(c: (Int) -> Int)\ninline fun f() = c(2) // Note.\n",
    );
    assert!(!tree.has_errors());
    assert_eq!(tree.files().count(), 2);
    let function = tree.nodes().find(|node| node.kind() == "FUN").unwrap();
    assert_eq!(function.text(), "context(c: (Int) -> Int)\ninline fun f() = c(2)");
    assert!(function.has_modifier("inline") && !function.has_modifier("suspend"));
    assert_eq!(Vec::from_iter(function.tokens().map(|token| token.0)), ["fun", "="]);
}

#[test]
fn a_syntax_error_is_reported_and_the_rest_is_read() {
    let (_, tree) = parse("val a = 1 +\nclass\nfun f() = 1");
    assert!(tree.has_errors() && tree.nodes().any(|node| node.name() == Some("f")));
}

/// The traced text, with each trace point shortened to `<names>` and without the tracer itself.
fn traced(text: &str) -> String {
    let (program, tree) = parse(text);
    let traced = trace(&tree).unwrap();
    assert_eq!(traced.program.text().lines().count(), program.text().lines().count());
    let code = traced.program.text().split("; object TceTracer0").next().unwrap();
    let point = r#"TceTracer0\.(enter|note)\((\d+), (""|(TceTracer0\.of\(\w+\)( \+ )?)+)\)"#;
    let short = regex::Regex::new(point).unwrap().replace_all(code, |found: &regex::Captures| {
        format!("<{}>", traced.points[found[2].parse::<usize>().unwrap()].names.join(","))
    });
    short.replace("TceTracer0.", "")
}

#[test]
fn blocks_show_the_variables_that_they_use() {
    assert_eq!(
        traced("fun f(a: Int) {\nvar b = a\nfor (i in 0..a) b += i // sum\n}"),
        "fun f(a: Int) {<a>; \nvar b = a; <b>\nfor (i in 0..a) { <i,b>; b += i; <b> } // sum\n}"
    );
}

#[test]
fn a_number_keeps_its_suffix() {
    assert_eq!(traced("fun f() {\nval a = 10u\n}"), "fun f() {<>; \nval a = 10u; <a>\n}");
}

#[test]
fn a_tail_call_stays_last() {
    assert_eq!(
        traced("tailrec fun f(n: Int): Int = if (n > 0) f(n - 1) else 0"),
        "tailrec fun f(n: Int): Int = when { else -> { <n>; if (n > 0) { <n>; f(n - 1) } else { <>; 0 } } }"
    );
}

#[test]
fn nothing_is_read_that_runs_code_or_has_no_value() {
    let text = "var p = 0\ninline fun f(g: G) {\nval d by lazy(g)\nval u: Int\np = d\nif (p > 0) { u = d }\n}";
    assert!(!traced(text).contains(',') && traced(text).matches("<>").count() == 2);
}

#[test]
fn a_class_on_one_line_is_traced() {
    assert_eq!(traced("object A { init { f() } }"), "object A { init {<>;  f() } }");
}

#[test]
fn syntax_of_every_release_is_traced() {
    for (text, expected) in [
        ("object A {init {f()}}", "object A {init {<>; f()}}"),
        (
            "context(c: Int) fun f(a: Int) = a + c",
            "context(c: Int) fun f(a: Int) = when { else -> { <a>; a + c } }",
        ),
        (
            "val v = { a: Any -> when (a) { is Int if a > 0 -> 1 } }",
            "val v = { a: Any -><a>;  when (a) { is Int if a > 0 -> { <>; 1 } } }",
        ),
        (
            "fun f(a: Int) { val s = $$\"$a\"; if (c) $$\"$$a\" }",
            "fun f(a: Int) {<a>;  val s = $$\"$a\"; <s>; if (c) { <a>; $$\"$$a\" } }",
        ),
        ("fun f() {\nvar a = 1\n(a)++\n::g\n}", "fun f() {<>; \nvar a = 1; <a>\n(a)++\n::g\n}"),
        (
            "open abstract class A { val p get() = 1 }",
            "open abstract class A { val p get() = when { else -> { <>; 1 } } }",
        ),
        (
            "fun f() { val g = fun() = 1 }",
            "fun f() {<>;  val g = fun() = when { else -> { <>; 1 } } }",
        ),
        ("fun f() = fun() {}()", "fun f() = when { else -> { <>; (fun() {<>; }()) } }"),
        ("fun f() { while (g()); }", "fun f() {<>;  while (g()){ <> }; }"),
    ] {
        assert_eq!(traced(text), expected);
    }
}

#[test]
fn a_lambda_on_the_next_line_does_not_become_an_argument() {
    for lambda in ["{ i++ }", "l@{ i++ }"] {
        let text = traced(&format!("fun f() {{\nvar i = 0\n{lambda}()\n}}"));
        assert!(text.contains("var i = 0; <i>;\n"), "{text}");
    }
}

#[test]
fn a_context_parameter_hides_a_variable() {
    assert_eq!(traced("fun f(g: Int) { context(g: G) fun h() { g() } }").matches("<g>").count(), 1);
}

#[test]
fn every_seed_is_traced_without_a_syntax_error() {
    for file in program_files(&[concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").into()]).unwrap() {
        let (_, tree) = parse(&std::fs::read_to_string(&file).unwrap());
        let (program, tree) = parse(trace(&tree).unwrap().program.text());
        assert!(!tree.has_errors(), "{}", program.text());
    }
}

#[test]
fn a_contract_stays_first() {
    assert_eq!(
        traced("fun f() {\ncontract { returns() }\ng()\n}"),
        "fun f() {\ncontract { returns() }; <>; \ng()\n}"
    );
}

#[test]
fn what_the_library_calls_at_will_only_burns_fuel() {
    assert_eq!(
        traced("class A {\noverride fun hashCode(): Int { return 1 }\n}"),
        "class A {\noverride fun hashCode(): Int {burn();  return 1 }\n}"
    );
    for gap in [" ", "\n"] {
        let getter = |name| traced(&format!("class A {{\nval {name}: C{gap}get() = this\n}}"));
        assert!(!getter("context").contains("<>") && getter("other").contains("<>"));
    }
}
