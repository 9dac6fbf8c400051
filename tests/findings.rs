//! Reading a campaign's directory, which takes no compiler. `fixtures/old-campaign` was written by
//! the last version with format 1; all but three of its corpus entries and packages were cut.

mod common;

use common::{Sandbox, in_repository, sandbox_with_stored_finding};
use tce::internals::files::copy_tree;
use tce::internals::triage::read_entry;

fn old_campaign() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_tree(&in_repository("tests/fixtures/old-campaign"), &sandbox.path("tce-out"), |_| true)
        .unwrap();
    sandbox
}

#[test]
fn an_old_campaigns_findings_are_listed_with_todays_signatures() {
    let ran = old_campaign().tce(&["findings", "--json"]).exits(0);
    assert_eq!(ran.stderr, "");
    let listed = ran.json_lines();
    assert_eq!(
        Vec::from_iter(listed.iter().map(|it| &it["signature"])),
        [
            "unexpected ClassCastException on jvm",
            "crash in codegen: IllegalStateException at ExpressionCodegen.visitCall",
            "crash in validation: IrValidationError (The following element references a type parameter) [anonymous function, accessor]",
        ]
    );
    assert_eq!(Vec::from_iter(listed.iter().map(|it| &it["reduced"])), [false, true, true]);
    assert_eq!(listed[0]["ran"][0], "jvm");
    assert_eq!(
        Vec::from_iter(listed.iter().map(|it| it["trophy"].as_str())),
        [None, None, Some("generic-setter-parameter")]
    );
}

#[test]
fn an_old_campaigns_known_entries_still_match() {
    let sandbox = old_campaign();
    sandbox.write("tce.toml", sandbox.read("tce-out/tce.toml"));
    let listed = sandbox.tce(&["findings", "--json"]).exits(0).json_lines();
    let tickets = Vec::from_iter(listed.iter().map(|it| it["ticket"].as_str()));
    assert_eq!(tickets, [None, Some("KT-2"), Some("KT-1")]);
}

#[test]
fn an_old_campaigns_entries_keep_their_types_and_lineage() {
    let entries = old_campaign();
    let files = entries.list("tce-out/corpus");
    assert_eq!(files.len(), 3);
    for file in files {
        let entry = read_entry(&file).unwrap();
        assert!(entry.skeleton.is_some() && entry.lineage.seed.is_some(), "{}", file.display());
        assert!(!entry.lineage.steps.is_empty(), "{}", file.display());
    }
}

#[test]
fn an_old_campaigns_figures_are_reported() {
    let sandbox = old_campaign();
    assert_eq!(sandbox.tce(&["report"]).exits(0).stderr, "");
    let page = sandbox.read("tce-out/report.html");
    for part in [
        "3 findings in Kotlin 2.4.20",
        "<b>80</b> programs",
        "<polyline",
        "<td>merge-and-fill</td>",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("class=\"problem\""));
}

