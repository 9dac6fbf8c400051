//! The target during a campaign, which the top process hosts.

use super::arguments::{Arguments, MAX_LENGTH};
use super::role::{Role, exit_with, fail};
use super::unattended::Watch;
use crate::bundle::Bundle;
use crate::compiler::{Backends, Probes};
use crate::config::Config;
use crate::engine::campaign::host::{Campaign, Ended};
use crate::engine::campaign::socket::{self, Connection, Failure, Question};
use crate::engine::campaign::{Delivery, NoMutant, loading};
use crate::engine::seeds::InputFile;
use crate::engine::{seeds, workers::lock};
use crate::files::write_atomically;
use crate::interrupt;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;
use tempfile::TempDir;

/// With no corpus and so few runs, OSS-Fuzz is checking the build, which a finding must not fail.
const BUILD_CHECK_RUNS: u32 = 4;

/// libFuzzer ends by calling `exit`, and an exit handler takes no argument.
static HOSTED: OnceLock<Hosted> = OnceLock::new();

struct Hosted {
    campaign: Arc<Campaign>,
    watch: Mutex<Option<Watch>>,
    /// With `-runs`, libFuzzer may rightly spend every run on the corpus.
    has_counted_runs: bool,
}

impl Hosted {
    /// `None` if it has ended already.
    fn finish(&self) -> Option<Result<Ended>> {
        let ended = self.campaign.finish();
        // Whoever comes second must wait for this, since it is about to end the process.
        let mut watch = lock(&self.watch);
        let saved = watch.take().map_or(Ok(()), |watch| watch.end());
        Some(saved.and(ended?))
    }
}

/// Starts the campaign, loads its corpus, and adds the seeds and the socket to `arguments`.
pub fn host(mut config: Config, arguments: &mut Arguments) -> Result<Client> {
    let started = Instant::now();
    interrupt::catch_signals()?;
    for input in arguments.inputs() {
        ensure!(input.exists(), "there is no file or directory {}", input.display());
    }
    if let Some(length) =
        arguments.number("max_len").filter(|&it| Some(it) < MAX_LENGTH.parse().ok())
    {
        eprintln!(
            "tce: -max_len drops the mutants, and cuts the entries, of over {length} bytes; leave it out"
        );
    }
    let is_unattended = Bundle::own().is_some();
    if is_unattended && config.out.is_none() {
        let directory = TempDir::with_prefix_in("campaign-", Bundle::writable_directory()?);
        config.out = Some(directory?.keep());
    }
    let processes = arguments.number("fork").or(arguments.number("workers"));
    config.jobs = processes.map(|count| count as usize).or(config.jobs);
    let backends = Backends::resolve(&config)?;
    let inputs = Inputs::choose(&config, &backends, arguments, is_unattended)?;
    let watch = (is_unattended && !inputs.is_build_check)
        .then(|| Watch::begin(&config, &backends, &arguments.inputs()))
        .transpose()?;
    let corpus = arguments.inputs().remove(0);
    let campaign = Campaign::start(config, backends, corpus)?;
    if arguments.runs().is_none() {
        campaign.begin_early();
    }
    HOSTED.get_or_init(|| Hosted {
        campaign: campaign.clone(),
        watch: Mutex::new(watch),
        has_counted_runs: arguments.runs().is_some(),
    });
    std::thread::spawn(|| {
        HOSTED.wait().campaign.wait_for_stop();
        if finish_campaign() {
            signal_hook::low_level::exit(0);
        }
    });
    // libFuzzer starts its clock after the loading, but ClusterFuzz kills by its own.
    let time = arguments.time_limit();
    let deadline = time.filter(|_| is_unattended).map(|time| started + time);
    if let Some(deadline) = deadline {
        campaign.deadline.get_or_init(|| deadline);
    }
    if let Err(error) = loading::load(&campaign, &inputs.to_load) {
        campaign.fail(error);
        wait_for_exit();
    }
    match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs()) {
        Some(0) => {
            interrupt::request();
            wait_for_exit()
        }
        Some(seconds) => arguments.push(format!("-max_total_time={seconds}")),
        None => {}
    }
    if let Some(time) = time {
        campaign.deadline.get_or_init(|| Instant::now() + time);
    }
    let socket = socket::serve(campaign, |campaign| {
        lock(&HOSTED.wait().watch).as_mut().map_or(Ok(None), |watch| watch.next_failure(campaign))
    })?;
    arguments.push(format!("{}{socket}", socket::FLAG));
    Client::connect(&socket)
}

struct Inputs {
    /// Directories or files.
    to_load: Vec<PathBuf>,
    is_build_check: bool,
}

