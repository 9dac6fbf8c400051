//! What a campaign's threads share, and its start and end.

use super::link::Delivery;
use super::loading::Unloaded;
use super::measure::{Key, Measurer};
use super::memory::Measurement;
use super::novelty::Novelty;
use super::parents::Parents;
use super::progress::Progress;
use super::regions::Regions;
use super::visits::Visits;
use super::worker::Worker;
use super::{Stats, load_resources, lock};
use crate::compiler::{Backend, Backends, Probes, Session};
use crate::config::Config;
use crate::files::ensure_room;
use crate::interrupt::{self, Interrupted};
use crate::linux;
use crate::mutate::Resources;
use crate::toolchain::Instrumented;
use crate::triage::Triage;
use anyhow::{Context, Result, anyhow, bail};
use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(100);
/// A job's compilers and runners together.
const BYTES_PER_JOB: u64 = 4 << 30;

/// The longest brief campaign. In its first minutes the optimising compiler takes two fifths of a
/// JVM's CPU time, and the code that waits for it runs slowly.
pub const BRIEF: Duration = Duration::from_secs(40 * 60);

pub struct Campaign {
    pub config: Config,
    pub out: PathBuf,
    /// Where libFuzzer writes new entries. Under cargo-fuzz it may be on another disk than `out`.
    corpus: PathBuf,
    pub backends: Backends,
    /// Those of them that every mutant meets.
    pub regulars: Vec<Backend>,
    pub instrumented: Instrumented,
    pub resources: Resources,
    pub measurer: Measurer,
    pub triage: Triage,
    pub jobs: usize,
    pub started: Instant,
    pub deadline: OnceLock<Instant>,
    state: Mutex<State>,
    changed: Condvar,
    threads: Mutex<Option<Vec<JoinHandle<()>>>>,
    _only_campaign: File,
}

pub struct State {
    /// Inputs that wait for their first compile.
    pub unloaded: Vec<Unloaded>,
    /// Those, and the ones being compiled.
    pub loading: HashSet<Key>,
    pub parents: Parents,
    pub novelty: Novelty,
    pub visits: Visits,
    /// Mutants that libFuzzer has yet to see, in the order in which their coverage was counted.
    pub ready: VecDeque<Delivery>,
    /// The first bytes of each mutant's hash.
    pub tried: HashSet<[u8; 8]>,
    /// libFuzzer's first random number. Mutation starts when it comes.
    pub seed: Option<u64>,
    pub stats: Stats,
    failure: Option<anyhow::Error>,
}

impl Campaign {
    /// `is_brief` says that it will end before the JVM's optimising compiler has paid for itself.
    pub fn start(
        config: Config,
        backends: Backends,
        corpus: PathBuf,
        is_brief: bool,
    ) -> Result<Arc<Self>> {
        let started = Instant::now();
        let out = config.out();
        let only_campaign = claim_directory(&out)?;
        let instrumented = backends.toolchain.instrumented()?;
        let jobs = config.jobs.unwrap_or_else(affordable_jobs).max(1);
        let session = if is_brief { Session::new } else { Session::for_campaign };
        let mut sessions = (0..jobs).map(|_| session(&config)).collect::<Result<Vec<_>>>()?;
        let measurer = Measurer::new(&config, &backends)?;
        let regulars = measurer.regulars(&backends.enabled);
        let classes = instrumented.classes()?;
        let regions = Regions::new(&classes, &config.focus)?;
        let state = State {
            unloaded: Vec::new(),
            loading: HashSet::new(),
            parents: Parents::new(regions, config.feedback),
            novelty: Novelty::default(),
            visits: Visits::open(&out, &backends.enabled, &regulars),
            ready: VecDeque::new(),
            tried: HashSet::new(),
            seed: None,
            stats: Stats::default(),
            failure: None,
        };
        let campaign = Arc::new(Self {
            measurer,
            regulars,
            triage: Triage::open(&out, &config, &backends)?,
            resources: load_resources(&mut sessions[0], &backends, &config)?,
            config,
            out,
            corpus,
            backends,
            instrumented,
            jobs,
            started,
            deadline: OnceLock::new(),
            state: Mutex::new(state),
            changed: Condvar::new(),
            threads: Mutex::new(None),
            _only_campaign: only_campaign,
        });
        let mut progress = Progress::begin(&campaign, classes);
        let mut threads = vec![campaign.spawn(move |campaign| progress.follow(campaign))];
        for (number, session) in sessions.into_iter().enumerate() {
            threads
                .push(campaign.spawn(move |campaign| Worker::new(campaign, session, number).run()));
        }
        *lock(&campaign.threads) = Some(threads);
        Ok(campaign)
    }

