//! `tce doctor`.

mod common;

use common::Sandbox;

#[test]
fn it_proves_two_releases_and_names_the_forms_that_change_a_meaning() {
    let sandbox = Sandbox::new();
    // The last release that must be told to pack a klib, from the plain compiler's distribution.
    let old = "[backend.old-js]\nkind = \"js\"\nkotlin = \"kotlinc-2.4.10\"";
    sandbox.write("tce.toml", format!("forms = [\"forms\"]\n{old}"));
    sandbox.write(
        "forms/mine.kt",
        "// FORM: my-once\n// RUNS: in-place\n(#E)\n\n\
         // FORM: my-twice\n// RUNS: in-place\nList<#T>(2) { #E }[1]\n\n\
         // FORM: my-typo\n// RUNS: in-place\nnoSuchFunction(#E)\n",
    );
    let ran = sandbox.tce(&["doctor", "--backends", "jvm,old-js"]).exits(2);
    for line in [
        "ok     confinement: programs can write only in their scratch directory",
        "ok     jvm: compiles, rejects, runs and shows a crash",
        "ok     old-js: compiles, rejects, runs and shows a crash",
        "ok     form my-once: keeps the meaning on jvm",
        "FAILED form my-twice: forms/mine.kt:5: on jvm it",
        "FAILED form my-typo: forms/mine.kt:9: on jvm it was rejected",
    ] {
        assert!(ran.stdout.contains(line), "{line}\n{}", ran.stdout);
    }
    assert!(ran.stderr.contains("these need mending"), "{}", ran.stderr);
    assert!(!ran.stderr.contains("will type the programs"), "{}", ran.stderr);
}

#[test]
fn an_unknown_backend_is_named_with_the_choices() {
    let ran = Sandbox::new().tce(&["doctor", "--backends", "llvm"]).exits(2);
    assert!(ran.stderr.contains("no backend `llvm`"), "{}", ran.stderr);
    assert!(ran.stderr.contains("native, jvm, js, wasm"), "{}", ran.stderr);
}