impl Inputs {
    /// Makes sure that libFuzzer has a directory to write to, and gives it the seeds.
    fn choose(
        config: &Config,
        backends: &Backends,
        arguments: &mut Arguments,
        is_unattended: bool,
    ) -> Result<Self> {
        let is_writable = |path: &PathBuf| {
            path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly())
        };
        if !arguments.inputs().first().is_some_and(is_writable) {
            let corpus = std::path::absolute(config.out().join("corpus"))?;
            std::fs::create_dir_all(&corpus)
                .with_context(|| format!("cannot make {}", corpus.display()))?;
            arguments.prepend_input(&corpus);
        }
        let seeds = seeds::for_campaign(config, &backends.toolchain)?;
        if is_unattended && !seeds::files_in(&arguments.inputs()).is_empty() {
            arguments.push(seeds_missing_from(&arguments.inputs(), &seeds)?);
            return Ok(Self { to_load: arguments.inputs(), is_build_check: false });
        }
        // The build check counts libFuzzer's runs, so its few seeds are only the workers' parents.
        if let Some(runs) =
            arguments.runs().filter(|&runs| is_unattended && runs <= BUILD_CHECK_RUNS)
        {
            let few = seeds::files_in(&seeds).into_iter().take(runs.max(1) as usize);
            return Ok(Self { to_load: few.map(|seed| seed.path).collect(), is_build_check: true });
        }
        for directory in seeds {
            arguments.push(std::path::absolute(directory)?);
        }
        Ok(Self { to_load: arguments.inputs(), is_build_check: false })
    }
}

/// A directory with the seeds that `corpora` lack. ClusterFuzz unpacks the seeds only into a corpus
/// that is nearly empty, so new ones would never arrive.
fn seeds_missing_from(corpora: &[PathBuf], seeds: &[PathBuf]) -> Result<PathBuf> {
    let hash = |file: &InputFile| std::fs::read(&file.path).ok().map(|bytes| blake3::hash(&bytes));
    let present: HashSet<_> = seeds::files_in(corpora).iter().map(hash).collect();
    let missing = TempDir::with_prefix_in("seeds-", Bundle::writable_directory()?)?.keep();
    for seed in seeds::files_in(seeds).iter().filter(|seed| !present.contains(&hash(seed))) {
        write_atomically(&missing.join(&seed.name), std::fs::read(&seed.path)?)?;
    }
    Ok(missing)
}

/// Ends the campaign that this process hosts, with its summary. Says whether it was still running.
pub fn finish_campaign() -> bool {
    let Some(hosted) = HOSTED.get() else { return false };
    let Some(ended) = hosted.finish() else { return false };
    match ended.unwrap_or_else(|error| exit_with(&error)).no_mutant {
        Some(NoMutant::NotBegun) if hosted.has_counted_runs => true,
        Some(why) => exit_with(&why.into()),
        None => true,
    }
}

/// Another thread is ending the campaign, and then the process.
fn wait_for_exit() -> ! {
    loop {
        std::thread::park();
    }
}

pub struct Client {
    connection: Connection,
    /// The mutant that libFuzzer runs next.
    delivered: Option<Delivery>,
    /// Or else the artifact that it runs next.
    failure: Option<Failure>,
}

impl Client {
    pub fn connect(socket: &str) -> Result<Self> {
        Ok(Self { connection: Connection::connect(socket)?, delivered: None, failure: None })
    }

    /// The campaign hangs up only when it ends.
    fn ask<Answer: serde::de::DeserializeOwned>(&mut self, question: &Question) -> Answer {
        self.connection.ask(question).unwrap_or_else(|_| match HOSTED.get() {
            Some(_) => {
                interrupt::request();
                wait_for_exit()
            }
            None => signal_hook::low_level::exit(0),
        })
    }
}

impl Role for Client {
    fn probe_count(&mut self) -> Result<usize> {
        Ok(self.ask(&Question::ProbeCount))
    }

    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        if let Some(failure) = self.failure.take_if(|it| it.artifact.as_bytes() == input) {
            if let Some(Err(error)) = HOSTED.get().and_then(Hosted::finish) {
                eprintln!("tce: {error:#}");
            }
            fail(&failure.report);
        }
        Ok(match self.delivered.take() {
            Some(delivery) if delivery.text.as_bytes() == input => delivery.probes,
            _ => self.ask(&Question::Coverage(input.to_vec())),
        })
    }

    fn mutate(
        &mut self,
        parent: &[u8],
        partner: Option<&[u8]>,
        seed: u32,
    ) -> Result<Option<String>> {
        self.failure = self.ask(&Question::Failure);
        if let Some(failure) = &self.failure {
            return Ok(Some(failure.artifact.clone()));
        }
        self.delivered = self.ask(&Question::Mutant {
            parent: parent.to_vec(),
            partner: partner.map(Vec::from),
            seed,
        });
        Ok(self.delivered.as_ref().map(|delivery| delivery.text.clone()))
    }
}
