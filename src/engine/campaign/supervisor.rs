//! `tce fuzz`: libFuzzer runs once a process and ends by calling `exit`, so it runs in a child.

use super::host::{Campaign, Ended};
use super::{loading, socket};
use crate::compiler::Backends;
use crate::config::Config;
use crate::engine::seeds;
use crate::{interrupt, linux};
use anyhow::{Context, Result, bail};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

/// Runs a campaign until `time` is up or it is interrupted. With `begins_early`, it judges mutants
/// while its inputs load.
pub fn supervise(config: Config, time: Option<Duration>, begins_early: bool) -> Result<Ended> {
    let backends = Backends::resolve(&config)?;
    let corpus = config.out().join("corpus");
    let directories =
        [vec![corpus.clone()], seeds::for_campaign(&config, &backends.toolchain)?].concat();
    let campaign = Campaign::start(config, backends, corpus.clone())?;
    if begins_early {
        campaign.begin_early();
    }
    if let Some(deadline) = time.and_then(|time| campaign.started.checked_add(time)) {
        campaign.deadline.get_or_init(|| deadline);
    }
    let run = || {
        std::fs::create_dir_all(&corpus)
            .with_context(|| format!("cannot make {}", corpus.display()))?;
        loading::load(&campaign, &directories)?;
        run_libfuzzer(&campaign, &directories)
    };
    if let Err(error) = run() {
        campaign.fail(error);
    }
    campaign.finish().context("the campaign ended twice")?
}

fn run_libfuzzer(campaign: &Arc<Campaign>, directories: &[PathBuf]) -> Result<()> {
    let mut command = Command::new(linux::THIS_EXECUTABLE);
    let socket = socket::serve(campaign.clone(), |_| Ok(None))?;
    command.arg(format!("{}{socket}", socket::FLAG)).arg("-verbosity=0");
    for directory in directories {
        // Absolute, so that libFuzzer cannot take one for a flag.
        command.arg(std::path::absolute(directory)?);
    }
    let log = campaign.config.out().join("libfuzzer.log");
    command.stdin(Stdio::null()).stderr(std::fs::File::create(&log)?).process_group(0);
    let mut child = command.spawn().context("cannot start libFuzzer")?;
    loop {
        if let Some(status) = child.try_wait()? {
            bail!("libFuzzer stopped early ({status}); see {}", log.display());
        }
        let is_over = campaign.is_out_of_time() && campaign.state().corpus.ready.is_empty();
        // The pause also lets libFuzzer write the entry that it took last.
        std::thread::sleep(Duration::from_millis(200));
        if is_over || interrupt::check().is_err() {
            child.kill()?;
            child.wait()?;
            return Ok(());
        }
    }
}
