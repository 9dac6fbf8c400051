//! `tce fuzz` in a compiler team's CI: replay, a baseline, JUnit XML, and merged folders.

mod common;

use common::{Ran, Sandbox, in_repository};

/// Nothing of it can be reduced away, which keeps the test short.
const CRASH: &str = "fun f(a: Int) {}\n@Suppress(\"NO_VALUE_FOR_PARAMETER\") val b = f()\n";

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

#[test]
fn a_replay_fails_on_what_the_baseline_does_not_have() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", "fun box() = \"OK\"");
    sandbox.write("a/corpus/0123456789abcdef0123456789abcdef01234567", CRASH);
    for name in ["finding.json", "original.kt", "reduced.kt"] {
        let stored = in_repository("tests/fixtures/findings/format-1").join(name);
        sandbox.write(&format!("a/findings/old/{name}"), std::fs::read(stored).unwrap());
    }
    let ran = replay(&sandbox, &["--out", "a", "--baseline", "2.4.20"]).exits(0);
    assert!(ran.stdout.starts_with("0 failing findings, 1 fixed, 2 in all"), "{}", ran.stdout);
    let cases = junit(&sandbox);
    assert!(cases.contains("skipped: Kotlin 2.4.20") && cases.ends_with("\nold\n"), "{cases}");

    // A second machine has the same crash, and the old bug under another name.
    let copy = |from, to| sandbox.program("cp").args(["-r", from, to]).status().unwrap();
    assert!(copy("a", "b").success());
    std::fs::rename(sandbox.path("b/findings/old"), sandbox.path("b/findings/twin")).unwrap();
    assert!(copy("b/.", "a").success());
    assert_eq!(sandbox.tce(&["findings", "--out", "a", "--json"]).json_lines().len(), 2);
    assert_eq!(sandbox.list("a/corpus").len(), 1);

    let ran = replay(&sandbox, &["--out", "a"]).exits(1);
    assert!(ran.stdout.contains("1 failing findings, 1 fixed, 2 in all"), "{}", ran.stdout);
    let cases = junit(&sandbox);
    assert!(cases.contains("failure: ") && cases.contains("(still there)"), "{cases}");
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
