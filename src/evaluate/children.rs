//! Running the trials, each in a process of its own, so that its CPU time is its alone.

use super::trial::{Measures, Trial};
use super::{Experiment, bugs, experiment::USABLE_SEEDS};
use crate::{interrupt, linux};
use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use std::collections::VecDeque;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);
const LOG: &str = "log.txt";

pub fn run_all(experiment: &Experiment, trials: &[Trial]) -> Result<()> {
    let Experiment { out, budget, .. } = experiment;
    let left = |trial: Trial| {
        anyhow::Ok(budget.as_secs_f64() - Measures::read(&trial.directory(out))?.cpu_seconds)
    };
    let (mut waiting, mut seconds) = (VecDeque::new(), 0.0);
    for &trial in trials {
        let left = left(trial)?.max(0.0);
        waiting.extend((left > 0.0).then_some(trial));
        seconds += left;
    }
    let Some(&first) = waiting.front() else { return Ok(()) };
    eprintln!("tce: trials to run: {}, for {:.1} CPU-minutes", waiting.len(), seconds / 60.0);
    measure_seeds(experiment, first)?;
    let mut running: Vec<Running> = Vec::new();
    while !running.is_empty() || !waiting.is_empty() {
        while running.len() < experiment.jobs
            && let Some(trial) = waiting.pop_front()
        {
            let directory = trial.directory(out);
            eprintln!("tce: running {}", trial.name());
            bugs::share_those_of_seeds(out, &directory)?;
            running.push(Running::start(experiment, trial, directory, *budget)?);
        }
        let trial = wait_for_one(&mut running)?;
        if left(trial)? > 0.0 {
            waiting.push_front(trial);
        }
    }
    Ok(())
}

/// A run with no budget leaves the seeds' coverage in the cache. If the first trial did that, it
/// alone would start with warm compilers.
fn measure_seeds(experiment: &Experiment, like: Trial) -> Result<()> {
    eprintln!("tce: measuring the seeds' coverage");
    let directory = experiment.out.join("seed-coverage");
    wait_for_one(&mut vec![Running::start(experiment, like, directory.clone(), Duration::ZERO)?])?;
    Ok(std::fs::remove_dir_all(directory)?)
}

fn wait_for_one(running: &mut Vec<Running>) -> Result<Trial> {
    loop {
        interrupt::check()?;
        for index in 0..running.len() {
            let Some(status) = running[index].child.try_wait()? else { continue };
            let ended = running.swap_remove(index);
            let log = ended.directory.join(LOG);
            ensure!(status.success(), "a trial failed: {}; see {}", last_line(&log), log.display());
            return Ok(ended.trial);
        }
        std::thread::sleep(POLL);
    }
}

fn last_line(log: &Path) -> String {
    let text = std::fs::read_to_string(log).unwrap_or_default();
    text.lines().last().unwrap_or("it said nothing").trim_start_matches("tce: ").into()
}

struct Running {
    trial: Trial,
    directory: PathBuf,
    child: Child,
}

impl Running {
    fn start(
        experiment: &Experiment,
        trial: Trial,
        directory: PathBuf,
        budget: Duration,
    ) -> Result<Self> {
        let open = || File::options().append(true).create(true).open(directory.join(LOG));
        let log = std::fs::create_dir_all(&directory).and_then(|()| open());
        let log = log.with_context(|| format!("cannot write to {}", directory.display()))?;
        let mut command = Command::new(linux::THIS_EXECUTABLE);
        command.arg("trial").args([
            format!("--kotlin={}", experiment.config.kotlin),
            format!("--backends={}", experiment.config.backends.join(",")),
            format!("--strategy={}", trial.strategy),
            format!("--feedback={}", trial.feedback),
            format!("--time={}", budget.as_secs()),
        ]);
        command.arg("--").arg(experiment.out.join(USABLE_SEEDS)).arg(&directory);
        // In a group of its own it hears of Ctrl-C once, from us; a second signal would kill it.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).process_group(0);
        Ok(Self { trial, directory, child: command.spawn().context("cannot start a trial")? })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process(Pid::from_child(&self.child), Signal::INT);
            let _ = self.child.wait();
        }
    }
}
