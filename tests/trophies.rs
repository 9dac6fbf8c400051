//! `docs/trophies.md` lists what `trophies/` holds, and the programs still show their bugs.

mod common;

use common::{Sandbox, in_repository};
use std::collections::BTreeSet;

#[test]
fn every_trophy_is_listed_and_those_of_the_jvm_are_still_there() {
    let trophies = in_repository("trophies");
    let out = trophies.to_str().unwrap();
    let arguments = ["findings", "--out", out, "--json", "--recheck", "--backends", "jvm"];
    let findings = Sandbox::new().tce(&arguments).exits(1).json_lines();

    let page = std::fs::read_to_string(in_repository("docs/trophies.md")).unwrap();
    let links = page.split("(../trophies/findings/").skip(1);
    let listed: BTreeSet<&str> = links.filter_map(|link| link.split('/').next()).collect();
    let stored: BTreeSet<&str> = findings.iter().map(|it| it["id"].as_str().unwrap()).collect();
    assert_eq!(listed, stored);

    for finding in findings.iter().filter(|finding| finding["backend"] == "jvm") {
        assert_eq!(finding["recheck"], "present", "{finding}");
    }
}