    /// A thread whose failure ends the campaign.
    fn spawn(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> JoinHandle<()> {
        let campaign = self.clone();
        // Syntax trees are walked by recursion, and frames are large under AddressSanitizer.
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(move || {
            let result = std::panic::catch_unwind(AssertUnwindSafe(|| work(&campaign)));
            if let Err(error) =
                result.unwrap_or_else(|_| Err(anyhow!("a bug in tce stopped a worker")))
            {
                campaign.fail(error);
            }
        });
        thread.expect("the system can start a thread")
    }

    /// Stops the campaign. What fails after a request to stop is only the stopping.
    pub fn fail(&self, error: anyhow::Error) {
        if interrupt::check().is_ok() {
            self.state().failure.get_or_insert(error);
        }
        interrupt::request();
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn announce_change(&self) {
        self.changed.notify_all();
    }

    /// Waits until `look` finds something.
    pub fn wait_for<T>(
        &self,
        mut look: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<T, Interrupted> {
        let mut state = self.state();
        loop {
            if let Some(found) = look(&mut state) {
                return Ok(found);
            }
            interrupt::check()?;
            state =
                self.changed.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
    }

    pub fn probe_count(&self) -> usize {
        self.instrumented.probes
    }

    /// Takes libFuzzer's offer, and waits for any mutant to be ready.
    pub fn next_mutant(
        &self,
        parent: &[u8],
        partner: Option<&[u8]>,
        seed: u64,
    ) -> Result<Option<Delivery>, Interrupted> {
        let mut state = self.state();
        state.seed.get_or_insert(seed);
        state.parents.offer(parent, partner, seed);
        drop(state);
        let delivery = self.wait_for(|state| {
            state.ready.pop_front().map(Some).or(self.is_out_of_time().then_some(None))
        })?;
        // libFuzzer writes a new entry in place, and does not notice if only a part fits.
        let is_kept = |found: &Delivery| found.probes.as_ref().is_some_and(|own| !own.is_empty());
        if delivery.as_ref().is_some_and(is_kept)
            && let Err(error) = ensure_room(&self.corpus)
        {
            self.fail(error);
            return Err(Interrupted);
        }
        if delivery.is_none() {
            // libFuzzer looks at its clock between runs, in whole seconds.
            std::thread::sleep(3 * POLL);
        }
        Ok(delivery)
    }

    /// Stops the workers and writes the summary. `None` if that has been done already.
    pub fn finish(&self) -> Option<Result<Stats>> {
        let mut threads = lock(&self.threads);
        interrupt::request();
        for thread in threads.take()? {
            let _ = thread.join();
        }
        let summary = Progress::conclude(self);
        Some(self.state().failure.take().map_or(summary, Err))
    }
}

impl State {
    /// Adds an entry to the corpus, and gives the probes that it is the first there to hit.
    pub fn add_parent(&mut self, key: Key, measurement: &Measurement) -> Probes {
        let own = self.novelty.add(&measurement.probes);
        self.parents.add(key, measurement, &own);
        own
    }

    pub fn was_tried(&self, key: &Key) -> bool {
        self.tried.contains(&short(key))
    }

    /// Whether this is the first time.
    pub fn mark_tried(&mut self, key: &Key) -> bool {
        self.tried.insert(short(key))
    }
}

fn short(key: &Key) -> [u8; 8] {
    key.as_bytes().first_chunk().copied().unwrap_or_default()
}

/// The lock goes with the process, however that ends.
pub(super) fn claim_directory(out: &Path) -> Result<File> {
    let open = || std::fs::create_dir_all(out).and_then(|()| File::create(out.join(".lock")));
    let file = open().with_context(|| {
        format!("cannot write to {}; choose another with --out or TCE_OUT", out.display())
    })?;
    if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
        bail!(
            "another campaign is using {}; choose another with --out or TCE_OUT, or add jobs to that one",
            out.display()
        );
    }
    Ok(file)
}

/// A job a core, as far as memory allows.
pub(super) fn affordable_jobs() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let memory = linux::memory_bytes().unwrap_or(BYTES_PER_JOB);
    cores.min((memory / BYTES_PER_JOB) as usize).max(1)
}
