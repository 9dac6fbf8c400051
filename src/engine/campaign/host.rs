//! A campaign's threads, from their start to their end.

use super::corpus::{Corpus, Delivery};
use super::dispatcher::Dispatcher;
use super::progress::{FILE_INTERVAL, NoMutant, Progress, Snapshot};
use super::supply::Supply;
use crate::compiler::{Backend, Backends, Session};
use crate::config::Config;
use crate::engine::coverage::{Profiler, Regions};
use crate::engine::resources::load_resources;
use crate::engine::schedule::scheduler::{Account, Scheduler, is_closing};
use crate::engine::schedule::{checks::Checks, parents::Parents, role::Role};
use crate::engine::stages::{self, Helpers, Tools};
use crate::engine::tuning::QUICK_JIT_TIME;
use crate::engine::workers::{self, lock};
use crate::files::ensure_room;
use crate::interrupt::{self, Interrupted};
use crate::mutate::Random;
use crate::report::Stats;
use crate::syntax::Platforms;
use crate::triage::{Summary, Triage};
use anyhow::Result;
use rand::SeedableRng;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(100);

pub struct Campaign {
    pub config: Config,
    pub tools: Tools,
    pub probe_count: usize,
    pub started: Instant,
    pub deadline: OnceLock<Instant>,
    /// Where libFuzzer writes new entries. Under cargo-fuzz it may be on another disk than the rest.
    corpus_directory: PathBuf,
    dispatcher: Mutex<Dispatcher>,
    changed: Condvar,
    progress: Mutex<Progress>,
    triage_at_start: Summary,
    failure: Mutex<Option<anyhow::Error>>,
    threads: Mutex<Option<Vec<JoinHandle<()>>>>,
    _only_campaign: File,
}

pub struct Ended {
    pub stats: Stats,
    /// Unless a mutant was judged, why not.
    pub no_mutant: Option<NoMutant>,
}

impl Campaign {
    pub fn start(
        mut config: Config,
        backends: Backends,
        corpus_directory: PathBuf,
    ) -> Result<Arc<Self>> {
        let (started, out, jobs) = (Instant::now(), config.out(), workers::count(&config));
        let only_campaign = workers::claim_directory(&out)?;
        let instrumented = backends.toolchain.instrumented()?;
        let classes = instrumented.classes()?;
        let regions = Regions::new(&classes, &config.focus)?;
        config.coverage.extend(regions.platforms.into_iter().flat_map(Platforms::iter));
        let focused = regions.platforms.unwrap_or(Platforms::ALL);
        let progress = Progress::new(&config, classes, instrumented.clone(), regions.focus.clone());
        let parents = Parents::new(regions, config.feedback);
        let mut session = Session::for_campaign(&config)?;
        let profiler = Profiler::new(&config, &backends)?;
        let resources = load_resources(&mut session, &backends, &config)?;
        let primary = profiler.primary(&backends.enabled);
        let role = |backend: &Backend| {
            let is_primary = primary.iter().any(|it| it.name == backend.name);
            Role::of(backend, is_primary, &backends.toolchain.fingerprint)
        };
        let tools = Tools {
            roles: backends.enabled.iter().map(role).collect(),
            primary,
            triage: Triage::open(&out, &config, &backends)?,
            helpers: Helpers::of(&resources),
            resources,
            repeats: Default::default(),
            profiler,
            backends,
        };
        let Backends { enabled, toolchain, notices, .. } = &tools.backends;
        let roles = tools.roles.clone();
        let accounts =
            enabled.iter().zip(&roles).map(|(backend, &role)| Account::of(backend, role, focused));
        let stats = Stats {
            kotlin: toolchain.build.clone(),
            backends: enabled.iter().map(|backend| backend.name.clone()).collect(),
            probes: instrumented.probes,
            ..Stats::default()
        };
        let (names, plural) = (stats.backends.join(", "), if jobs == 1 { "" } else { "s" });
        let (kotlin, shown) = (&stats.kotlin, out.display());
        eprintln!("tce: fuzzing Kotlin {kotlin} ({names}) with {jobs} job{plural}, into {shown}");
        notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
        let dispatcher = Dispatcher {
            scheduler: Scheduler::new(accounts.collect()),
            corpus: Corpus::new(parents, Checks::open(&out, enabled, &roles), config.feedback),
            roles,
            credit: Default::default(),
            stream: Default::default(),
            has_offers: false,
            supply: Supply::new(),
            sources: config.strategy.sources(),
            jobs,
            checks_inputs: !config.seeds_are_checked,
            unloaded: Vec::new(),
            loading: Default::default(),
            random: None,
            stats,
        };
        let campaign = Arc::new(Self {
            config,
            triage_at_start: tools.triage.summary(),
            tools,
            probe_count: instrumented.probes,
            started,
            deadline: OnceLock::new(),
            corpus_directory,
            dispatcher: Mutex::new(dispatcher),
            changed: Condvar::new(),
            progress: Mutex::new(progress),
            failure: Mutex::default(),
            threads: Mutex::default(),
            _only_campaign: only_campaign,
        });
        let jit = session.share();
        let sessions = (0..jobs).map(|_| session.share());
        let workers = sessions.map(|session| campaign.spawn(|it| it.work(session)));
        let threads =
            workers.chain([campaign.spawn(move |it| it.follow(&jit))]).collect::<Result<_>>()?;
        *lock(&campaign.threads) = Some(threads);
        Ok(campaign)
    }

