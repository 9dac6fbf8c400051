//! Naming what has been found before, and saying how much a finding matters.

use crate::campaign::Campaign;
use crate::programs::*;
use tce::internals::triage::*;

const SETTER: &str = "class Cell<T>(var held: T)
var <T> Cell<T>.content
    get() = held
    set(value) { fun() = value }
";

const JUMP: &str = "fun first() = second()
inline fun second(): String { Pair(return \"\")::left }
class Pair(x: Any) { fun left() = 0 }
";

#[test]
fn a_trophy_is_reported_under_its_name_and_waits_for_what_is_new() {
    let mut campaign = Campaign::new();
    let triage = campaign.open();
    let is_avoided = |words: &[&str]| {
        triage.summary().exhausted.contains(&words.iter().map(|&word| word.into()).collect())
    };
    assert!(is_avoided(&["primitive-bound"]));
    assert!(!is_avoided(&["hierarchy", "suspend"]), "only js-export has that bug");
    let Sighting::New { title, .. } = campaign.show(&triage, &entry(JUMP)) else { panic!() };
    assert!(title.starts_with("[jump-in-bound-receiver] JVM: "), "{title}");
    let summary = triage.summary();
    assert_eq!((summary.new_findings, summary.backlog), (1, Some(Backlog::Routine)));
    let warnings = campaign.finding().record.assessment.warnings;
    assert!(warnings.iter().any(|it| it.starts_with("UNREACHABLE_CODE: ")), "{warnings:?}");
}

#[test]
fn a_bug_that_only_the_validator_sees_says_so() {
    let mut campaign = Campaign::new();
    campaign.config.trophies = false;
    campaign.store(&entry(SETTER));
    campaign.finish(&campaign.open());
    let listed = campaign.sandbox.tce(&["findings", "--json"]).exits(0).json_lines();
    assert_eq!(listed[0]["needs"], serde_json::json!(["-Xverify-ir=error"]));
    assert!(listed[0]["trophy"].is_null() && listed[0]["last_good"].is_null(), "{listed:?}");
    let script =
        std::fs::read_to_string(campaign.finding().directory.join("reproduce.sh")).unwrap();
    assert!(script.contains("-Xverify-ir") && !script.contains("-Xvalidate-bytecode"), "{script}");
}

#[test]
fn a_teams_finding_names_a_sighting_with_its_ticket_until_it_is_fixed() {
    let mut campaign = Campaign::new();
    campaign.store(&entry(CRASH_ALONE));
    campaign.finish(&campaign.open());
    let earlier = campaign.finding();
    campaign.sandbox.tce(&["mark", &earlier.id, "filed", "KT-7"]).exits(0);
    let (out, team) = (campaign.sandbox.path("tce-out"), campaign.sandbox.path("team"));
    std::fs::rename(out.join("findings"), &team).unwrap();
    campaign.config.catalogues = vec![team.clone()];
    let mut names = Vec::new();
    for is_fixed in [false, true] {
        let mut stored = Store::at(&team).findings().unwrap().remove(0);
        stored.record.build = "2.0.0".into();
        let program = is_fixed.then(|| ("reduced.kt", HEALTHY.to_owned()));
        stored.write(program.as_slice()).unwrap();
        campaign.store(&entry(CRASH_ALONE));
        campaign.finish(&campaign.open());
        let Record { trophy, ticket, .. } = campaign.finding().record;
        names.push(trophy.zip(ticket));
        std::fs::remove_dir_all(&out).unwrap();
    }
    assert_eq!(names, [Some((earlier.id, "KT-7".into())), None]);
}

#[test]
fn each_trophy_is_named_as_itself_and_as_nothing_without_its_essence() {
    let mut campaign = Campaign::new();
    let mut catalogue = Catalogue::load(&campaign.config).unwrap();
    for (name, entry) in &catalogue.programs {
        let features = Features::of(&mut campaign.session, &entry.program).unwrap();
        catalogue.index.features.insert(name.clone(), features);
    }
    let plain = Features::of(&mut campaign.session, &entry(HEALTHY).program).unwrap();
    for (name, Finding { record, .. }) in &catalogue.index.findings {
        let named = |features| catalogue.identify(record, features).map(|it| &it.id);
        assert_eq!(named(&catalogue.index.features[name]), Some(name));
        let is_there = |word: &String| catalogue.index.features[name].has(word);
        assert!(record.essence.iter().all(is_there), "{name} lacks its own essence");
        assert!(record.essence.is_empty() || named(&plain).is_none(), "{name}");
        if let Some(shape) = record.shape() {
            let as_a_seed = Record { explanation: Default::default(), ..record.clone() };
            let named = catalogue.identify(&as_a_seed, &catalogue.index.features[name]);
            assert_eq!(named.map(|it| &it.id), Some(name));
            let words = record.causes.iter().map(|it| {
                it.iter().filter(|word| !["hierarchy", "routine", "call"].contains(&word.as_str()))
            });
            assert!(words.into_iter().any(|mut it| it.all(|word| shape.contains(word))), "{name}");
        }
    }
}
