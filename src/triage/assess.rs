//! Finding out what a bug needs beyond a default compile, and whether a person would write its program.

use super::ask::{alone, as_shown, cheapest, compile_one, judge_one, named, warnings};
use super::grouping::Catalogue;
use super::store::{Need, Record};
use super::symptom::{Failure, describe, signature, stack};
use crate::compiler::{
    ASSERTIONS, Backend, Backends, Compilation, Request, Session, Stage, VERIFICATION,
};
use crate::oracle::Subject;
use crate::skeleton::Entry;
use crate::syntax::{Platform, Program};
use crate::toolchain::{java, output_of};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

/// All that takes at most one run of the frontend. A program that is not reduced has directives
/// that its bug may not need, so those do not count.
pub fn briefly(
    session: &mut Session,
    backends: &Backends,
    record: &mut Record,
    program: &Program,
) -> Result<()> {
    let Some(failing) = cheapest(backends, &record.backends) else { return Ok(()) };
    let drawn = match warnings(session, failing, program)? {
        None => cheapest(backends, &record.witnesses).map(|it| warnings(session, it, program)),
        drawn => Some(Ok(drawn)),
    };
    let drawn = drawn.transpose()?.flatten().unwrap_or_default().into_iter();
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let mut drawn =
        Vec::from_iter(drawn.map(|it| format!("{}: {}", it.name, first_line(&it.message))));
    drawn.sort();
    drawn.dedup();

    let variant =
        is_only_on_variants(backends, record).then(|| Need::Variant(failing.name.clone()));
    let directives = if record.reduced { asked_by(program, failing) } else { vec![] };
    let assessment = &mut record.assessment;
    assessment.needs.retain(Need::is_a_check);
    assessment.needs.extend(variant.into_iter().chain(directives));
    assessment.warnings = drawn;
    let runtimes = java().ok().into_iter().map(|java| ("", java));
    let runtimes = runtimes.chain(failing.node().map(|node| ("Node.js ", node.clone())));
    assessment.runtimes =
        runtimes.filter_map(|(name, tool)| Some(format!("{name}{}", version_of(&tool)?))).collect();
    Ok(())
}

/// Also tries a crash without the harness's checks. Gives the backends without those that the bug
/// does not need.
pub fn fully(
    session: &mut Session,
    backends: &Backends,
    record: &mut Record,
    program: &Program,
) -> Result<Backends> {
    briefly(session, backends, record, program)?;
    let Some(failing) = cheapest(backends, &record.backends) else { return Ok(backends.clone()) };
    if !std::mem::replace(&mut record.assessment.is_tried_plain, true) {
        let program = &as_shown(session, program, record.traced)?;
        let checks = needed_checks(session, failing, record, program)?;
        record.assessment.needs.splice(..0, checks.unwrap_or_default());
    }
    let assessment = &record.assessment;
    let is_needed = |flag: &str| match flag {
        // The script must show the symptom that the report describes.
        _ if assessment.by_default.is_some() => true,
        ASSERTIONS => is_assertion(record),
        flag => assessment.needs.contains(&Need::Verification(flag.into())),
    };
    let all = VERIFICATION.into_iter().chain([ASSERTIONS]);
    let needless = Vec::from_iter(all.filter(|flag| assessment.is_tried_plain && !is_needed(flag)));
    let enabled = backends.enabled.iter().map(|backend| backend.without(&needless)).collect();
    Ok(Backends { enabled, ..backends.clone() })
}

