//! What campaigns deliver, in units of C: the CPU time of one stock `kotlinc-native` process.
//!
//!     cargo bench --all-features --bench campaign -- --out DIR [PART...]

mod against;
mod inputs;
mod run;
#[path = "../stock/mod.rs"]
mod stock;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use run::{Moment, Setting, last, watch};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tce::internals::compiler::{Backend, Backends, Compilation, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::syntax::Program;

const LARGE_CORPUS: usize = 10_000;
const GB: f64 = (1u64 << 30) as f64;

#[derive(Parser)]
struct Arguments {
    /// What to measure [default: everything, which takes five hours]
    parts: Vec<Part>,
    /// Where the campaigns' directories go
    #[arg(long)]
    out: PathBuf,
    /// The length of a campaign
    #[arg(long, default_value_t = 900)]
    seconds: u64,
    #[arg(long, default_value_t = 2)]
    jobs: usize,
    /// The trials of `feedback`, and the CPU seconds that each gets after loading
    #[arg(long, default_value_t = 3)]
    trials: usize,
    #[arg(long, default_value_t = 900.0)]
    trial_cpu: f64,
    /// The length of `endurance`
    #[arg(long, default_value_t = 7200)]
    endurance_seconds: u64,
    /// The built fuzz target, for `reproduce`
    #[arg(long, default_value = "fuzz/target/x86_64-unknown-linux-gnu/release/tce")]
    target: PathBuf,
    /// Another build of `tce`, for `against`
    #[arg(long, value_name = "FILE")]
    other: Option<PathBuf>,
    /// In `against`, give the campaigns no time limit, and interrupt them
    #[arg(long)]
    unlimited: bool,
    /// C in seconds, if an earlier run has measured it
    #[arg(long)]
    unit: Option<f64>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Valid mutants with `--backends native`, against compiling them one at a time
    Native,
    /// Compared mutants with the default backends
    Default,
    /// `--strategy preserve` side by side with the build `--other`, a job each
    Against,
    /// Two jobs against one
    Scaling,
    /// The probes added with feedback and without
    Feedback,
    /// The rate and memory of a long campaign
    Endurance,
    /// Resuming a large corpus, made from that of `default`
    Resume,
    /// Reproducing the findings of `default` from a cold start
    Reproduce,
}

struct Bench {
    arguments: Arguments,
    native: Backend,
    /// C in seconds.
    unit: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let config = Config { backends: vec!["native".into()], ..Config::default() };
    let native = Backends::resolve(&config)?.enabled.remove(0);
    let unit = arguments.unit.map_or_else(|| measure_unit(&native), Ok)?;
    println!("C is {unit:.1} s");
    let bench = Bench { arguments, native, unit };
    let parts = &bench.arguments.parts;
    for part in Part::value_variants().iter().filter(|it| parts.is_empty() || parts.contains(it)) {
        match part {
            Part::Native => bench.native(),
            Part::Default => bench.default(),
            Part::Against => bench.against(),
            Part::Scaling => bench.scaling(),
            Part::Feedback => bench.feedback(),
            Part::Endurance => bench.endurance(),
            Part::Resume => bench.resume(),
            Part::Reproduce => bench.reproduce(),
        }?;
    }
    Ok(())
}

/// Those that take no flags and are for Native.
fn plain_programs(directory: &Path, native: &Backend) -> Result<Vec<Program>> {
    let files = program_files(&[directory.into()])?;
    let entries = files.iter().filter_map(|file| std::fs::read(file).ok());
    let programs = entries.filter_map(|bytes| Program::from_bytes(&bytes).ok());
    let is_plain = |program: &Program| {
        program.platforms().contains(native.platform)
            && program.modules().len() == 1
            && *program.flags() == Default::default()
    };
    Ok(programs.filter(is_plain).collect())
}

fn measure_unit(native: &Backend) -> Result<f64> {
    let mut seeds = plain_programs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus"), native)?;
    // The stock compiler would refuse these.
    seeds.retain(|seed| ["@JvmInline", "helpers"].iter().all(|word| !seed.text().contains(word)));
    let sample: Vec<&Program> = seeds.iter().step_by(seeds.len().div_ceil(3)).collect();
    Ok(stock::stock_cost(native, &sample)?.as_secs_f64())
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.arguments.out.join(name)
    }