    /// A thread whose failure ends the campaign.
    fn spawn(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let campaign = self.clone();
        let run = move || {
            workers::panic_as_error(|| work(&campaign)).unwrap_or_else(|it| campaign.fail(it))
        };
        Ok(workers::thread().spawn(run)?)
    }

    /// One job.
    fn work(&self, mut session: Session) -> Result<()> {
        loop {
            interrupt::check()?;
            let triage = self.tools.triage.summary();
            let (ticket, task) = self.wait_for(|state| {
                let length = self.deadline.get().map(|&deadline| deadline - self.started);
                state.next_task(
                    &triage,
                    length.is_some_and(|it| is_closing(self.started.elapsed(), it)),
                )
            })?;
            let done = stages::run(task, &self.tools, &mut session)?;
            self.change(|state| state.take_in(ticket, done, &self.tools.profiler))?;
        }
    }

    fn follow(&self, session: &Session) -> Result<()> {
        loop {
            let has_time_left = |end: &Instant| *end > Instant::now() + QUICK_JIT_TIME;
            if self.started.elapsed() > QUICK_JIT_TIME
                && self.deadline.get().is_none_or(has_time_left)
            {
                session.use_optimising_jit();
            }
            let next = Instant::now() + FILE_INTERVAL;
            self.wait_for(|_| (Instant::now() >= next).then_some(()))?;
            self.update_progress()?;
        }
    }

    pub fn update_progress(&self) -> Result<()> {
        lock(&self.progress).update(&mut self.snapshot())
    }

    fn snapshot(&self) -> Snapshot {
        let triage = self.tools.triage.summary();
        Snapshot::of(&self.state(), &triage, &self.triage_at_start, self.started.elapsed())
    }

    /// Stops the campaign. What fails after a request to stop is only the stopping.
    pub fn fail(&self, error: anyhow::Error) {
        if interrupt::check().is_ok() {
            lock(&self.failure).get_or_insert(error);
        }
        interrupt::request();
    }

    pub(super) fn state(&self) -> MutexGuard<'_, Dispatcher> {
        lock(&self.dispatcher)
    }

    /// Changes the state, and wakes those who wait for that.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Dispatcher) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_all();
        result
    }

    /// Waits until `look` finds something.
    pub(super) fn wait_for<T>(
        &self,
        mut look: impl FnMut(&mut Dispatcher) -> Option<T>,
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

    pub fn wait_for_stop(&self) {
        let _ = self.wait_for(|_| None::<()>);
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
    }

    /// Lets the workers make mutants while the inputs load, before libFuzzer asks for any. With a
    /// focus they wait, to start from the seeds that reach it.
    pub fn begin_early(&self) {
        self.state().random = self.config.focus.is_empty().then(Random::from_os_rng);
    }

    /// Takes libFuzzer's offer, and waits for any mutant to be ready. `None` once time is up.
    pub fn next_mutant(
        &self,
        parent: &[u8],
        partner: Option<&[u8]>,
        seed: u64,
    ) -> Result<Option<Delivery>, Interrupted> {
        let mut state = self.state();
        state.random.get_or_insert_with(|| Random::seed_from_u64(seed));
        state.has_offers = true;
        state.corpus.parents.offer(parent, partner, seed);
        drop(state);
        let delivery = self.wait_for(|state| {
            state.corpus.ready.pop_front().map(Some).or(self.is_out_of_time().then_some(None))
        })?;
        match &delivery {
            // libFuzzer writes a new entry in place, and does not notice if only a part fits.
            Some(Delivery { probes: Some(own), .. }) if !own.is_empty() => {
                if let Err(error) = ensure_room(&self.corpus_directory) {
                    self.fail(error);
                    return Err(Interrupted);
                }
            }
            Some(_) => {}
            // libFuzzer looks at its clock between runs, in whole seconds.
            None => std::thread::sleep(3 * POLL),
        }
        Ok(delivery)
    }

    /// Stops the workers and writes the summary. `None` if that has been done already.
    pub fn finish(&self) -> Option<Result<Ended>> {
        let mut threads = lock(&self.threads);
        interrupt::request();
        threads.take()?.into_iter().for_each(|thread| drop(thread.join()));
        let mut end = self.snapshot();
        let written = lock(&self.progress).conclude(&mut end);
        let result = lock(&self.failure).take().map_or(written, Err);
        Some(result.map(|()| Ended { stats: end.stats, no_mutant: end.no_mutant }))
    }
}
