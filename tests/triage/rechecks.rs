//! When a finding counts as fixed, and what follows.

use crate::campaign::Campaign;
use crate::programs::*;
use rustix::process::{Pid, Signal, kill_process};
use std::process::Stdio;
use std::time::Duration;
use tce::internals::triage::*;

/// Gives a finding programs that pass, as a fix would.
fn fix(finding: &Finding) {
    finding.program_files().iter().for_each(|file| std::fs::write(file, HEALTHY).unwrap());
}

#[test]
fn a_miscompilation_is_present_until_its_fault_goes() {
    let mut campaign = Campaign::new();
    let finding = campaign.store(&buried(WRONG));
    assert_eq!(campaign.recheck(&finding), Presence::Present);
    campaign.session.tamper_with_code(|_| {});
    assert_eq!(campaign.recheck(&finding), Presence::Absent);
}

#[test]
fn every_stored_program_must_pass() {
    let mut campaign = Campaign::new();
    let finding = campaign.store(&buried(CRASH));
    for name in ["reduced.kt", "original.kt", "examples/1.kt"] {
        let file = campaign.sandbox.write(&format!("tce-out/findings/{}/{name}", finding.id), "");
        fix(&finding);
        assert_eq!(campaign.recheck(&finding), Presence::Absent);
        std::fs::write(file, format!("{NOISE}{CRASH}")).unwrap();
        assert_eq!(campaign.recheck(&finding), Presence::Present, "{name}");
    }
}

#[test]
fn a_program_that_is_rejected_or_not_run_proves_no_fix() {
    let mut campaign = Campaign::new();
    let finding = campaign.store(&buried(WRONG));
    let not_run = format!("// TCE_COMPILE_ONLY\n{HEALTHY}");
    for (text, name) in [(&*not_run, "unknown"), ("fun box() = missing()", "rejected")] {
        std::fs::write(finding.original_file(), text).unwrap();
        assert_eq!(campaign.recheck(&finding).name(), name);
    }
}

#[test]
fn a_backend_that_was_not_tried_or_an_older_compiler_proves_no_fix() {
    let mut campaign = Campaign::new();
    let mut finding = campaign.store(&buried(CRASH));
    fix(&finding);
    finding.record.backends.push("js".into());
    assert_eq!(campaign.recheck(&finding), Presence::Untried("it has no backend js".into()));
    for (build, is_newer) in [("2.4.20-RC", false), ("2.4.20", false), ("2.5.0-dev-1", true)] {
        finding.record.build = build.into();
        assert_eq!(finding.is_newer_than(&campaign.backends), is_newer, "{build}");
    }
}

#[test]
fn a_fixed_finding_absorbs_no_sighting() {
    let mut campaign = Campaign::new();
    fix(&campaign.store(&buried(CRASH)));
    let triage = campaign.open();
    assert!(matches!(campaign.show(&triage, &buried(CRASH)), Sighting::New { .. }));
    assert_eq!(campaign.show(&campaign.open(), &buried(CRASH)), Sighting::SeenAgain);
    assert_eq!(Vec::from_iter(campaign.findings().iter().map(|it| it.record.hits)), [1, 2]);
}

#[test]
fn only_a_finding_that_is_still_there_damps_its_forms() {
    let mut campaign = Campaign::new();
    campaign.config.trophies = false;
    let finding = campaign.store(&buried(CRASH));
    let path = finding.directory.join("finding.json");
    let mut record: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    (record["hits"], record["causes"]) = (9.into(), serde_json::json!([["cell"]]));
    std::fs::write(path, record.to_string()).unwrap();
    for damped in [1, 0] {
        let triage = campaign.open();
        campaign.show(&triage, &buried(CRASH));
        assert_eq!(triage.summary().exhausted.len(), damped);
        fix(&finding);
    }
}

#[test]
fn a_compiler_that_is_killed_once_is_tried_again() {
    let sandbox = {
        let mut campaign = Campaign::new();
        campaign.store(&buried(CRASH));
        campaign.sandbox
    };
    let mut command = sandbox.command(&["findings", "--recheck", "--json", "--backends", "jvm"]);
    let mut tce = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let compiler = loop {
        assert!(tce.try_wait().unwrap().is_none(), "no compiler was seen at work");
        let threads = std::fs::read_dir(format!("/proc/{}/task", tce.id())).unwrap().flatten();
        let children: String =
            threads.map(|it| read(format!("{}/children", it.path().display()))).collect();
        // Only a compiler that has taken up a program has used a second of CPU time.
        let is_at_work = |pid: &&str| {
            let ticks = read(format!("/proc/{pid}/stat")).split(' ').nth(13).map(str::parse::<u64>);
            matches!(ticks, Some(Ok(100..)))
                && read(format!("/proc/{pid}/cmdline")).contains("host.jar")
        };
        match children.split_whitespace().find(is_at_work) {
            Some(pid) => break Pid::from_raw(pid.parse().unwrap()).unwrap(),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    };
    kill_process(compiler, Signal::KILL).unwrap();
    let ran = crate::common::Ran::from(tce.wait_with_output().unwrap()).exits(1);
    assert_eq!(ran.json_lines()[0]["recheck"], "present");
}

#[test]
fn a_box_that_throws_proves_no_fix_although_its_type_is_inferred() {
    let mut campaign = Campaign::new();
    campaign.backends.enabled.truncate(1);
    let throwing = entry("fun box() = if (\"sound\".last() == 'd') \"OK\" else error(\"no\")");
    let finding = campaign.store(&throwing);
    assert_eq!(campaign.recheck(&finding), Presence::Present);
}
