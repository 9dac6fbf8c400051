//! `tce fuzz` in a compiler team's CI: replay, a baseline, JUnit XML, and merged folders.

mod common;

use common::{Ran, Sandbox, in_repository};

/// Nothing of it can be reduced away, which keeps the test short.
const CRASH: &str = "fun f(a: Int) {}\n@Suppress(\"NO_VALUE_FOR_PARAMETER\") val b = f()\n";

const SIGNATURE: &str = "crash in codegen: IllegalStateException at ExpressionCodegen.visitCall";

/// The elements of `tce.xml` that say why a test did not pass, as an XML parser reads them.
fn junit(sandbox: &Sandbox) -> String {
    let script = "import xml.etree.ElementTree as T\n\
                  for case in T.parse('tce.xml').iter('testcase'):\n \
                  print(case.get('name'), *[f'{it.tag}: {it.get(\"message\")}' for it in case])";
    Ran::from(sandbox.program("python3").args(["-c", script]).output().unwrap()).exits(0).stdout
}

fn replay(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    let common = ["fuzz", "--replay", "--backends", "jvm", "--jobs", "1", "--junit", "tce.xml"];
    sandbox.tce(&[&common[..], &["--seeds", "seeds"], arguments].concat())
}

const SOUND: &str = "fun box() = \"OK\"";
const ENTRY: &str = "tce-out/corpus/0123456789abcdef0123456789abcdef01234567";

/// A campaign directory with a sound seed, and a finding `old` that the compiler has fixed.
fn with_a_fixed_finding() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", SOUND);
    for name in ["finding.json", "original.kt", "reduced.kt"] {
        let stored = in_repository("tests/fixtures/findings/format-1").join(name);
        sandbox.write(&format!("tce-out/findings/old/{name}"), std::fs::read(stored).unwrap());
    }
    sandbox
}

/// Adds the finding `crash`, whose stored program is `program`.
fn add_crash(sandbox: &Sandbox, program: &str) {
    let record = serde_json::json!({
        "format": 1, "verdict": "crash", "backends": ["jvm"], "reduced": true, "signature": SIGNATURE,
    });
    sandbox.write("tce-out/findings/crash/finding.json", record.to_string());
    sandbox.write("tce-out/findings/crash/reduced.kt", program);
}

#[test]
fn a_replay_passes_what_is_fixed_or_on_the_baseline() {
    let sandbox = with_a_fixed_finding();
    sandbox.write(ENTRY, CRASH);
    let ran = replay(&sandbox, &["--baseline", "2.4.20"]).exits(0);
    assert!(ran.stdout.starts_with("0 failing findings, 1 fixed, 2 in all"), "{}", ran.stdout);
    let cases = junit(&sandbox);
    assert!(cases.contains("skipped: Kotlin 2.4.20") && cases.ends_with("\nold\n"), "{cases}");
}

#[test]
fn a_finding_is_not_fixed_while_a_corpus_entry_shows_it() {
    let sandbox = with_a_fixed_finding();
    add_crash(&sandbox, SOUND);
    sandbox.write(ENTRY, CRASH);
    let ran = replay(&sandbox, &[]).exits(1);
    assert!(ran.stdout.contains("1 failing findings, 1 fixed, 3 in all"), "{}", ran.stdout);
    let cases = junit(&sandbox);
    assert!(cases.contains("crash skipped: its own programs pass, but "), "{cases}");
}

#[test]
fn a_baseline_that_fails_in_another_way_excuses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", SOUND);
    add_crash(&sandbox, CRASH);
    replay(&sandbox, &["--baseline", "1.4.10"]).exits(1);
    let cases = junit(&sandbox);
    assert!(cases.contains("(still there; Kotlin 1.4.10 fails in another way"), "{cases}");

    sandbox.tce(&["mark", "crash", "filed", "KT-7"]).exits(0);
    replay(&sandbox, &[]).exits(0);
    assert!(junit(&sandbox).contains("crash skipped: filed as KT-7"));
}

#[test]
fn an_unreadable_finding_fails_a_replay() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", SOUND);
    sandbox.write("tce-out/findings/damaged/finding.json", "{");
    sandbox.write("tce-out/findings/future/finding.json", r#"{"format": 99, "hits": []}"#);
    replay(&sandbox, &[]).exits(2);
    let cases = junit(&sandbox);
    assert!(sandbox.read("tce.xml").contains(r#"tests="3" failures="0" errors="2" skipped="0""#));
    assert!(cases.contains("damaged error: cannot read"), "{cases}");
    assert!(cases.contains("future error: ") && cases.contains("a newer tce"), "{cases}");
}

#[test]
fn folders_that_are_copied_together_hold_each_bug_once() {
    let sandbox = with_a_fixed_finding();
    add_crash(&sandbox, CRASH);
    let copy = |from, to| sandbox.program("cp").args(["-r", from, to]).status().unwrap();
    assert!(copy("tce-out", "b").success());
    std::fs::rename(sandbox.path("b/findings/old"), sandbox.path("b/findings/twin")).unwrap();
    assert!(copy("b/.", "tce-out").success());
    assert_eq!(sandbox.tce(&["findings", "--json"]).json_lines().len(), 2);
}

#[test]
fn a_bug_that_the_baseline_cannot_show_is_reported() {
    let sandbox = Sandbox::new();
    let program = in_repository("tests/fixtures/continuous/miscompilation.kt");
    let record = r#"{"format": 1, "signature": "unexpected RuntimeException on jvm",
        "verdict": "miscompilation", "title": "<&\u0001>", "backends": ["jvm"], "reduced": true}"#;
    sandbox.write("tce-out/findings/one/finding.json", record);
    sandbox.write("tce-out/findings/one/original.kt", std::fs::read(program).unwrap());
    sandbox.write("seeds/sound.kt", "fun box() = \"OK\"");
    replay(&sandbox, &["--baseline", "1.4.10"]).exits(1);
    let cases = junit(&sandbox);
    assert!(cases.contains("one failure: <&\u{FFFD}> (still there; Kotlin 1.4.10"), "{cases}");
}

#[test]
fn a_broken_baseline_ends_the_run_before_it_starts() {
    let sandbox = Sandbox::new();
    let ran = sandbox.tce(&["fuzz", "--baseline", "yesterday", "--junit", "tce.xml"]).exits(2);
    assert!(ran.stderr.contains("cannot use the baseline yesterday"), "{}", ran.stderr);
    assert!(junit(&sandbox).starts_with("the run ends error: cannot use the baseline"));
    assert!(!sandbox.path("tce-out").exists());
}
