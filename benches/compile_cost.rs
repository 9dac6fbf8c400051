//! What one program costs in CPU time: on the warm, instrumented compiler of a campaign, and in a
//! stock `kotlinc-native` process with its library cache.
//!
//!     cargo bench --features internals --bench compile_cost -- DIR...

mod stock;

use anyhow::{Result, ensure};
use clap::Parser;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use std::path::PathBuf;
use std::time::Duration;
use tce::internals::compiler::{Backend, Backends, Compilation, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::syntax::{Flags, Platform, Platforms, Program};

const STOCK_RUNS: usize = 3;

#[derive(Parser)]
struct Arguments {
    /// Programs; those of one module and no flags that are for every platform are sampled
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The programs of a batch
    #[arg(long, default_value_t = 30)]
    batch: usize,
    /// The batches that warm each backend, and then the batches that are measured
    #[arg(long, default_value_t = 4)]
    rounds: usize,
    /// Only measure the floor: the stock compiler, warm, without probes
    #[arg(long)]
    floor: bool,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { paths, batch, rounds, floor, .. } = Arguments::parse();
    let config = Config::load()?;
    let backends = Backends::resolve(&config)?;
    let mut session = if floor { Session::new(&config)? } else { Session::for_campaign(&config)? };
    let programs = valid_sample(&paths, batch * rounds * 2, &mut session, &backends.enabled[0])?;
    let programs: Vec<&Program> = programs.iter().collect();
    let (warm_up, measured) = programs.split_at(programs.len() / 2);
    println!("CPU time a program, over {} after {} to warm up:", measured.len(), warm_up.len());
    for backend in &backends.enabled {
        let mut cost = |programs: &[&Program], batch, request| -> Result<Duration> {
            let before = session.cpu_time();
            for batch in programs.chunks(batch) {
                session.compile(backend, batch, request)?;
            }
            Ok((session.cpu_time() - before) / programs.len() as u32)
        };
        let run = Request { coverage: !floor, ..Request::to(Stage::Run) };
        cost(warm_up, batch, run)?;
        let running = cost(measured, batch, run)?;
        println!("{:<18} {running:>8.2?}  in batches of {batch}, linked and run", backend.name);
        if floor || backend.platform != Platform::Native || backend.is_variant {
            continue;
        }
        let few = &measured[..STOCK_RUNS.min(measured.len())];
        let compile = Request { stage: Stage::Compile, ..run };
        let batched = cost(measured, batch, compile)?;
        let alone = cost(&measured[..batch.min(measured.len())], 1, compile)?;
        let stock = stock::stock_cost(backend, few)?;
        println!("{:<18} {stock:>8.2?}  to bitcode, {} programs", "kotlinc-native", few.len());
        for (cost, how) in [(batched, format!("in batches of {batch}")), (alone, "alone".into())] {
            let times = stock.div_duration_f64(cost);
            println!(
                "{:<18} {cost:>8.2?}  to bitcode, {how}: {times:.0} times cheaper",
                backend.name
            );
        }
    }
    Ok(())
}

/// Rejected programs are cheap, so they would flatter the figures.
fn valid_sample(
    paths: &[PathBuf],
    count: usize,
    session: &mut Session,
    backend: &Backend,
) -> Result<Vec<Program>> {
    let mut files = program_files(paths)?;
    files.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    let programs =
        files.iter().filter_map(|file| Program::from_bytes(&std::fs::read(file).ok()?).ok());
    let is_plain = |program: &Program| {
        program.platforms() == Platforms::ALL
            && program.modules().len() == 1
            && *program.flags() == Flags::default()
    };
    let mut programs: Vec<Program> = programs.filter(is_plain).take(count).collect();
    let all: Vec<&Program> = programs.iter().collect();
    let mut outcomes = session.compile(backend, &all, Request::to(Stage::Check))?.into_iter();
    programs.retain(|_| outcomes.next().is_some_and(|o| o.compilation == Compilation::Accepted));
    ensure!(programs.len() >= 2, "there are too few valid programs");
    Ok(programs)
}
