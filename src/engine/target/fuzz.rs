//! The target during a campaign, which the top process hosts.

use super::arguments::Arguments;
use super::{Role, exit_with};
use crate::compiler::{Backends, Probes};
use crate::config::Config;
use crate::engine::campaign::{BRIEF, Campaign};
use crate::engine::link::{self, Delivery, Link, Question};
use crate::engine::seeds;
use crate::interrupt;
use anyhow::{Context, Result, ensure};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// About as many as a brief campaign makes.
const BRIEF_RUNS: u32 = 4000;

/// libFuzzer ends by calling `exit`, and an exit handler takes no argument.
static HOSTED: OnceLock<Arc<Campaign>> = OnceLock::new();

/// Starts the campaign, loads its corpus, and adds the seeds and the socket to `arguments`.
pub fn host(mut config: Config, arguments: &mut Arguments) -> Result<Client> {
    interrupt::catch_signals()?;
    for input in arguments.inputs() {
        ensure!(input.exists(), "there is no file or directory {}", input.display());
    }
    let processes = arguments.number("fork").or(arguments.number("workers"));
    config.jobs = processes.map(|count| count as usize).or(config.jobs);
    let backends = Backends::resolve(&config)?;
    let is_writable = |path: &std::path::PathBuf| {
        path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly())
    };
    if !arguments.inputs().first().is_some_and(is_writable) {
        let corpus = std::path::absolute(config.out().join("corpus"))?;
        std::fs::create_dir_all(&corpus)
            .with_context(|| format!("cannot make {}", corpus.display()))?;
        arguments.prepend_input(&corpus);
    }
    for directory in seeds::directories(&config, &backends.toolchain)? {
        arguments.push(std::path::absolute(directory)?);
    }
    let is_brief = arguments.time_limit().is_some_and(|time| time <= BRIEF)
        || arguments.runs().is_some_and(|runs| runs <= BRIEF_RUNS);
    let campaign = Campaign::start(config, backends, is_brief)?;
    HOSTED.get_or_init(|| campaign.clone());
    std::thread::spawn(|| {
        let _ = HOSTED.wait().wait_for(|_| None::<()>);
        if finish_campaign() {
            signal_hook::low_level::exit(0);
        }
    });
    if let Err(error) = campaign.load(&arguments.inputs()) {
        campaign.fail(error);
        wait_for_exit();
    }
    // libFuzzer starts its clock after this.
    if let Some(time) = arguments.time_limit() {
        campaign.deadline.get_or_init(|| Instant::now() + time);
    }
    let socket = link::serve(campaign)?;
    arguments.push(format!("{}{socket}", link::FLAG));
    Client::connect(&socket)
}

/// Ends the campaign that this process hosts, with its summary. Says whether it was still running.
pub fn finish_campaign() -> bool {
    let finished = HOSTED.get().and_then(|campaign| campaign.finish());
    finished.map(|result| result.unwrap_or_else(|error| exit_with(&error))).is_some()
}

/// Another thread is ending the campaign, and then the process.
fn wait_for_exit() -> ! {
    loop {
        std::thread::park();
    }
}

pub struct Client {
    link: Link,
    /// The mutant that libFuzzer runs next.
    delivered: Option<Delivery>,
}

impl Client {
    pub fn connect(socket: &str) -> Result<Self> {
        Ok(Self { link: Link::connect(socket)?, delivered: None })
    }

    /// The campaign hangs up only when it ends.
    fn ask<Answer: serde::de::DeserializeOwned>(&mut self, question: &Question) -> Answer {
        self.link.ask(question).unwrap_or_else(|_| match HOSTED.get() {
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
        self.delivered = self.ask(&Question::Mutant {
            parent: parent.to_vec(),
            partner: partner.map(Vec::from),
            seed,
        });
        Ok(self.delivered.as_ref().map(|delivery| delivery.text.clone()))
    }
}
