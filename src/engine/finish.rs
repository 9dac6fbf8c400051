//! `tce triage`: the last stage of a campaign, alone.

use super::stages::assess::Assessor;
use super::tuning::TRIAGE_SLICE;
use super::workers;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::triage::{Effort, Summary, Triage};
use anyhow::{Result, anyhow};
use std::time::{Duration, Instant};

pub fn finish_triage(
    config: &Config,
    backends: &Backends,
    effort: Effort,
    regroups: bool,
    time: Option<Duration>,
) -> Result<Summary> {
    let (out, started) = (config.out(), Instant::now());
    let _only_campaign = workers::claim_directory(&out)?;
    let work = || {
        let mut session = Session::new(config)?;
        if regroups {
            let moved = Triage::open(&out, config, backends)?.regroup(&mut session)?;
            eprintln!("tce: {moved} sightings have moved");
        }
        let triage = Triage::open(&out, config, backends)?;
        triage.set_effort(effort);
        let mut assessor = Assessor::new(&triage, &mut session);
        while triage.has_work() && time.is_none_or(|time| started.elapsed() < time) {
            assessor.reduce_until(Instant::now() + TRIAGE_SLICE)?;
        }
        eprintln!("tce: report: {}", crate::report::write(&out, config)?.display());
        Ok(triage.summary())
    };
    std::thread::scope(|scope| {
        let worker = workers::thread().spawn_scoped(scope, work)?;
        worker.join().map_err(|_| anyhow!("a bug in tce stopped triage"))?
    })
}
