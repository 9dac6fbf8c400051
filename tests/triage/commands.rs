//! `tce reduce`, `tce bisect` and `tce findings`.

use crate::common::{Sandbox, sandbox_with_stored_finding};
use crate::programs::NOISE;

#[test]
fn the_commands_reduce_a_crash_and_say_which_release_has_it() {
    let sandbox = Sandbox::new();
    let crash = "fun f(x: Int) = 0\n@Suppress(\"NO_VALUE_FOR_PARAMETER\")\nfun g() = f()";
    sandbox.write("Big.kt", format!("{NOISE}{crash}"));
    let reduced =
        sandbox.tce(&["reduce", "--backends", "jvm", "Big.kt", "--out", "Small.kt"]).exits(0);
    assert!(reduced.stdout.starts_with("Small.kt: "), "{}", reduced.stdout);
    assert!(sandbox.read("Small.kt").lines().count() <= 3, "{}", sandbox.read("Small.kt"));

    let bisected = sandbox
        .tce(&["bisect", "--backends", "jvm", "--releases", "./no-build,2.4.20", "Small.kt"])
        .exits(1);
    let lines: Vec<&str> = bisected.stdout.lines().collect();
    assert!(lines[0].starts_with("./no-build  cannot tell: "), "{lines:?}");
    assert_eq!(lines[1], "2.4.20      has the bug");
    assert!(lines[2].starts_with("Not known to be a regression"), "{lines:?}");
}

#[test]
fn a_recheck_says_what_is_fixed() {
    let ran = sandbox_with_stored_finding()
        .tce(&["findings", "--recheck", "--json", "--backends", "jvm"])
        .exits(0);
    assert_eq!(ran.json_lines()[0]["recheck"], "absent");
    assert!(ran.stderr.contains("1 of 1 fixed"), "{}", ran.stderr);
}

#[test]
fn a_recheck_that_cannot_tell_fails() {
    let sandbox = sandbox_with_stored_finding();
    sandbox.write("tce-out/findings/old/reduced.kt", "");
    sandbox.write("tce-out/findings/old/original.kt", "");
    sandbox.write("tce-out/findings/damaged/finding.json", "{");
    let ran = sandbox.tce(&["findings", "--recheck", "--json", "--backends", "jvm"]).exits(2);
    assert_eq!(ran.json_lines()[0]["recheck"], "unknown");
    assert!(
        ran.stderr.contains("0 of 2 fixed") && ran.stderr.contains("unknown whether 2"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_command_says_what_is_interesting() {
    let sandbox = Sandbox::new();
    let code =
        format!("{NOISE}fun g(x: Int): Int {{\n    println(x)\n    return 1 + x * 4242\n}}\n");
    sandbox.write("src/Big File.kt", format!("\u{FEFF}{}", code.replace('\n', "\r\n")));
    // Each try has a new directory, and the input's name.
    let script =
        "test ! -e seen && touch seen && test -f 'Big File.kt' && grep -q '\\* 4242' \"$1\"";
    sandbox.write("bug.sh", script);
    let reduce = |file, test| sandbox.tce(&["reduce", file, "--test", test, "--out", "Small.kt"]);
    reduce("src/Big File.kt", "sh bug.sh").exits(0);
    let small = sandbox.read("Small.kt");
    assert!(small.contains("* 4242") && small.len() < 30, "{small}");
    assert!(!sandbox.path("seen").exists());

    // An editor's bug may need a comment, a line end, or code that does not parse.
    sandbox
        .write("Broken.kt", "val a = 1\r\n// caret\r\nfun f( { val b = <caret> ]\r\nclass C\r\n");
    reduce("Broken.kt", "grep -q '// caret\r' Broken.kt && grep -q '<caret>'").exits(0);
    assert_eq!(sandbox.read("Small.kt").trim(), "// caret\r\n <caret>");
}

#[test]
fn an_input_that_is_not_interesting_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("A.kt", "val a = 1");
    let error = |test| {
        let arguments = ["reduce", "A.kt", "--test", test, "--timeout", "1", "--out", "B.kt"];
        sandbox.tce(&arguments).exits(2).stderr
    };
    let failed = error("echo no such bug; false");
    assert!(failed.contains("exit status: 1") && failed.contains("no such bug"), "{failed}");
    assert!(error("./missing.sh").contains("missing.sh"));
    assert!(error("sleep 60; true").contains("took over 1 s"));
    assert!(error(" ").contains("is empty"));
    assert!(!sandbox.path("B.kt").exists());
}
