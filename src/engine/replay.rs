//! `tce fuzz --replay`: the corpus and the seeds meet every oracle, and nothing is mutated.

use super::campaign::{affordable_jobs, claim_directory};
use super::progress::announce;
use super::sightings::submit_symptoms;
use super::{lock, seeds};
use crate::compiler::typing::read_entry;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::{Plan, Subject, Tracing, Verdict, judge};
use crate::triage::Triage;
use anyhow::{Result, anyhow, ensure};
use seeds::InputFile;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FILES_AT_ONCE: usize = 80;
const TRIAGE_SLICE: Duration = Duration::from_secs(10);

struct Replay<'a> {
    backends: &'a Backends,
    triage: Triage,
    deadline: Option<Instant>,
    waiting: Mutex<std::slice::Chunks<'a, InputFile>>,
    total: usize,
    /// The files that have been judged, and how many of them some backend accepted.
    counts: Mutex<(usize, usize)>,
}

/// Stores what it finds as a campaign would.
pub fn replay(config: &Config, backends: &Backends, time: Option<Duration>) -> Result<()> {
    let out = config.out();
    let _only_campaign = claim_directory(&out)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    let mut files = seeds::files_in(&[out.join("corpus")]);
    eprintln!(
        "tce: replaying the seeds and {} entries of {} on Kotlin {}",
        files.len(),
        out.join("corpus").display(),
        backends.toolchain.build
    );
    files.extend(seeds::files_in(&seeds::directories(config, &backends.toolchain)?));
    let replay = Replay {
        backends,
        triage: Triage::open(&out, config, backends)?,
        deadline: time.and_then(|time| Instant::now().checked_add(time)),
        waiting: Mutex::new(files.chunks(FILES_AT_ONCE)),
        total: files.len(),
        counts: Mutex::default(),
    };
    let jobs = config.jobs.unwrap_or_else(affordable_jobs).max(1);
    std::thread::scope(|scope| {
        let start = |_| {
            let thread = std::thread::Builder::new().stack_size(super::STACK_BYTES);
            thread.spawn_scoped(scope, || replay.work(&mut Session::new(config)?))
        };
        let workers = (0..jobs).map(start).collect::<Result<Vec<_>, _>>()?;
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|_| Err(anyhow!("a bug in tce stopped a worker")))
        })
    })?;
    eprintln!("tce: report: {}", crate::report::write(&out)?.display());
    let (judged, accepted) = *lock(&replay.counts);
    if judged < replay.total {
        eprintln!("tce: time is up; {} files were not replayed", replay.total - judged);
    } else {
        ensure!(
            accepted > 0,
            "the compiler accepts none of the {judged} files; `tce import` says why"
        );
    }
    Ok(())
}

impl Replay<'_> {
    fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn next_files(&self) -> Option<&[InputFile]> {
        lock(&self.waiting).next().filter(|_| self.has_time())
    }

    fn work(&self, session: &mut Session) -> Result<()> {
        while let Some(files) = self.next_files() {
            self.judge(session, files)?;
        }
        let triage = &self.triage;
        while self.has_time() && triage.has_work() && triage.new_findings() + triage.pending() > 0 {
            triage.work(session, Instant::now() + TRIAGE_SLICE)?.iter().for_each(announce);
        }
        Ok(())
    }

    fn judge(&self, session: &mut Session, files: &[InputFile]) -> Result<()> {
        let mut entries = Vec::new();
        for InputFile { path, name } in files {
            match read_entry(path) {
                Ok(mut entry) => {
                    entry.lineage.seed.get_or_insert_with(|| name.clone());
                    entries.push(entry);
                }
                Err(why) => eprintln!("tce: skipping {}: {why}", path.display()),
            }
        }
        let subjects: Vec<Subject> = entries.iter().map(Subject::new).collect();
        let plan =
            Plan { backends: &self.backends.enabled, tracing: Tracing::Both, pristine: false };
        let mut accepted = 0;
        for (subject, judgement) in subjects.iter().zip(judge(session, &subjects, plan)?) {
            accepted += usize::from(judgement.verdict != Verdict::Rejected);
            submit_symptoms(&self.triage, session, subject, &judgement)?;
        }
        let mut counts = lock(&self.counts);
        *counts = (counts.0 + files.len(), counts.1 + accepted);
        eprintln!("tce: replayed {} of {}", counts.0, self.total);
        Ok(())
    }
}
