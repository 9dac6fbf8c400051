//! The oracles against the real compilers.

mod common;

use common::{Sandbox, in_repository};
use std::collections::BTreeMap;
use tce::internals::compiler::{Backend, Backends, Session};
use tce::internals::config::{Config, DEFAULT_KOTLIN};
use tce::internals::oracle::{Evidence, Judgement, Plan, Subject, Tracing, Verdict, judge, trace};
use tce::internals::portable::RULES;
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;

struct Bench {
    backends: Vec<Backend>,
    session: Session,
}

fn backends(kotlin: &str, names: &str) -> Vec<Backend> {
    let mut config = Config { kotlin: kotlin.into(), ..Config::default() };
    config.set_backends(names);
    let backends = Backends::resolve(&config).unwrap();
    assert!(backends.enabled.iter().all(|it| it.cannot_run.is_none()), "{:?}", backends.notices);
    backends.enabled
}

impl Bench {
    fn judge(&mut self, subjects: &[Subject], tracing: Tracing) -> Vec<Judgement> {
        let plan = Plan { backends: &self.backends, tracing, pristine: false };
        judge(&mut self.session, subjects, plan).unwrap()
    }

    fn judge_texts<const N: usize>(
        &mut self,
        texts: [&str; N],
        tracing: Tracing,
    ) -> [Judgement; N] {
        let entries = texts.map(entry);
        self.judge(&entries.each_ref().map(Subject::new), tracing).try_into().unwrap()
    }
}

fn entry(text: &str) -> Entry {
    Entry::untyped(Program::parse(text).unwrap())
}

fn fixture(path: &str) -> Entry {
    let path = in_repository("tests/fixtures").join(path);
    entry(
        &std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("{} is missing", path.display())),
    )
}

/// The parts share a session, since a cold compiler costs more than any of them.
#[test]
fn permitted_differences_are_excused_and_others_are_caught() {
    let session = Session::new(&Config { run_timeout: 2, ..Config::default() }).unwrap();
    let mut bench = Bench { backends: vec![], session };
    every_rule_excuses_its_program_and_tracing_adds_no_difference(&mut bench);
    a_miscompiling_backend_is_caught(&mut bench);
    bench.backends = backends("1.4.10", "jvm,jvm-ir,js");
    the_tracer_shows_values_alike(&mut bench);
    an_enum_entry_that_reads_itself_is_excused(&mut bench);
}

/// The rules that show only on other backends than today's defaults, with a release and those backends.
const SHOWN_ELSEWHERE: [(&str, &str, &str); 2] = [
    ("jvm-reflection", DEFAULT_KOTLIN, "jvm,jvm-class-lambdas"),
    ("unit-text", "1.4.10", "jvm,js"),
];

fn every_rule_excuses_its_program_and_tracing_adds_no_difference(bench: &mut Bench) {
    let program_of = |rule: &str| fixture(&format!("permitted/{rule}.kt"));
    let mut rules: Vec<&str> = RULES.iter().map(|rule| rule.name).collect();
    rules.retain(|rule| SHOWN_ELSEWHERE.iter().all(|(other, ..)| other != rule));
    let mut entries: Vec<Entry> = rules.iter().map(|rule| program_of(rule)).collect();
    rules.push("hash-code");
    entries.push(entry("fun box() = if (true.hashCode() == 1) \"OK\" else \"out of date\""));
    rules.push("function-text");
    entries.push(entry("fun box() = println({})"));
    // As a subject of its own, a traced program has its trace compared as output.
    entries.push(Entry::untyped(trace(&fixture("traced.kt").program).unwrap().program));
    bench.backends = backends(DEFAULT_KOTLIN, "native,jvm,js,wasm");
    // As in a user's variant. With the checks an index cannot trap.
    bench.backends[3].flags.push("-Xwasm-enable-array-range-checks=false".into());
    let mut judged = bench.judge(&Vec::from_iter(entries.iter().map(Subject::new)), Tracing::Off);
    let ordinary = judged.pop().unwrap();
    for (rule, kotlin, names) in SHOWN_ELSEWHERE {
        bench.backends = backends(kotlin, names);
        rules.push(rule);
        judged.extend(bench.judge(&[Subject::new(&program_of(rule))], Tracing::Off));
    }
    let problems: Vec<String> = (rules.iter().zip(&judged))
        .filter(|(rule, it)| it.verdict.is_finding() || !it.excused.contains(rule))
        .map(|(rule, judgement)| format!("{rule}: {judgement:?}"))
        .collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert_eq!((ordinary.verdict, ordinary.ran.len()), (Verdict::Ok, 4), "{:?}", ordinary.symptoms);
    assert_eq!(ordinary.excused, [""; 0]);
}

