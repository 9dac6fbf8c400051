//! A set of sightings. Each line of `SET.jsonl` has a record and its smallest program. The same line
//! of `SET.labels` starts with the name of its bug, which is the trophy's if it is one.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use tce::internals::files::write_atomically;
use tce::internals::triage::{Features, Record, Store, read_entry};

/// The label of a sighting that has not been read, or that shows no bug. It is not scored.
const UNLABELLED: &str = "?";
const SHOWN_CHARACTERS: usize = 160;

#[derive(Serialize, Deserialize)]
pub struct Labelled {
    #[serde(skip)]
    pub bug: String,
    pub record: Record,
    pub program: String,
    #[serde(skip)]
    pub features: Features,
}

pub fn all_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let files = std::fs::read_dir(directory)?.map(|file| Ok(file?.path()));
    let mut paths = files.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "jsonl"));
    paths.sort();
    Ok(paths)
}

pub fn read(path: &Path) -> Result<Vec<Labelled>> {
    let text = |path: &Path| {
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let (lines, labels) = (text(path)?, text(&path.with_extension("labels"))?);
    let count = lines.lines().count();
    ensure!(labels.lines().count() == count, "{} needs {count} labels", path.display());
    let mut sightings = Vec::new();
    for (line, label) in lines.lines().zip(labels.lines()) {
        if let Some(bug) = label.split_whitespace().next().filter(|it| *it != UNLABELLED) {
            sightings.push(Labelled { bug: bug.into(), ..serde_json::from_str(line)? });
        }
    }
    println!("{}: {} of {count} sightings are labelled", path.display(), sightings.len());
    Ok(sightings)
}

/// What it prints and the labels' file say nothing of how the campaign grouped the sightings.
pub fn collect(campaigns: &[PathBuf], path: &Path) -> Result<()> {
    let labels_path = path.with_extension("labels");
    ensure!(!labels_path.exists(), "{} exists already", labels_path.display());
    let (mut lines, mut labels) = (String::new(), String::new());
    let sightings = campaigns.iter().map(|it| sightings_of(it)).collect::<Result<Vec<_>>>()?;
    for (number, sighting) in (1..).zip(sightings.iter().flatten()) {
        let Record { signature, backends, summary, reduced, .. } = &sighting.record;
        let summary = first_line(summary);
        let symptom = format!("{} on {}: {summary}", signature.failure, backends.join(", "));
        writeln!(lines, "{}", serde_json::to_string(sighting)?)?;
        writeln!(labels, "{UNLABELLED} # {number}: {symptom}")?;
        println!("== {number}: {symptom}");
        if *reduced || !signature.failure.identifies_a_bug() {
            println!("{}", sighting.program.trim());
        }
    }
    write_atomically(path, &lines)?;
    write_atomically(&labels_path, &labels)?;
    eprintln!("Replace each {UNLABELLED} in {} with a bug's name.", labels_path.display());
    Ok(())
}

/// Leaves out what the campaign concluded from other sightings, and the stacks, which are long.
fn sightings_of(campaign: &Path) -> Result<Vec<Labelled>> {
    let store = Store::of(campaign);
    let mut all = [store.folders()?, store.placed().folders()?].concat();
    ensure!(!all.is_empty(), "{} has no sightings", campaign.display());
    all.retain(|it| it.record.placement.as_ref().is_none_or(|it| it.finding().is_some()));
    all.sort_by_key(|sighting| sighting.record.seen_at);
    let mut sightings = Vec::new();
    for sighting in all {
        let program = read_entry(&sighting.smallest_file())?.program.text().into();
        let own = sighting.record;
        let mut record = Record {
            detail: first_line(&own.detail),
            causes: Default::default(),
            triggers: Default::default(),
            guesses: Default::default(),
            apart_from: Default::default(),
            placement: None,
            ..own.clone()
        };
        record.explain(&own.explanation);
        sightings.push(Labelled { bug: "".into(), record, program, features: Features::default() });
    }
    Ok(sightings)
}

fn first_line(text: &str) -> String {
    text.lines().next().unwrap_or_default().chars().take(SHOWN_CHARACTERS).collect()
}