/// `None` if the crash does not repeat, which leaves the record untried.
fn needed_checks(
    session: &mut Session,
    failing: &Backend,
    record: &mut Record,
    program: &Program,
) -> Result<Option<Vec<Need>>> {
    if !record.signature.failure.is_crash() {
        return Ok(Some(vec![]));
    }
    let failures = Vec::from_iter(record.signatures().map(|it| it.failure.clone()));
    let mut crashes_without = |flags: &[&str]| {
        let request = Request { pristine: true, ..Request::to(Stage::Compile) };
        let compiled = compile_one(session, &failing.without(flags), program, request)?.compilation;
        anyhow::Ok(
            matches!(&compiled, Compilation::Crashed(it) if failures.contains(&stack::failure(it))),
        )
    };
    let mut needs = Vec::new();
    if !crashes_without(&VERIFICATION)? {
        for flag in VERIFICATION {
            let others = Vec::from_iter(VERIFICATION.into_iter().filter(|other| *other != flag));
            if needs.is_empty() && crashes_without(&others)? {
                needs.push(Need::Verification(flag.into()));
            }
        }
        if needs.is_empty() {
            record.assessment.is_tried_plain = false;
            return Ok(None);
        }
    }
    // Kotlin/Native's own launcher turns assertions on.
    let may_need = is_assertion(record) && failing.platform != Platform::Native;
    if may_need && !crashes_without(&[ASSERTIONS])? {
        needs.push(Need::Assertions);
    }
    if needs.is_empty() {
        return Ok(Some(needs));
    }
    // What a check notices may well break a default compile later, or the program.
    let lacking = needs.contains(&Need::Assertions).then_some(ASSERTIONS);
    let plain = [failing.without(&Vec::from_iter(VERIFICATION.into_iter().chain(lacking)))];
    let entry = Entry::untyped(program.clone());
    let symptoms = judge_one(session, &Subject::new(&entry), alone(&plain, false))?.symptoms;
    let other = symptoms.iter().find(|it| !failures.contains(&signature(it).failure));
    record.assessment.by_default = other.map(describe::summary);
    Ok(Some(if other.is_some() { vec![] } else { needs }))
}

fn is_assertion(record: &Record) -> bool {
    matches!(&record.signature.failure,
        Failure::Crash { class, .. } | Failure::Validation { class, .. } if class == "AssertionError")
}

/// Takes over what a catalogue knows of the finding's trophy, which spares finding it out again.
pub fn inherit(catalogue: &Catalogue, record: &mut Record) {
    let entry = record.trophy.as_ref().and_then(|name| catalogue.index.findings.get(name));
    let Some(known) = entry.map(|entry| &entry.record) else { return };
    let own = &mut record.assessment;
    if own.releases.is_empty() {
        own.releases = known.assessment.releases.clone();
        own.releases.retain(|release| release.build != record.build);
    }
    let is_same_crash =
        (&known.build, &known.signature.failure) == (&record.build, &record.signature.failure);
    if !own.is_tried_plain && known.assessment.is_tried_plain && is_same_crash {
        own.needs.splice(..0, known.assessment.needs.iter().filter(|it| it.is_a_check()).cloned());
        (own.is_tried_plain, own.by_default) = (true, known.assessment.by_default.clone());
    }
}

pub fn is_only_on_variants(backends: &Backends, record: &Record) -> bool {
    let is_default = |name: &String| Platform::ALL.iter().any(|it| it.name() == name);
    !record.backends.iter().any(is_default)
        && named(backends, &record.backends).iter().all(|backend| backend.is_variant)
}

/// What the program's directives turn on.
fn asked_by(program: &Program, backend: &Backend) -> Vec<Need> {
    let flags = program.flags();
    let changed =
        flags.features.iter().filter(|(name, is_on)| backend.has_feature(name) != **is_on);
    let mut needs = Vec::from_iter(changed.map(|(name, is_on)| match is_on {
        true => Need::Feature(name.clone()),
        false => Need::Setting(format!("-XXLanguage:-{name}")),
    }));
    needs.extend(flags.opt_ins.iter().cloned().map(Need::Feature));
    let versions =
        [("-language-version", &flags.language_version), ("-api-version", &flags.api_version)];
    let versions =
        versions.into_iter().filter_map(|(flag, it)| Some(format!("{flag} {}", it.as_ref()?)));
    let modes = flags.modes.iter().map(|(mode, value)| format!("{mode}: {value}"));
    needs.extend(versions.chain(modes).chain(flags.set_up()).map(Need::Setting));
    needs
}

/// The first line of `--version`, asked once.
fn version_of(tool: &Path) -> Option<String> {
    static KNOWN: Mutex<BTreeMap<PathBuf, Option<String>>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let output = output_of(Command::new(tool).arg("--version").env_remove("JAVA_TOOL_OPTIONS"));
        output.ok()?.lines().next().map(String::from)
    };
    KNOWN
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(tool.into())
        .or_insert_with(ask)
        .clone()
}
