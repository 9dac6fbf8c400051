//! One `tce fuzz`, watched from outside.

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tce::internals::report::Stats;

pub struct Setting<'a> {
    /// The `tce` to run.
    pub program: &'a Path,
    pub strategy: &'a str,
    pub out: PathBuf,
    pub seeds: &'a Path,
    /// Empty for those of `TCE_BACKENDS`, or else the default ones.
    pub backends: &'a str,
    pub jobs: usize,
    pub feedback: bool,
    /// What `--time` is told, if anything.
    pub seconds: Option<u64>,
}

/// The campaign at one moment.
#[derive(Clone, Default)]
pub struct Moment {
    pub wall: f64,
    /// CPU seconds of the whole process tree, and of `tce`'s own processes.
    pub cpu: f64,
    pub own_cpu: f64,
    /// Resident bytes of the whole tree, and of the largest of `tce`'s own processes.
    pub resident: u64,
    pub own_resident: u64,
    pub stats: Stats,
}

/// A moment a second, until the campaign ends or `is_enough`.
pub fn watch(setting: &Setting, is_enough: impl Fn(&Moment) -> bool) -> Result<Vec<Moment>> {
    let Setting { program, strategy, out, seeds, backends, jobs, feedback, seconds } = setting;
    std::fs::create_dir_all(out)?;
    let _ = std::fs::remove_file(out.join("stats.json"));
    std::fs::write(out.join("tce.toml"), format!("feedback = {feedback}\n"))?;
    let mut command = Command::new(program);
    command.args(["fuzz", "--strategy", strategy, "--jobs", &jobs.to_string()]);
    command.args(seconds.map(|seconds| format!("--time={seconds}")));
    command.arg("--out").arg(out).arg("--seeds").arg(seeds);
    command.args(["--backends", backends].into_iter().filter(|_| !backends.is_empty()));
    command.env("TCE_CONFIG", out.join("tce.toml"));
    let log = out.join("log");
    let mut child = command.stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?;
    let (started, mut moments) = (Instant::now(), Vec::new());
    let status = loop {
        std::thread::sleep(Duration::from_secs(1));
        let mut moment = usage(child.id());
        moment.wall = started.elapsed().as_secs_f64();
        moment.stats = Stats::read(out)?.unwrap_or_default();
        let is_enough = is_enough(&moment);
        moments.push(moment);
        if is_enough {
            kill_process(Pid::from_child(&child), Signal::INT)?;
            break child.wait()?;
        } else if let Some(status) = child.try_wait()? {
            break status;
        }
    };
    ensure!(matches!(status.code(), Some(0 | 1)), "the campaign failed; see {}", log.display());
    Ok(moments)
}

pub fn last(moments: &[Moment]) -> Result<&Moment> {
    moments.last().context("the campaign did not start")
}

/// Ended children count in their parent's figures, so the sum over the living is the whole.
fn usage(root: u32) -> Moment {
    let mut processes: BTreeMap<u32, (String, Vec<u64>)> = BTreeMap::new();
    for directory in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let stat = std::fs::read_to_string(directory.path().join("stat")).unwrap_or_default();
        let Some(((pid, name), rest)) =
            stat.rsplit_once(") ").and_then(|(start, rest)| Some((start.split_once(" (")?, rest)))
        else {
            continue;
        };
        let fields = rest.split(' ').map(|field| field.parse().unwrap_or(0)).collect();
        processes.insert(pid.parse().unwrap_or(0), (name.into(), fields));
    }
    let (mut moment, mut tree) = (Moment::default(), vec![root]);
    while let Some(pid) = tree.pop() {
        let Some((name, fields)) = processes.get(&pid) else { continue };
        // Fields are numbered as in proc(5).
        let field = |number: usize| fields[number - 3];
        let seconds = |ticks: u64| ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
        let resident = field(24) * rustix::param::page_size() as u64;
        moment.cpu += seconds((14..=17).map(field).sum());
        moment.resident += resident;
        // libFuzzer runs in a child that is started as /proc/self/exe.
        if pid == root || name == "exe" {
            moment.own_cpu += seconds(field(14) + field(15));
            moment.own_resident = moment.own_resident.max(resident);
        }
        let children = processes.iter().filter(|(_, (_, other))| other[1] == u64::from(pid));
        tree.extend(children.map(|(&child, _)| child));
    }
    moment
}
