//! `tce evaluate` and the paper's other strategies, against the real compiler.

mod common;

use common::{Sandbox, in_repository};
use serde_json::Value;
use std::collections::BTreeSet;

/// `a` and `b` differ only in name, and `late` is out of scope where they are used.
const TWINS: &str = "\
fun box(): String {
    val a = 1
    val b = 1
    val c = 2
    if (a - b != 0) return \"fail\"
    val late = 3
    return \"OK\"
}
";

fn run(sandbox: &Sandbox, line: &str) -> common::Ran {
    sandbox.tce(&Vec::from_iter(line.split(' ').chain(["--backends", "jvm"])))
}

/// The programs that a strategy makes of the evaluation's typed seeds, without their trailers.
fn mutants(sandbox: &Sandbox, strategy: &str, count: usize) -> BTreeSet<String> {
    let out = format!("mutants-{strategy}");
    run(
        sandbox,
        &format!("generate --seeds out/seeds --strategy {strategy} --count {count} --out {out}"),
    );
    let files = sandbox.list(&out).into_iter().filter(|file| file.extension().unwrap() == "kt");
    let program = |file| {
        let text = std::fs::read_to_string(file).unwrap();
        text.split_once("// TCE_NOT_SELF_CHECKING").unwrap().0.to_owned()
    };
    files.map(program).collect()
}

#[test]
fn an_evaluation_sifts_its_seeds_keeps_to_its_budget_and_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/twins.kt", TWINS);
    sandbox.write("seeds/rejected.kt", "fun box(): String = 1");
    let crash = std::fs::read(in_repository("tests/fixtures/campaign/crashes/jvm.kt")).unwrap();
    sandbox.write("seeds/crash.kt", crash);
    let evaluate = |options: &str| {
        run(
            &sandbox,
            &format!("evaluate --seeds seeds --out out --strategies em --trials 1 {options}"),
        )
    };
    let results = || serde_json::from_str::<Value>(&sandbox.read("out/results.json")).unwrap();
    let figure = |key: &str| results()["columns"][0]["trials"][0][key].as_f64().unwrap();

    // A slower machine needs more time for its first batch, and resuming gives it that.
    let mut budgets = [1, 15, 45, 135].into_iter();
    let (budget, table) = loop {
        let budget = budgets.next().expect("no trial compiled a program");
        let ran = evaluate(&format!("--feedback off --time {budget}")).exits(0);
        assert!(figure("cpu_seconds") >= f64::from(budget));
        if budget > 1 && figure("programs") > 0.0 {
            break (budget, ran.stdout);
        }
    };
    assert!(figure("valid") < figure("programs") && figure("programs") <= figure("fills"));
    assert!(figure("seed_coverage") > 10_000.0 && figure("coverage") >= figure("seed_coverage"));
    let seeds = serde_json::json!({"given": 3, "usable": 1, "failing": 1, "findings": 1});
    assert_eq!(results()["seeds"], seeds);
    assert!(
        table.contains("| *in the paper* | *10.7* |") && table == sandbox.read("out/results.md")
    );
    assert!(sandbox.read("out/bugs.svg").contains("em, no feedback"));

    // Even if a trial stores a seed's bug, it is not credited with it.
    let [found] = &sandbox.list("out/seed-findings/findings")[..] else { panic!("one finding") };
    let mut record: Value =
        serde_json::from_slice(&std::fs::read(found.join("finding.json")).unwrap()).unwrap();
    record["generation"] = 1.into();
    sandbox.write("out/trials/em-no-feedback-1/findings/again/finding.json", record.to_string());
    let again = evaluate(&format!("--feedback off --time {budget}")).exits(0);
    assert!(again.stdout == table && !again.stderr.contains("running"), "{}", again.stderr);
    for (options, cause) in [("--time 1", "a larger budget"), ("--sample 2", "other seeds")] {
        assert!(evaluate(options).exits(2).stderr.contains(cause), "{options}");
    }

    for strategy in ["m", "g", "em", "tce+em"] {
        assert_eq!(mutants(&sandbox, strategy, 10).len(), 10, "{strategy}");
    }
    let fillings = ["a - a", "a - c", "c - a", "c - c"].map(|new| TWINS.replace("a - b", new));
    assert_eq!(mutants(&sandbox, "spe", 10), BTreeSet::from(fillings));
}

#[test]
fn a_directory_with_other_files_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/twins.kt", TWINS);
    let ran = run(&sandbox, "evaluate --seeds seeds --out .").exits(2);
    assert!(ran.stderr.contains("holds other files"), "{}", ran.stderr);
    assert_eq!(sandbox.list("."), [sandbox.path("./seeds")]);
}
