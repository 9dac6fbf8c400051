//! Which sightings become findings.

use crate::campaign::Campaign;
use crate::programs::*;
use tce::internals::config::KnownBug;
use tce::internals::oracle::{Excuse, Plan, Subject, Tracing, judge};
use tce::internals::triage::*;

#[test]
fn a_crash_is_stored_once_whatever_its_names() {
    let mut campaign = Campaign::new();
    campaign.store(&buried(CRASH));
    let triage = campaign.open();
    assert_eq!(
        campaign.show(&triage, &buried(&CRASH.replace("scale", "grow"))),
        Sighting::SeenAgain
    );
    let (finding, summary) = (campaign.finding(), triage.summary());
    assert_eq!((finding.record.hits, finding.example_files().len()), (2, 1));
    assert_eq!((summary.findings, summary.new_findings, summary.unconfirmed), (1, 0, 0));
    assert_eq!(Sample::read_all(&campaign.sandbox.path("tce-out")).unwrap(), []);
}

#[test]
fn mutants_with_one_bug_are_grouped_by_their_steps() {
    let mut campaign = Campaign::new();
    campaign.config.trophies = false;
    campaign.store(&buried(WRONG));
    let triage = campaign.open();
    for value in ["5", "6"] {
        assert_eq!(campaign.submit(&triage, &mutant(value), &wrong_result()), Sighting::Queued);
    }
    let triage = campaign.open();
    assert_eq!(triage.summary().pending, 2);
    campaign.finish(&triage);
    let (finding, summary) = (campaign.finding(), triage.summary());
    assert_eq!((summary.pending, summary.exhausted), (0, vec![["saved".to_owned()].into()]));
    assert_eq!(finding.record.signature.to_string(), "wrong result on jvm [plain code]");
    assert_eq!((finding.record.hits, finding.example_files().len()), (3, 2));
    let reduced = read_entry(&finding.smallest_file()).unwrap().program;
    assert!(reduced.text().lines().count() <= 2, "{}", reduced.text());
    // The stock compiler lacks the planted fault.
    assert_eq!(String::from_utf8_lossy(&campaign.reproduce(&finding).stdout), "OK\n");

    assert_eq!(campaign.submit(&triage, &mutant("8"), &wrong_result()), Sighting::SeenAgain);
    assert!(campaign.bases().ends_with(&[Basis::Guess]));
    campaign.finish(&triage);
    assert_eq!(triage.summary().backlog, None);
    // Each sighting is still there, and the guess has given way to evidence.
    assert!(campaign.placed().iter().all(|it| read_entry(&it.original_file()).is_ok()));
    assert!(campaign.bases().len() == 3 && !campaign.bases().contains(&Basis::Guess));
    assert_eq!((campaign.finding().record.hits, campaign.finding().record.guesses.wrong), (4, 0));

    // A sighting that counts for the wrong finding goes back by the evidence stored with it.
    let mut strayed = campaign.placed().pop().unwrap();
    let other = campaign.sandbox.path("tce-out/findings/other");
    let record = Record { hits: 2, ..Record::default() };
    Finding { directory: other, record, ..Finding::default() }.write(&[]).unwrap();
    strayed.record.placement = Some(Placement::new("other", Basis::Likeness));
    strayed.write(&[]).unwrap();
    assert_eq!(campaign.open().regroup(&mut campaign.session).unwrap(), 1);
    assert_eq!(campaign.placed().pop().unwrap().record.placement.unwrap().to, finding.id);
}

#[test]
fn a_wrong_guess_becomes_a_finding_of_its_own() {
    let mut campaign = Campaign::new();
    let triage = campaign.open();
    campaign.submit(&triage, &mutant("5"), &wrong_result());
    campaign.finish(&triage);
    assert_eq!(campaign.submit(&triage, &bystander(), &wrong_result()), Sighting::SeenAgain);
    assert_eq!((campaign.bases(), campaign.finding().record.hits), (vec![Basis::Guess], 2));
    assert!(campaign.finish(&triage).iter().any(|news| matches!(news, News::New { .. })));
    let findings = campaign.findings();
    let counts = findings.iter().map(|it| (it.record.hits, it.example_files().len()));
    assert_eq!(Vec::from_iter(counts), [(1, 0); 2]);
    assert_eq!(findings.iter().map(|it| it.record.guesses.wrong).sum::<u64>(), 1);
}

