//! `tce evaluate` against the real compiler.

mod common;

use common::{Ran, Sandbox, in_repository};
use serde_json::Value;
use std::sync::LazyLock;

const SOUND: &str = "fun box(): String {\n    val a = 1\n    val b = a + 1\n    return if (b == 2) \"OK\" else \"fail\"\n}\n";

fn run(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.tce(&Vec::from_iter(line.split(' ').chain(["--backends", "jvm"])))
}

/// What is seen of one evaluation, which is given more time, repeated, and then asked for too much.
struct Observed {
    /// Each budget, with the CPU seconds that the trial had then used.
    budgets: Vec<(u32, f64)>,
    results: Value,
    printed: String,
    stored: String,
    plot: String,
    /// After a seed's bug was planted among the trial's findings.
    repeated: Ran,
    with_less_time: Ran,
    with_other_seeds: Ran,
}

static EVALUATION: LazyLock<Observed> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", SOUND);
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

    // A slower machine needs more time for its first batch, and resuming gives it that.
    let (mut budgets, mut printed) = (Vec::new(), String::new());
    for budget in [1, 15, 45, 135] {
        printed = evaluate(&format!("--feedback off --time {budget}")).exits(0).stdout;
        budgets.push((budget, figure(&results(), "cpu_seconds")));
        if budget > 1 && figure(&results(), "valid") > 0.0 {
            break;
        }
    }
    let (results, stored, plot) =
        (results(), sandbox.read("out/results.md"), sandbox.read("out/bugs.svg"));

    let [found] = &sandbox.list("out/seed-findings/findings")[..] else { panic!("one finding") };
    let mut record: Value =
        serde_json::from_slice(&std::fs::read(found.join("finding.json")).unwrap()).unwrap();
    record["generation"] = 1.into();
    sandbox.write("out/trials/em-no-feedback-1/findings/again/finding.json", record.to_string());
    let repeated = evaluate(&format!("--feedback off --time {}", budgets.last().unwrap().0));
    let (with_less_time, with_other_seeds) = (evaluate("--time 1"), evaluate("--sample 2"));
    Observed { budgets, results, printed, stored, plot, repeated, with_less_time, with_other_seeds }
});

fn figure(results: &Value, key: &str) -> f64 {
    results["columns"][0]["trials"][0][key].as_f64().unwrap()
}

#[test]
fn seeds_that_are_rejected_or_show_a_bug_are_left_out() {
    let seeds = serde_json::json!({"given": 3, "usable": 1, "failing": 1, "findings": 1});
    assert_eq!(EVALUATION.results["seeds"], seeds);
}

#[test]
fn a_trial_goes_on_until_it_has_used_its_budget() {
    let budgets = &EVALUATION.budgets;
    assert!(budgets.iter().all(|&(budget, used)| used >= f64::from(budget)), "{budgets:?}");
}

#[test]
fn a_trial_counts_its_valid_and_invalid_programs_and_its_coverage() {
    let figure = |key| figure(&EVALUATION.results, key);
    assert!(0.0 < figure("valid") && figure("valid") < figure("programs"));
    assert!(figure("programs") <= figure("fills"));
    assert!(figure("seed_coverage") > 10_000.0 && figure("coverage") >= figure("seed_coverage"));
}

#[test]
fn the_table_is_printed_stored_and_plotted() {
    let Observed { printed, stored, plot, .. } = &*EVALUATION;
    assert!(printed.contains("| *in the paper* | *10.7* |") && printed == stored, "{printed}");
    assert!(plot.contains("em, no feedback"));
}

#[test]
fn a_finished_trial_is_not_run_again_or_credited_with_a_seeds_bug() {
    let Ran { code, stdout, stderr } = &EVALUATION.repeated;
    assert!(*code == Some(0) && !stderr.contains("running"), "{stderr}");
    assert_eq!(*stdout, EVALUATION.printed);
}

#[test]
fn trials_of_another_setting_are_not_mixed_in() {
    let Observed { with_less_time, with_other_seeds, .. } = &*EVALUATION;
    for (ran, cause) in [(with_less_time, "a larger budget"), (with_other_seeds, "other seeds")] {
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn a_directory_with_other_files_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/sound.kt", SOUND);
    let ran = run(&sandbox, "evaluate --seeds seeds --out .").exits(2);
    assert!(ran.stderr.contains("holds other files"), "{}", ran.stderr);
    assert_eq!(sandbox.list("."), [sandbox.path("./seeds")]);
}