#[test]
fn stored_findings_are_listed_whatever_lies_beside_them() {
    let sandbox = sandbox_with_stored_finding();
    sandbox.write("tce-out/findings/damaged/finding.json", "{");
    sandbox.write("tce-out/findings/future/finding.json", r#"{"format": 99, "signature": "s"}"#);
    sandbox.write(
        "tce-out/findings/twin/finding.json",
        sandbox.read("tce-out/findings/old/finding.json"),
    );
    let ran = sandbox.tce(&["findings", "--json"]).exits(0);
    let [listed] = &ran.json_lines()[..] else { panic!("{}", ran.stdout) };
    assert_eq!(listed["file"], "tce-out/findings/old/reduced.kt");
    assert_eq!(
        (&listed["verdict"], &listed["backend"], &listed["hits"]),
        (&"miscompilation".into(), &"jvm".into(), &6.into())
    );
    assert!(ran.stderr.contains("damaged") && ran.stderr.contains("a newer tce"), "{}", ran.stderr);

    sandbox.write("tce.toml", "[[known]]\npattern = 'result on jvm.*elvis'\nticket = 'KT-1'");
    assert!(sandbox.tce(&["findings"]).exits(0).stdout.contains("known as KT-1"));
}

#[test]
fn bad_input_is_named() {
    let sandbox = sandbox_with_stored_finding();
    assert!(
        sandbox
            .tce(&["findings", "--out", "nowhere"])
            .exits(2)
            .stderr
            .contains("no campaign in nowhere")
    );
    assert!(
        sandbox
            .tce(&["reduce", "No.kt", "--out", "a.kt"])
            .exits(2)
            .stderr
            .contains("cannot read No.kt")
    );
    for (entry, problem) in [("pattern = '('", "bad pattern"), ("", "needs either")] {
        sandbox.write("tce.toml", format!("[[known]]\nticket = 'KT-2'\n{entry}"));
        let stderr = sandbox.tce(&["findings"]).exits(2).stderr;
        assert!(stderr.contains("KT-2") && stderr.contains(problem), "{stderr}");
    }
}

fn statuses(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let listed = sandbox.tce(&[&["findings", "--json"], arguments].concat()).exits(0).json_lines();
    listed.iter().map(|it| it["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_mark_takes_a_finding_off_the_list_until_it_is_taken_back() {
    let sandbox = old_campaign();
    let marked = sandbox.tce(&["mark", "crash-c15e8c90a3", "filed", "KT-80123"]).exits(0);
    assert_eq!(marked.stdout, "crash-c15e8c90a3 is filed as KT-80123\n");
    sandbox.tce(&["mark", "3811", "duplicate", "c15e", "--out", "tce-out"]).exits(0);
    assert_eq!(statuses(&sandbox, &[]), ["open"]);
    assert_eq!(statuses(&sandbox, &["--all"]), ["open", "filed", "duplicate"]);
    let one = &sandbox.tce(&["findings", "c15e", "--json"]).exits(0).json_lines()[0];
    assert_eq!((&one["ticket"], &one["verdict"]), (&"KT-80123".into(), &"crash".into()));
    sandbox.tce(&["mark", "eb8f", "false"]).exits(0);
    // Nothing is left to recheck, so no compiler is needed.
    assert_eq!(sandbox.tce(&["findings", "--recheck"]).exits(0).stdout, "");
    sandbox.tce(&["mark", "generic-setter-parameter", "open"]).exits(0);
    let text = sandbox.tce(&["findings", "3811"]).exits(0).stdout;
    assert!(
        text.starts_with("[generic-setter-parameter] ") && text.contains("set(value)"),
        "{text}"
    );
}

#[test]
fn marks_merge_when_folders_are_copied_together_and_the_latest_counts() {
    let sandbox = old_campaign();
    let copy = |from, to| copy_tree(&sandbox.path(from), &sandbox.path(to), |_| true).unwrap();
    copy("tce-out", "other");
    sandbox.tce(&["mark", "--out", "other", "c15e", "false"]).exits(0);
    sandbox.tce(&["mark", "--out", "other", "3811", "filed", "KT-1"]).exits(0);
    sandbox.tce(&["mark", "c15e", "filed", "KT-2"]).exits(0);
    copy("other/findings", "tce-out/findings");
    assert_eq!(statuses(&sandbox, &["--all"]), ["open", "filed", "filed"]);
}

#[test]
fn a_mark_that_says_nothing_is_refused() {
    let sandbox = old_campaign();
    sandbox.tce(&["mark", "3811", "duplicate", "c15e"]).exits(0);
    for (arguments, problem) in [
        (&["c15e", "filed", "KT-"][..], "placeholder"),
        (&["c15e", "filed"], "TICKET"),
        (&["c15e", "duplicate", "c15e"], "duplicate of itself"),
        (&["c15e", "duplicate", "3811"], "duplicate of itself"),
        (&["crash", "false"], "could be any of"),
        (&["../x", "false"], "there is no finding"),
    ] {
        let stderr = sandbox.tce(&[&["mark"], arguments].concat()).exits(2).stderr;
        assert!(stderr.contains(problem), "{stderr}");
    }
    assert_eq!(statuses(&sandbox, &[]).len(), 2);
}

#[test]
fn a_known_entry_needs_a_real_ticket_and_is_named_if_it_matches_nothing() {
    let sandbox = old_campaign();
    let entry =
        |pattern, ticket| format!("[[known]]\npattern = '{pattern}'\nticket = '{ticket}'\n");
    sandbox.write("tce.toml", entry("visitCall", "KT-1") + &entry("vistCall", "KT-2"));
    let stderr = sandbox.tce(&["findings"]).exits(0).stderr;
    assert!(stderr.contains("KT-2 matches nothing") && !stderr.contains("KT-1"), "{stderr}");
    sandbox.write("tce.toml", entry("visitCall", "KT-"));
    assert!(sandbox.tce(&["findings"]).exits(2).stderr.contains("placeholder"));
}
