//! How many of a corpus's probes `cargo fuzz cmin` keeps, by compiling both sets of files afresh.
//!
//!     cargo bench --all-features --bench cmin -- COPY_OF_CORPUS MINIMISED_CORPUS

use anyhow::Result;
use clap::Parser;
use std::path::{Path, PathBuf};
use tce::internals::compiler::{Backends, Probes, Request, Session, Stage};
use tce::internals::config::Config;
use tce::internals::files::program_files;
use tce::internals::syntax::Platform;
use tce::internals::triage::read_entry;

#[derive(Parser)]
struct Arguments {
    before: PathBuf,
    after: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let config = Config::load()?;
    let before = probes(&config, &arguments.before)?;
    let kept = probes(&config, &arguments.after)?.intersection(&before).count();
    println!(
        "kept {kept} of {}: {:.3}%",
        before.count(),
        100.0 * kept as f64 / before.count() as f64
    );
    Ok(())
}

/// In a compiler process of its own, so that what runs once a process counts on both sides.
fn probes(config: &Config, directory: &Path) -> Result<Probes> {
    let files = program_files(&[directory.to_owned()])?;
    let programs =
        Vec::from_iter(files.iter().filter_map(|file| Some(read_entry(file).ok()?.program)));
    let mut covering = Backends::resolve(config)?.enabled;
    covering.retain(|backend| !backend.is_variant && backend.platform <= Platform::Jvm);
    let (mut session, mut probes) = (Session::new(config)?, Probes::default());
    for backend in &covering {
        let own = programs.iter().filter(|program| program.platforms().contains(backend.platform));
        let request = Request { coverage: true, ..Request::to(Stage::Compile) };
        for outcome in session.compile(backend, &Vec::from_iter(own), request)? {
            probes.add_all(&outcome.coverage.unwrap_or_default());
        }
    }
    println!("{}: {} programs, {} probes", directory.display(), programs.len(), probes.count());
    Ok(probes)
}