    /// A campaign in a new directory.
    fn setting<'a>(&self, name: &str, seeds: &'a Path) -> Result<Setting<'a>> {
        let (out, Arguments { jobs, seconds, .. }) = (self.path(name), &self.arguments);
        ensure!(!out.exists(), "{} is there already; choose another --out", out.display());
        let (program, seconds) = (Path::new(env!("CARGO_BIN_EXE_tce")), Some(*seconds));
        Ok(Setting {
            program,
            strategy: "all",
            out,
            seeds,
            backends: "",
            jobs: *jobs,
            feedback: true,
            seconds,
        })
    }

    fn unseen_seeds(&self, name: &str) -> Result<PathBuf> {
        let seeds = self.path(&format!("{name}-seeds"));
        inputs::unseen_seeds(&seeds).map(|()| seeds)
    }

    fn in_each_unit(&self, count: u64, end: &Moment) -> f64 {
        count as f64 * self.unit / end.cpu
    }

    fn summarise(&self, name: &str, moments: &[Moment]) -> Result<()> {
        let (end, stats) = (last(moments)?, &last(moments)?.stats);
        let most = |of: fn(&Moment) -> u64| moments.iter().map(of).max().unwrap_or(0) as f64 / GB;
        println!("{name}: {}", stats.status());
        println!(
            "  {:.0} CPU seconds, {:.1}% of them our own; a mutant has {} bytes",
            end.cpu,
            100.0 * end.own_cpu / end.cpu,
            stats.bytes / stats.programs.max(1)
        );
        println!(
            "  in each C: {:.1} valid, {:.1} compared",
            self.in_each_unit(stats.valid, end),
            self.in_each_unit(stats.compared, end)
        );
        for (name, it) in &stats.by_backend {
            let each = it.cpu_seconds / it.programs.max(1) as f64;
            println!("  {name}: {} programs, {each:.2} s each", it.programs);
        }
        println!("  workers' seconds: {:.0?}", stats.seconds_spent);
        let (all, own) = (most(|it| it.resident), most(|it| it.own_resident));
        println!("  at most {all:.1} GB in all, and {own:.2} GB in a process of ours");
        // The figure lags, since it is written every five seconds and counted a batch at a time.
        for (event, has_come) in [
            (
                "loaded",
                (|stats| stats.seed_coverage > 0) as fn(&tce::internals::report::Stats) -> bool,
            ),
            ("first batch judged", |stats| stats.programs > 0),
        ] {
            if let Some(then) = moments.iter().find(|moment| has_come(&moment.stats)) {
                let (wall, cpu) = (then.wall / self.unit, then.cpu / self.unit);
                println!("  {event} after {wall:.1} C by the clock, and {cpu:.1} C of CPU");
            }
        }
        Ok(())
    }

    fn native(&self) -> Result<()> {
        let seeds = self.unseen_seeds("native")?;
        let setting = Setting { backends: "native", ..self.setting("native", &seeds)? };
        let moments = watch(&setting, |_| false)?;
        self.summarise("native", &moments)?;
        let mutants = plain_programs(&setting.out.join("corpus"), &self.native)?;
        let (warm_up, measured) = mutants.split_at_checked(40).context("too few entries")?;
        let mut session = Session::new(&Config::default())?;
        let request = Request { coverage: true, ..Request::to(Stage::Run) };
        session.compile(&self.native, &warm_up.iter().collect::<Vec<_>>(), request)?;
        let (before, mut valid) = (session.cpu_time(), 0.0);
        for program in measured.iter().take(12) {
            let outcome = session.compile(&self.native, &[program], request)?.remove(0);
            valid += f64::from(outcome.compilation == Compilation::Accepted);
        }
        let alone = valid * self.unit / (session.cpu_time() - before).as_secs_f64();
        let batched = self.in_each_unit(last(&moments)?.stats.valid, last(&moments)?);
        println!("  one at a time, warm: {alone:.1} in each C, so {:.1} times", batched / alone);
        Ok(())
    }

    fn default(&self) -> Result<()> {
        let seeds = self.unseen_seeds("default")?;
        self.summarise("default", &watch(&self.setting("default", &seeds)?, |_| false)?)
    }

    fn scaling(&self) -> Result<()> {
        let mut valid = Vec::new();
        for jobs in [1, 2] {
            let name = format!("jobs-{jobs}");
            let seeds = self.unseen_seeds(&name)?;
            let moments = watch(&Setting { jobs, ..self.setting(&name, &seeds)? }, |_| false)?;
            self.summarise(&name, &moments)?;
            valid.push(last(&moments)?.stats.valid as f64);
        }
        println!("two jobs give {:.2} times what one does", valid[1] / valid[0]);
        Ok(())
    }

    /// The two campaigns of a trial run side by side, a job each.
    fn feedback(&self) -> Result<()> {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
        let added = |trial: usize, feedback: bool| -> Result<f64> {
            let setting = self.setting(&format!("feedback-{feedback}-{trial}"), &seeds)?;
            let loaded_at = std::cell::Cell::new(0.0);
            let moments =
                watch(&Setting { feedback, jobs: 1, seconds: Some(2400), ..setting }, |now| {
                    if now.stats.seed_coverage == 0 {
                        loaded_at.set(now.cpu);
                    }
                    now.cpu - loaded_at.get() >= self.arguments.trial_cpu
                })?;
            let stats = &last(&moments)?.stats;
            println!("feedback {feedback}: {}", stats.status());
            Ok((stats.coverage - stats.seed_coverage) as f64)
        };
        for trial in 0..self.arguments.trials {
            let (on, off) = std::thread::scope(|scope| {
                let off = scope.spawn(|| added(trial, false));
                (added(trial, true), off.join().expect("a trial does not panic"))
            });
            println!("trial {trial}: feedback adds {:.2} times the probes", on? / off?);
        }
        Ok(())
    }

    fn endurance(&self) -> Result<()> {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
        let seconds = Some(self.arguments.endurance_seconds);
        let moments = watch(&Setting { seconds, ..self.setting("endurance", &seeds)? }, |_| false)?;
        self.summarise("endurance", &moments)?;
        for stretch in moments.chunks(moments.len().div_ceil(6)) {
            let (start, end) = (&stretch[0], last(stretch)?);
            let kilobytes = (end.stats.bytes - start.stats.bytes) as f64 / 1000.0;
            let in_rounds = |at: &Moment| at.stats.seconds_spent.get("fuzzing").map_or(0.0, |&s| s);
            println!(
                "  to {:.0} s: {:.1} kB of mutants a CPU second, {:.1} a second of rounds; {:.1} GB a job",
                end.wall,
                kilobytes / (end.cpu - start.cpu),
                kilobytes / (in_rounds(end) - in_rounds(start)),
                stretch.iter().map(|it| it.resident).max().unwrap_or(0) as f64
                    / GB
                    / self.arguments.jobs as f64
            );
        }
        Ok(())
    }

    fn resume(&self) -> Result<()> {
        let seeds = self.path("default-seeds");
        let setting = self.setting("resume", &seeds)?;
        inputs::multiply(&self.path("default/corpus"), &setting.out.join("corpus"), LARGE_CORPUS)?;
        self.summarise("resume", &watch(&setting, |now| now.stats.programs > 0)?)
    }

    fn reproduce(&self) -> Result<()> {
        let mut list = Command::new(env!("CARGO_BIN_EXE_tce"));
        list.args(["findings", "--json", "--out"]).arg(self.path("default"));
        let mut verdicts = Vec::new();
        for line in String::from_utf8(list.output()?.stdout)?.lines() {
            let finding: serde_json::Value = serde_json::from_str(line)?;
            let [verdict, backend, file] =
                ["verdict", "backend", "file"].map(|key| finding[key].as_str().unwrap_or_default());
            let kind = format!("{verdict} on {backend}");
            if !verdicts.contains(&kind) {
                let mut target = Command::new("bash");
                target.args(["-c", "\"$@\" >&2; echo $?; times", "bash"]);
                target.arg(&self.arguments.target).arg(file).stderr(Stdio::null());
                let output = target.env("ASAN_OPTIONS", "detect_odr_violation=0").output()?;
                let printed = String::from_utf8(output.stdout)?;
                let status = printed.lines().next().unwrap_or_default();
                let cost = stock::children_time(&printed)?.as_secs_f64() / self.unit;
                println!("reproduce a {kind}: {cost:.1} C, exit status {status}");
                verdicts.push(kind);
            }
        }
        Ok(())
    }
}
