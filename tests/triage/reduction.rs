//! What reduction keeps.

use crate::campaign::Campaign;
use crate::programs::*;
use tce::internals::triage::*;

fn read(finding: &Finding, name: &str) -> String {
    std::fs::read_to_string(finding.directory.join(name)).unwrap()
}

#[test]
fn a_stored_crash_is_reduced_by_the_next_campaign() {
    let mut campaign = Campaign::new();
    let stored = campaign.store(&buried(CRASH));
    let triage = campaign.open();
    assert!(matches!(campaign.finish(&triage)[..], [News::Reduced { lines: ..=3, .. }]));
    assert_eq!(triage.summary().backlog, None);
    let finding = campaign.finding();
    let reduced = read_entry(&finding.smallest_file()).unwrap();
    assert_eq!(
        signature(&campaign.symptom(&reduced)).to_string(),
        stored.record.signature.to_string()
    );
    assert!(!reduced.program.text().contains("box") || !reduced.program.expectation().returns_ok);
    let report = read(&finding, "report.md");
    for part in
        ["# JVM: ", "IllegalStateException", "- Needs: nothing but", "- Runs on: ", "kotlinc-jvm"]
    {
        assert!(report.contains(part), "{part}: {report}");
    }
    for part in ["at tce.", "box.kt", "tce.toml", "TCE_NOT", "-Xverify-ir"] {
        assert!(!report.contains(part), "{part}: {report}");
    }
    assert!(read(&finding, "symptom.txt").contains("\tat org.jetbrains.kotlin."));
    assert!(read(&finding, "box.kt").contains("fun box(): String"));
    let stock = campaign.reproduce(&finding);
    let top_frame = finding.record.detail.lines().find(|line| line.starts_with("\tat org."));
    assert!(!stock.status.success(), "{stock:?}");
    assert!(String::from_utf8_lossy(&stock.stderr).contains(top_frame.unwrap()), "{stock:?}");
}

#[test]
fn without_a_witness_the_meaning_is_kept() {
    let mut campaign = Campaign::new();
    let entry = buried(WRONG_EVERYWHERE);
    let symptom = campaign.symptom(&entry);
    let Campaign { session, backends, .. } = &mut campaign;
    let reduced = reduce(session, backends, &entry, &symptom, None, &mut |_| Ok(())).unwrap();
    let expected = "var x = 0\nfun f() { x++ }\nfun box(): String {\n    f()\n    if (x != 2) return \"wrong count\"\n    return \"OK\"\n}\n";
    assert_eq!((reduced.program.text(), reduced.had_no_witness), (expected, true));
}

#[test]
fn a_stack_overflow_is_not_reduced_to_an_honest_endless_recursion() {
    let mut campaign = Campaign::new();
    campaign.store(&entry(OVERFLOW));
    campaign.finish(&campaign.open());
    let finding = campaign.finding();
    let reduced = read(&finding, "reduced.kt");
    assert!(reduced.contains("sound") && !reduced.contains("class"), "{reduced}");
    assert_eq!(finding.record.title, "JVM: The compiled program overflows its stack");
    assert_eq!(
        read(&finding, "symptom.txt"),
        "the program overflows its stack, but finishes on jvm-class-lambdas\n"
    );
    campaign.session.tamper_with_code(|_| {});
    assert_eq!(campaign.recheck(&finding), Presence::Absent);
}

#[test]
fn without_a_witness_a_stack_overflow_keeps_its_meaning() {
    let mut campaign = Campaign::new();
    campaign.backends.enabled.truncate(1);
    let entry = entry(OVERFLOW);
    let symptom = campaign.symptom(&entry);
    let Campaign { session, backends, .. } = &mut campaign;
    let reduced = reduce(session, backends, &entry, &symptom, None, &mut |_| Ok(())).unwrap();
    assert!(reduced.had_no_witness && reduced.program.text().contains("sound"), "{reduced:?}");
}

#[test]
fn a_jump_that_makes_code_unreachable_gets_a_condition_if_the_bug_stays() {
    let mut campaign = Campaign::new();
    let entry = entry(
        "fun f() = g()
         inline fun g(x: () -> String = fun(): String { if (f() != \"\") A(return \"\"); return \"\" }): String = x()
         class A(z: Any)",
    );
    let symptom = campaign.symptom(&entry);
    let Campaign { session, backends, .. } = &mut campaign;
    let reduced =
        reduce(session, backends, &entry, &symptom, None, &mut |_| Ok(())).unwrap().program;
    assert!(reduced.text().contains("?: return"), "{}", reduced.text());
    let warnings = session.warnings(&backends.enabled[0], &reduced).unwrap().unwrap();
    assert!(warnings.iter().all(|it| it.name != "UNREACHABLE_CODE"), "{warnings:?}");
}
