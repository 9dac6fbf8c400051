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
