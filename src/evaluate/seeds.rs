//! Sifting the seeds: those that every backend gets right are what the trials start from, and the
//! bugs that the others show are nobody's finding.

use super::experiment::{Experiment, FAILING_SEEDS, USABLE_SEEDS};
use super::{bugs, stored};
use crate::compiler::typing::{self, Cause};
use crate::compiler::{Backends, Session};
use crate::engine::seeds::directories as seed_directories;
use crate::files::{program_files, write_atomically};
use crate::oracle::{Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use crate::triage::{Store, Triage};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

const FILE: &str = "seeds.json";
/// So many seeds are sifted between two notes of progress.
const CHUNK: usize = 120;
const GROUPING_TIME_A_SEED: Duration = Duration::from_secs(15);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sifted {
    pub given: usize,
    pub usable: usize,
    /// The seeds that show a bug. The rest are not accepted, or cannot be typed.
    pub failing: usize,
    /// The distinct bugs that they show.
    pub findings: usize,
}

/// A sample is spread evenly over the seeds in the order of their paths.
pub fn chosen(experiment: &Experiment, backends: &Backends) -> Result<Vec<PathBuf>> {
    let directories = seed_directories(&experiment.config, &backends.toolchain)?;
    let all = program_files(&directories)?;
    ensure!(!all.is_empty(), "there are no Kotlin files in {}", directories[0].display());
    let count = experiment.sample.unwrap_or(all.len()).min(all.len());
    Ok((0..count).map(|index| all[index * all.len() / count].clone()).collect())
}

pub fn sift(experiment: &Experiment, backends: &Backends, files: &[PathBuf]) -> Result<Sifted> {
    let Experiment { out, config, .. } = experiment;
    let (note, failing) = (out.join(FILE), out.join(FAILING_SEEDS));
    let mut sifted: Sifted = stored::read(&note)?.unwrap_or_default();
    let mut session = Session::new(config)?;
    let triage = Triage::open(&failing, config, backends)?;
    for chunk in files.get(sifted.given..).unwrap_or_default().chunks(CHUNK) {
        eprintln!("tce: checking the seeds: {} of {} done", sifted.given, files.len());
        let (names, entries): (Vec<_>, Vec<_>) =
            load(&mut session, backends, chunk)?.into_iter().unzip();
        let subjects: Vec<Subject> = entries.iter().map(Subject::new).collect();
        let plan = Plan { backends: &backends.enabled, tracing: Tracing::Both, pristine: false };
        let judgements = judge(&mut session, &subjects, plan)?;
        for ((name, subject), judgement) in names.iter().zip(&subjects).zip(judgements) {
            triage.submit_judgement(&mut session, subject, &judgement)?;
            sifted.failing += usize::from(!judgement.symptoms.is_empty());
            // An oracle's bug does not show on the other backends, so the seed stays usable.
            let is_oracle = |name: &String| {
                backends.enabled.iter().any(|it| it.name == *name && it.is_oracle())
            };
            let is_sound = judgement.symptoms.iter().all(|it| it.backends.iter().all(is_oracle));
            if is_sound && subject.entry.skeleton.is_some() {
                let file = out.join(USABLE_SEEDS).join(format!("{:05}-{name}.kt", sifted.usable));
                write_atomically(&file, subject.entry.to_text())?;
                sifted.usable += 1;
            }
        }
        sifted.given += chunk.len();
        stored::write(&note, &sifted)?;
    }
    ensure!(
        sifted.usable > 0,
        "none of the {} seeds is accepted and free of bugs; `tce check` says why",
        sifted.given
    );
    let allowance = GROUPING_TIME_A_SEED * sifted.failing as u32;
    bugs::group(&mut session, config, backends, &failing, allowance)?;
    Ok(Sifted { findings: Store::of(&failing).findings()?.len(), ..sifted })
}

/// The seeds that the compiler accepts, typed, and those that it fails on, untyped; with names.
fn load(
    session: &mut Session,
    backends: &Backends,
    files: &[PathBuf],
) -> Result<Vec<(String, Entry)>> {
    let mut loaded = Vec::new();
    typing::load_typed(session, backends, files, |path: &Path, typed| {
        let entry = typed.or_else(|skipped| match skipped.cause {
            Cause::CompilerFailed => typing::read_entry(path),
            _ => Err(skipped),
        });
        match entry {
            Ok(mut entry) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                entry.lineage.seed.get_or_insert_with(|| format!("{name}.kt"));
                // An entry of a corpus is a seed here, whatever made it.
                (entry.lineage.generation, entry.lineage.steps) = (0, vec![]);
                loaded.push((name.chars().take(40).collect(), entry));
            }
            Err(why) => eprintln!("tce: skipping {}: {why}", path.display()),
        }
        Ok(())
    })?;
    Ok(loaded)
}
