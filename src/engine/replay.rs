//! `tce fuzz --replay`: the corpus and the seeds meet every oracle, and nothing is mutated.

use super::seeds::{self, InputFile};
use super::stages::assess::Assessor;
use super::tuning::TRIAGE_SLICE;
use super::workers::{self, lock};
use crate::compiler::typing::read_entry;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::{Subject, Tracing};
use crate::triage::{Summary, Triage};
use anyhow::{Result, ensure};
use std::fs::File;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FILES_AT_ONCE: usize = 80;

struct Replay<'a> {
    backends: &'a Backends,
    triage: Triage,
    deadline: Option<Instant>,
    waiting: Mutex<std::slice::Chunks<'a, InputFile>>,
    total: usize,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    taken: usize,
    /// By some backend.
    accepted: usize,
    /// A file that holds no program can show no bug, but one that cannot be opened might, and so
    /// might one on which a compiler was killed.
    unjudged: usize,
}

/// Stores what it finds as a campaign would. Gives the number of files that were not judged.
pub fn replay(config: &Config, backends: &Backends, time: Option<Duration>) -> Result<usize> {
    let out = config.out();
    let _only_campaign = workers::claim_directory(&out)?;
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
    let pools = Session::new(config)?;
    std::thread::scope(|scope| {
        let start = |_| {
            let (replay, mut session) = (&replay, pools.share());
            let work = move || workers::panic_as_error(|| replay.work(&mut session));
            workers::thread().spawn_scoped(scope, work)
        };
        let threads = (0..workers::count(config)).map(start).collect::<Result<Vec<_>, _>>()?;
        threads.into_iter().flat_map(|thread| thread.join()).collect::<Result<()>>()
    })?;
    eprintln!("tce: report: {}", crate::report::write(&out, config)?.display());
    let Counts { taken, accepted, unjudged } = *lock(&replay.counts);
    let late = replay.total - taken;
    if late > 0 {
        eprintln!("tce: time is up; {late} files were not replayed");
    }
    ensure!(
        accepted > 0 || late > 0,
        "the compiler accepts none of the {taken} files; `tce import` says why"
    );
    Ok(late + unjudged)
}

impl Replay<'_> {
    fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn next_files(&self) -> Option<&[InputFile]> {
        lock(&self.waiting).next().filter(|_| self.has_time())
    }

    fn work(&self, session: &mut Session) -> Result<()> {
        let mut assessor = Assessor::new(&self.triage, session);
        while let Some(files) = self.next_files() {
            self.judge(&mut assessor, files)?;
        }
        let has_news = |it: Summary| it.backlog.is_some() && it.new_findings + it.pending > 0;
        while self.has_time() && has_news(self.triage.summary()) {
            assessor.reduce_until(Instant::now() + TRIAGE_SLICE)?;
        }
        Ok(())
    }

    fn judge(&self, assessor: &mut Assessor, files: &[InputFile]) -> Result<()> {
        let mut entries = Vec::new();
        for InputFile { path, name } in files {
            match read_entry(path).and_then(|entry| Ok(assessor.session.equip(entry)?)) {
                Ok(mut entry) => {
                    entry.lineage.seed.get_or_insert_with(|| name.clone());
                    entries.push(entry);
                }
                Err(why) => eprintln!("tce: skipping {}: {why}", path.display()),
            }
        }
        let subjects: Vec<Subject> = entries.iter().map(Subject::new).collect();
        let assessments = assessor.assess(&subjects, &self.backends.enabled, Tracing::Both)?;
        let mut counts = lock(&self.counts);
        counts.taken += files.len();
        counts.accepted += assessments.iter().filter(|it| !it.is_rejected).count();
        counts.unjudged += assessments.iter().filter(|it| it.is_incomplete).count();
        counts.unjudged += files.iter().filter(|it| File::open(&it.path).is_err()).count();
        eprintln!("tce: replayed {} of {}", counts.taken, self.total);
        Ok(())
    }
}
