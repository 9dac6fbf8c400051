//! `tce import` and `tce show`, on the real compiler.

mod common;

use common::{Sandbox, in_repository};

const FACTORIAL: &str = "\
fun factorial(n: Int): Double {
    var result = 1.0
    for (i in 1..n) {
        result *= i
    }
    return result
}
";

const ITS_SKELETON: &str = "\
fun factorial(n: Int): Double {
    var result = [Double]
    for (i in [IntRange]) {
        [Double] *= [Int]
    }
    return [Double]
}
";

const TEST_DATA: &str = "\
// !LANGUAGE: +ContextParameters
// WITH_COROUTINES
// MODULE: lib
// FILE: lib.kt
package lib
OPTIONAL_JVM_INLINE_ANNOTATION
value class Id(val n: Int)
context(id: Id) fun number() = <!DEBUG_INFO!>id<!>.n
// MODULE: main(lib)
// FILE: main.kt
import helpers.*
import kotlin.coroutines.*
import kotlin.test.*
fun box(): String {
    suspend { assertEquals(1, with(lib.Id(1)) { lib.number() }) }.startCoroutine(EmptyContinuation)
    return \"OK\"
}
";

const WITH_JAVA: &str = "\
// FILE: J.java
public class J { public static String ok() { return \"OK\"; } }
// FILE: main.kt
fun box() = J.ok()
";

#[test]
fn a_plain_file_is_typed_and_shown_as_its_skeleton() {
    let sandbox = Sandbox::new();
    sandbox.write("factorial.kt", FACTORIAL);
    let shown = sandbox.tce(&["show", "--backends", "jvm", "--skeleton", "factorial.kt"]).exits(0);
    assert_eq!(shown.stdout, ITS_SKELETON);
}

#[test]
fn real_seeds_are_imported_and_bad_ones_are_explained() {
    let sandbox = Sandbox::new();
    let windows = format!("\u{FEFF}{}", FACTORIAL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("in/saved/utf16.kt", utf16);
    sandbox.write("in/saved/bom.kt", windows);
    sandbox.write("in/saved/tabs.kt", FACTORIAL.replace("    ", "\t").trim_end());
    sandbox.write("in/saved/é 🙂.kt", format!("/* é 🙂 */ {FACTORIAL}"));
    sandbox.write("in/modules.kt", TEST_DATA);
    sandbox.write("in/java.kt", WITH_JAVA);
    sandbox.write("in/jdk.kt", "fun box() = java.util.Optional.of(\"OK\").get()");
    sandbox.write("in/files.kt", "fun box() = java.io.File(\"OK\").name");
    sandbox.write("in/bad/binary.kt", [0x80, 0, 0xFF]);
    sandbox.write("in/bad/deep.kt", "(".repeat(300));
    sandbox.write("in/bad/directive.kt", "// LANGUAGE: Signless\nval a = 1");
    sandbox.write("in/bad/js.kt", "// TARGET_BACKEND: JS\nval a = 1");
    sandbox.write("in/bad/wrong.kt", "val a = 1\nval b = missing");

    let report =
        sandbox.tce(&["import", "--backends", "native,jvm", "in", "--out", "out"]).exits(0);
    for expected in [
        "imported 8 of 13 files into out (3 for the JVM alone, 1 compile-only)",
        "\n3 will run, 1 of them on all of native, jvm; 5 will only be compiled\n",
        "skipped in/bad/wrong.kt: rejected by the compiler (UNRESOLVED_REFERENCE): jvm, line 2: ",
        "skipped in/bad/directive.kt: has a bad directive: line 1: ",
        "      1  not a Kotlin program\n",
        "      1  too large or too deep\n",
        "      1  for none of the enabled backends\n",
    ] {
        assert!(report.stdout.contains(expected), "no `{expected}` in:\n{}", report.stdout);
    }
    assert!(sandbox.read("out/jdk.kt").contains("\n// TARGET_BACKEND: JVM\n"));
    assert!(sandbox.read("out/files.kt").contains("\n// TCE_COMPILE_ONLY\n"));

    // No such compiler exists, so these skeletons come from the entries.
    let skeleton = |entry: &str| {
        sandbox.tce(&["show", "--kotlin", "./nowhere", "--skeleton", entry]).exits(0).stdout
    };
    assert_eq!(skeleton("out/saved-utf16.kt"), ITS_SKELETON);
    assert_eq!(skeleton("out/saved-bom.kt"), ITS_SKELETON);
    assert_eq!(skeleton("out/saved-tabs.kt"), ITS_SKELETON.replace("    ", "\t"));
    assert_eq!(skeleton("out/saved-é 🙂.kt"), format!("/* é 🙂 */ {ITS_SKELETON}"));
    assert!(skeleton("out/modules.kt").contains("fun number() = [Int]\n"));
    assert!(skeleton("out/java.kt").ends_with("fun box() = [String!]\n"));
    assert_eq!(sandbox.tce(&["show", "out/saved-utf16.kt"]).exits(0).stdout, FACTORIAL);

    // Entries are taken as they are, and one of another program is never overwritten.
    sandbox.write("more/jdk.kt", sandbox.read("out/files.kt"));
    for _ in 0..2 {
        sandbox.tce(&["import", "--backends", "jvm", "more", "--out", "out"]).exits(0);
        assert!(sandbox.read("out/jdk.kt").contains("Optional"));
        assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 9);
    }
}

#[test]
fn bad_usage_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.kt", "");
    let error = |arguments: &[&str]| sandbox.tce(arguments).exits(2).stderr;
    assert!(error(&["import", "missing", "--out", "out"]).contains("cannot read missing"));
    assert!(error(&["import", "empty.kt", "--out", "empty.kt/out"]).contains("cannot write"));
    let of_project = |root| error(&["import", "--project", root, "--out", "out"]);
    assert!(of_project("missing").contains("cannot read missing"));
    assert!(of_project("empty.kt").contains("is not a directory"));
    assert!(of_project(".").contains("has no tests in a known place"));
    let nothing = error(&["import", "--backends", "jvm", "empty.kt", "--out", "out"]);
    assert!(nothing.contains("nothing could be imported"));
    assert!(error(&["show", "empty.kt"]).contains("it holds no code"));
    assert!(error(&["show", "missing.kt"]).contains("cannot show missing.kt"));
}

#[test]
fn a_stored_entry_of_the_first_format_is_shown() {
    let fixture = in_repository("tests/fixtures/entries/v1.kt");
    let shown = Sandbox::new().tce(&["show", fixture.to_str().unwrap()]).exits(0);
    assert_eq!(shown.stdout, "fun box(): String = run { \"OK\" }\n");
}

#[test]
fn each_test_of_a_project_becomes_a_seed_with_the_code_that_it_reaches() {
    let sandbox = Sandbox::new();
    let project = in_repository("tests/fixtures/project");
    for file in walkdir::WalkDir::new(&project).into_iter().map(Result::unwrap) {
        if let Ok(text) = std::fs::read_to_string(file.path()) {
            let name = file.path().strip_prefix(&project).unwrap().display();
            sandbox
                .write(&format!("shop/{name}"), format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
        }
    }
    sandbox.write("shop/cart/src/commonMain/kotlin/Binary.kt", [0x80, 0]);
    sandbox.write("shop/cart/build/src/commonTest/kotlin/A.kt", "@kotlin.test.Test fun copy() {}");
    let report = sandbox
        .tce(&["import", "--backends", "jvm,js", "--project", "shop", "--out", "out"])
        .exits(0);
    for expected in [
        "imported 5 of 7 tests into out (1 for the JVM alone, 0 compile-only)\n\
         5 will run, 3 of them on all of jvm, js\n",
        "left out cart/src/commonMain/kotlin/Binary.kt: ",
        "see out/.failing/CartTest.wrong.kt for CartTest.wrong in cart/src/commonTest/",
        "      1  the test does not pass\n",
        "      1  rejected by the compiler (UNRESOLVED_REFERENCE)\n",
    ] {
        assert!(report.stdout.contains(expected), "no `{expected}` in:\n{}", report.stdout);
    }
    let seed = |name: &str| sandbox.tce(&["show", &format!("out/{name}.kt")]).exits(0).stdout;
    let adds = seed("CartTest.adds_up");
    assert!(adds.contains("operator fun plus(") && adds.contains("fun fill()"), "{adds}");
    for unreached in ["unused", "wrong", "Platforms", "expect", "MODULE", "TARGET"] {
        assert!(!adds.contains(unreached), "`{unreached}` in:\n{adds}");
    }
    let labels = seed("CartTest.Platforms.labels");
    assert!(labels.contains("actual fun label") && !labels.contains("TARGET"), "{labels}");
    // JS has `@Throws` only in a common module.
    let checks = seed("CartTest.checks");
    assert!(checks.contains("@Throws") && !checks.contains("TARGET"), "{checks}");
    assert!(seed("TillTest.rounds").contains("// FILE: Till.java\n"));
    // Neither platform's `actual` suits the other, so each has a seed.
    let is_named = |path: &&std::path::PathBuf| path.to_string_lossy().contains("Platforms.named");
    assert_eq!(sandbox.list("out").iter().filter(is_named).count(), 2);

    let generate = ["generate", "--backends", "jvm", "--strategy", "preserve", "--count", "5"];
    sandbox.tce(&[&generate[..], &["--seeds", "out", "--out", "mutants"]].concat()).exits(0);
}

#[test]
fn a_large_seed_gives_mutants_or_the_cause_why_not() {
    let sandbox = Sandbox::new();
    let padded = |bytes: usize| format!("/* {} */\n{FACTORIAL}", "-".repeat(bytes));
    sandbox.write("in/large.kt", padded(30_000));
    sandbox.write("in/huge.kt", padded(116_000));
    sandbox.write("in/trace.kt", "fun box() = Error().stackTraceToString()");
    let generate = ["generate", "--backends", "jvm", "--strategy", "preserve", "--count", "5"];
    let said = sandbox.tce(&[&generate[..], &["--seeds", "in", "--out", "out"]].concat()).exits(0);
    for expected in
        ["huge.kt gave no mutant: it has 116", "trace.kt gave no mutant: it uses `stackTrace`"]
    {
        assert!(said.stderr.contains(expected), "no `{expected}` in:\n{}", said.stderr);
    }
    assert!(!said.stderr.contains("large.kt"), "{}", said.stderr);
}
