//! The `tce` fuzz target, built and run by cargo-fuzz.

mod common;

use common::{Ran, Sandbox, in_repository};
use std::path::Path;
use std::process::Command;

/// `cargo fuzz COMMAND tce`, on the JVM backend and two small seeds.
fn cargo_fuzz(sandbox: &Sandbox, command: &str) -> Command {
    cargo_fuzz_on(sandbox, command, "tce")
}

fn cargo_fuzz_on(sandbox: &Sandbox, command: &str, target: &str) -> Command {
    let mut cargo = sandbox.program(env!("CARGO"));
    cargo.current_dir(in_repository("")).args(["fuzz", command, target]);
    // `scripts/test` turns it off; the checkout's settings must be what turns it on.
    cargo.env_remove("RUSTC_BOOTSTRAP");
    cargo.env("TCE_OUT", sandbox.path("out")).env("TCE_BACKENDS", "jvm").env("TCE_JOBS", "1");
    cargo.env("TCE_SEEDS", in_repository("tests/fixtures/campaign/seeds"));
    cargo
}

fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

fn crash(name: &str) -> std::path::PathBuf {
    in_repository("tests/fixtures/campaign/crashes").join(name)
}

/// The `cov:` of libFuzzer's line for `event`.
fn coverage_at(event: &str, log: &str) -> u64 {
    let line = log
        .lines()
        .find(|line| line.contains(event) && line.contains("cov: "))
        .unwrap_or_else(|| panic!("{log}"));
    line.split_once("cov: ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

fn stats(sandbox: &Sandbox) -> serde_json::Value {
    serde_json::from_str(&sandbox.read("out/stats.json")).unwrap()
}

fn empty_corpus(sandbox: &Sandbox) -> std::path::PathBuf {
    std::fs::create_dir(sandbox.path("corpus")).unwrap();
    sandbox.path("corpus")
}

#[test]
fn with_constant_compiler_coverage_the_corpus_does_not_grow() {
    let sandbox = Sandbox::new();
    let mut fuzz = cargo_fuzz(&sandbox, "run");
    fuzz.env("TCE_CONFIG", sandbox.write("tce.toml", "feedback = false"));
    let log =
        run(fuzz.arg(empty_corpus(&sandbox)).args(["--", "-runs=80", "-use_value_profile=1"]))
            .exits(0)
            .stderr;
    assert!(stats(&sandbox)["valid"].as_u64() > Some(40), "{log}");
    assert_eq!(sandbox.list("corpus").len(), 0, "{log}");
    assert_eq!(coverage_at("DONE", &log), coverage_at("INITED", &log));
    assert_eq!(stats(&sandbox)["corpus_coverage"], coverage_at("DONE", &log));
}

#[test]
fn the_corpus_grows_by_the_compilers_probes_and_cmin_keeps_them() {
    let sandbox = Sandbox::new();
    let corpus = empty_corpus(&sandbox);
    let log =
        run(cargo_fuzz(&sandbox, "run").arg(&corpus).args(["--", "-runs=45"])).exits(0).stderr;
    assert!(coverage_at("DONE", &log) > coverage_at("INITED", &log), "{log}");
    let grown = sandbox.list("corpus");
    assert!(!grown.is_empty());

    let text = std::fs::read_to_string(&grown[0]).unwrap();
    let shown = run(cargo_fuzz(&sandbox, "fmt").arg(&grown[0])).exits(0);
    assert!(
        format!("{}{}", shown.stdout, shown.stderr)
            .contains(text.lines().find(|line| line.contains("box")).unwrap())
    );

    let failed =
        run(cargo_fuzz(&sandbox, "cmin").arg(&corpus).env("TCE_KOTLIN", sandbox.path("out")));
    assert!(failed.stderr.contains("no Kotlin compiler"), "{}", failed.stderr);
    assert_eq!(sandbox.list("corpus"), grown);

    // libFuzzer's merge always keeps the smallest input, for the constant depth of our stack.
    sandbox.write("corpus/smallest", "\n");
    sandbox.write("corpus/rejected", "fun box(): String = 1");
    run(cargo_fuzz(&sandbox, "cmin").arg(&corpus)).exits(0);
    let mut kept = sandbox.list("corpus");
    kept.retain(|entry| std::fs::read(entry).unwrap() != b"\n");
    assert!(!kept.is_empty() && kept.iter().all(|entry| grown.contains(entry)), "{kept:?}");
    let reloaded =
        run(cargo_fuzz(&sandbox, "run").arg(&corpus).args(["--", "-runs=0"])).exits(0).stderr;
    assert_eq!(coverage_at("INITED", &reloaded), coverage_at("DONE", &log));
}

/// `scripts/check-oss-fuzz` has a crash on Native and a miscompilation.
#[test]
fn a_crash_fails_as_libfuzzer_expects() {
    let ran = run(cargo_fuzz(&Sandbox::new(), "run").arg(crash("jvm.kt")));
    assert_ne!(ran.code, Some(0));
    for part in
        ["== Java Exception: ", "\tat org.jetbrains.kotlin.", "DEDUP_TOKEN: ", "exit status: 77"]
    {
        assert!(ran.stderr.contains(part), "no `{part}` in:\n{}", ran.stderr);
    }
}

#[test]
fn the_example_target_makes_programs_from_an_empty_corpus() {
    let sandbox = Sandbox::new();
    let mut example = cargo_fuzz_on(&sandbox, "run", "example");
    let log = run(example.arg(empty_corpus(&sandbox)).args(["--", "-runs=12"])).exits(0).stderr;
    let is_program = |file| std::fs::read_to_string(file).unwrap().contains("fun box()");
    assert!(sandbox.list("corpus").iter().any(is_program), "{log}");
}

#[test]
fn empty_random_and_truncated_inputs_are_no_finding() {
    let sandbox = Sandbox::new();
    let whole = std::fs::read(crash("jvm.kt")).unwrap();
    let random: Vec<u8> = blake3::hash(b"random").as_bytes().to_vec();
    let inputs =
        [("empty", &[][..]), ("random", &random), ("truncated", &whole[..whole.len() / 3])];
    let log =
        run(cargo_fuzz(&sandbox, "run")
            .args(inputs.map(|(name, bytes)| sandbox.write(name, bytes))))
        .exits(0)
        .stderr;
    assert_eq!(log.matches("Executed ").count(), 3, "{log}");
}

#[test]
fn tmin_shrinks_a_crash_and_keeps_its_bug() {
    let sandbox = Sandbox::new();
    let smaller = sandbox.path("smaller");
    let mut tmin = cargo_fuzz(&sandbox, "tmin");
    let log = run(tmin
        .arg(crash("jvm.kt"))
        .arg("--")
        .arg(format!("-exact_artifact_path={}", smaller.display())))
    .stderr;
    let text = std::fs::read_to_string(Path::new(&smaller)).unwrap_or_else(|_| panic!("{log}"));
    assert!(
        text.contains("NO_VALUE_FOR_PARAMETER") && !text.contains("Unrelated"),
        "{text}\n{log}"
    );
    assert!(log.contains("DedupToken2") && !log.contains("mismatch in dedup tokens"), "{log}");
}