#[test]
fn two_bugs_with_one_symptom_are_two_findings() {
    let mut campaign = Campaign::new();
    let triage = campaign.open();
    let first = entry("fun box() = if (\"sound\".last() == 'd') \"OK\" else \"not so\"");
    assert_eq!(campaign.symptom(&first), campaign.symptom(&entry(WRONG_ELSEWHERE)));
    assert!(matches!(campaign.show(&triage, &first), Sighting::New { .. }));
    assert_eq!(campaign.show(&triage, &entry(WRONG_ELSEWHERE)), Sighting::Queued);
    campaign.finish(&triage);
    let reduced = |finding: &Finding| std::fs::read_to_string(finding.smallest_file()).unwrap();
    let mut shown = Vec::from_iter(
        campaign
            .findings()
            .iter()
            .map(reduced)
            .map(|text| [text.contains("sound"), text.contains("noise")]),
    );
    shown.sort();
    assert_eq!(shown, [[false, true], [true, false]]);
}

#[test]
fn a_listed_bug_is_not_counted() {
    let mut campaign = Campaign::new();
    let signature = Some(campaign.store(&buried(CRASH)).record.signature.to_string());
    campaign.config.known = vec![KnownBug { signature, pattern: None, ticket: "KT-1".into() }];
    let triage = campaign.open();
    assert_eq!(campaign.show(&triage, &buried(CRASH)), Sighting::Known { ticket: "KT-1".into() });
    assert_eq!((campaign.finish(&triage), triage.summary().findings), (vec![], 0));
    assert_eq!(campaign.bases(), [Basis::Listed]);
}

#[test]
fn a_program_that_reduces_to_a_listed_bug_is_not_counted() {
    let mut campaign = Campaign::new();
    let signature = Some("wrong result on jvm [plain code]".into());
    campaign.config.known = vec![KnownBug { signature, pattern: None, ticket: "KT-1".into() }];
    let triage = campaign.open();
    campaign.submit(&triage, &mutant("7"), &wrong_result());
    campaign.finish(&triage);
    assert_eq!((triage.summary().findings, triage.summary().pending), (0, 0));
}

#[test]
fn what_is_excused_or_does_not_repeat_is_counted_and_listed() {
    let mut campaign = Campaign::new();
    let (triage, healthy) = (campaign.open(), entry(HEALTHY));
    let plan =
        Plan { backends: &campaign.backends.enabled, tracing: Tracing::Off, pristine: false };
    let subject = Subject::new(&healthy);
    let mut judgement =
        judge(&mut campaign.session, std::slice::from_ref(&subject), plan).unwrap().remove(0);
    judgement.symptoms.push(wrong_result());
    judgement.excuses.push(Excuse {
        rule: "regex",
        reason: "engines differ".into(),
        symptom: wrong_result(),
    });
    let sightings = triage.submit_judgement(&mut campaign.session, &subject, &judgement).unwrap();
    assert_eq!((sightings, triage.summary().unconfirmed), (vec![Sighting::Unconfirmed], 1));

    let sandbox = &campaign.sandbox;
    assert_eq!(sandbox.tce(&["findings", "--json"]).exits(0).stdout, "");
    let listed = sandbox.tce(&["findings", "--all", "--json"]).exits(0).json_lines();
    let [excused, unconfirmed] = &listed[..] else { panic!("{listed:?}") };
    assert_eq!(
        [&excused["status"], &excused["excused"][0], &excused["reason"]],
        ["excused", "regex", "engines differ"]
    );
    assert_eq!(
        [&unconfirmed["status"], &unconfirmed["signature"]],
        ["unconfirmed", "wrong result on jvm"]
    );
    assert_eq!(sandbox.read(unconfirmed["file"].as_str().unwrap()), healthy.program.text());
    assert!(sandbox.tce(&["findings", "--all"]).stdout.starts_with("Excused by regex: "));
}

#[test]
fn a_queued_program_that_does_not_repeat_is_counted() {
    let mut campaign = Campaign::new();
    let signature = Some("wrong result on jvm [tailrec]".into());
    campaign.config.known = vec![KnownBug { signature, pattern: None, ticket: "KT-1".into() }];
    let healthy = entry("tailrec fun f(vararg x: Int) {}\nfun box() = \"OK\"");
    assert_eq!(campaign.submit(&campaign.open(), &healthy, &wrong_result()), Sighting::Queued);
    let triage = campaign.open();
    campaign.finish(&triage);
    assert_eq!((triage.summary().pending, triage.summary().unconfirmed), (0, 1));
    assert_eq!(Sample::read_all(&campaign.sandbox.path("tce-out")).unwrap().len(), 1);
}

#[test]
fn an_entry_with_the_validators_boilerplate_matches_a_new_sighting() {
    let mut campaign = Campaign::new();
    let signature = "crash in validation: IrValidationError (The frontend generated invalid) [anonymous function, accessor]";
    campaign.config.known =
        vec![KnownBug { signature: Some(signature.into()), pattern: None, ticket: "KT-1".into() }];
    let file = crate::common::in_repository(
        "tests/fixtures/old-campaign/findings/crash-3811582925/reduced.kt",
    );
    let sighting = campaign.show(&campaign.open(), &read_entry(&file).unwrap());
    assert_eq!(sighting, Sighting::Known { ticket: "KT-1".into() });
}