fn the_tracer_shows_values_alike(bench: &mut Bench) {
    let text = "enum class E { A }\nfun take(value: Any?) {}\nfun box(): String {\n\
                val letter = 'c'\nval half = 0.5\n\
                for (it in listOf(null, \"a b\", letter, E.A, true, 1L, 2, half, Error())) take(it)\n\
                return \"OK\"\n}";
    let [traced] = bench.judge_texts([text], Tracing::On);
    assert_eq!((traced.verdict, traced.ran.len()), (Verdict::Ok, 3), "{:?}", traced.symptoms);
    assert_eq!(traced.excused, [""; 0]);
}

/// Later releases reject the program.
fn an_enum_entry_that_reads_itself_is_excused(bench: &mut Bench) {
    let text = "enum class E {\n    A { override val text = \"O\" + E.A.text };\n\
                abstract val text: String\n}\nfun box() { println(E.A.text) }";
    let [judged] = bench.judge_texts([text], Tracing::Off);
    assert!(!judged.verdict.is_finding() && judged.excused.contains(&"early-read"), "{judged:?}");
}

/// Turns the string constant `left` into `lift` in the classes of the backend `jvm`.
fn miscompile_left(session: &mut Session) {
    session.tamper_with_code(|code| {
        for file in code.files.iter().filter(|_| code.backend.name == "jvm") {
            let mut bytes = std::fs::read(file).unwrap();
            if let Some(at) = bytes.windows(7).position(|window| window == b"\x01\0\x04left") {
                bytes[at + 4] = b'i';
                std::fs::write(file, bytes).unwrap();
            }
        }
    });
}

fn a_miscompiling_backend_is_caught(bench: &mut Bench) {
    bench.backends = backends(DEFAULT_KOTLIN, "jvm,jvm-no-opt,jvm-class-lambdas");
    miscompile_left(&mut bench.session);
    let unseen = "fun side() = \"left\"\nfun box() {\n    val word = side()\n}";
    let [quiet] = bench.judge_texts([unseen], Tracing::Off);
    assert_eq!(quiet.verdict, Verdict::Ok);

    let side = "fun side() = \"left\"\nfun isLeft() = side()[1] == 'e'\n";
    let [value, printed, failed, dead_hazard, far_hazard, live_hazard, hang, endless] = bench.judge_texts(
        [
            unseen,
            &format!("{side}fun box() {{ println(isLeft()) }}"),
            &format!("{side}fun box() = if (isLeft()) \"OK\" else \"no\""),
            &format!("{side}fun unused() = Any().hashCode()\nfun box() {{ println(isLeft()) }}"),
            &format!("{side}fun box() {{ Any().hashCode(); println(isLeft()) }}"),
            &format!("{side}fun box() {{ println(isLeft() || Any().hashCode() == 0) }}"),
            &format!("{side}fun box() {{ while (!isLeft()) {{ }} }}"),
            "// TCE_NOT_SELF_CHECKING\nfun box() { while (true) try { box() } catch (e: Throwable) { } }",
        ],
        Tracing::Both,
    );
    let symptom = &value.symptoms[0];
    assert!(symptom.traced && symptom.backends.len() + symptom.witnesses.len() == 3);
    assert_eq!(
        symptom.to_string(),
        "On jvm, the value first differs at line 3: `line 3: word = 'lift'` instead of \
         `line 3: word = 'left'`. Not so on jvm-no-opt, jvm-class-lambdas. \
         It shows only in the traced program."
    );
    assert!(
        matches!(&printed.symptoms[0].evidence, Evidence::Difference(it) if it.kind == "output")
    );
    assert!(matches!(failed.symptoms[0].evidence, Evidence::FailedSelfCheck { thrown: None, .. }));
    assert_eq!(failed.symptoms[0].backends, ["jvm"]);
    assert_eq!([dead_hazard.verdict, far_hazard.verdict], [Verdict::Miscompilation; 2]);
    assert_eq!(
        (live_hazard.verdict, live_hazard.excused),
        (Verdict::Inconclusive, vec!["hash-code"])
    );
    assert_eq!(hang.verdict, Verdict::Hang);
    assert_eq!(endless.verdict, Verdict::Inconclusive);

    let parent = entry("// TCE_NOT_SELF_CHECKING\nfun box() = \"one\"");
    let failing_parent = entry("fun box() = \"one\"");
    let mutants = [
        entry("// TCE_NOT_SELF_CHECKING\nfun box() = run { \"one\" }"),
        entry("// TCE_NOT_SELF_CHECKING\nfun box() = run { \"two\" }"),
        entry("fun box() = run { \"one\" }"),
    ];
    let parents = [&parent, &parent, &failing_parent];
    let subjects: Vec<Subject> = (mutants.iter().zip(parents))
        .map(|(mutant, parent)| Subject { equivalent: Some(parent), ..Subject::new(mutant) })
        .collect();
    let verdicts: Vec<_> =
        bench.judge(&subjects, Tracing::Off).iter().map(|it| it.verdict).collect();
    assert_eq!(verdicts, [Verdict::Ok, Verdict::Miscompilation, Verdict::Inconclusive]);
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
