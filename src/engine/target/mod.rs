//! What libFuzzer's callbacks do, for each way in which the target can be started.

mod arguments;
mod artifact;
mod fuzz;
mod merge;
mod minimize;
mod reproduce;
mod role;
mod set_up;
mod unattended;
mod waiting;

use crate::bundle::Bundle;
use crate::compiler::{Backends, Probes};
use crate::config::Config;
use crate::skeleton::Entry;
use anyhow::Result;
use arguments::{Arguments, Mode};
use role::{Role, or_exit};
use std::ffi::OsString;

pub use fuzz::finish_campaign;

/// libFuzzer has 2^21 feature slots at eight a counter, so counters this far apart collide.
const DISTINCT_COUNTERS: usize = 1 << 18;
/// One value from each of libFuzzer's eight buckets of hit counts, which keeps those counters apart.
const BUCKETS: [u8; 8] = [1, 2, 3, 4, 8, 16, 32, 128];

struct Idle;

impl Role for Idle {}

/// `cargo fuzz fmt`, which names the file to write in a variable.
struct Format(String);

impl Role for Format {
    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        let text = match Entry::from_bytes(input) {
            Ok(entry) => entry.program.text().to_owned(),
            Err(error) => format!("// Not a program: {error}\n"),
        };
        std::fs::write(&self.0, text)?;
        Ok(None)
    }
}

/// The fuzz target. An error in any method ends the process, with a message and status 2.
pub struct Target(Box<dyn Role>);

impl Target {
    /// Whether `tce fuzz` started this process to run libFuzzer.
    pub fn is_wanted_by(arguments: Vec<OsString>) -> bool {
        matches!(Arguments(arguments).mode(), Mode::Join(_))
    }

    /// Gives the target, and the command line that libFuzzer should see.
    pub fn start(arguments: Vec<OsString>) -> (Self, Vec<OsString>) {
        let mut arguments = Arguments(arguments);
        arguments.add_defaults();
        if Bundle::own().is_some() {
            // ClusterFuzz's limit is for one run of a native target, not for the start of a JVM.
            arguments.push("-timeout=0");
        }
        (Self(or_exit(role(&mut arguments))), arguments.0)
    }

    pub fn probe_count(&mut self) -> usize {
        or_exit(self.0.probe_count())
    }

    /// Sets a counter for each probe that `input` hits, and says whether it may be kept.
    pub fn execute(&mut self, input: &[u8], counters: &mut [u8]) -> bool {
        let Some(probes) = or_exit(self.0.execute(input)) else { return false };
        for probe in probes.iter() {
            if let Some(counter) = counters.get_mut(probe) {
                *counter = BUCKETS[probe / DISTINCT_COUNTERS % BUCKETS.len()];
            }
        }
        true
    }

    /// Writes a mutant into `output` and gives its length.
    pub fn mutate(
        &mut self,
        parent: &[u8],
        partner: Option<&[u8]>,
        output: &mut [u8],
        seed: u32,
    ) -> usize {
        let mutant = or_exit(self.0.mutate(parent, partner, seed));
        // libFuzzer would answer a length of 0 by asking a hundred times more.
        let fitting =
            mutant.as_deref().filter(|mutant| mutant.len() <= output.len()).unwrap_or("\n");
        output.iter_mut().zip(fitting.bytes()).map(|(byte, new)| *byte = new).count()
    }
}

fn role(arguments: &mut Arguments) -> Result<Box<dyn Role>> {
    if let Some(path) = crate::config::variable("RUST_LIBFUZZER_DEBUG_PATH") {
        return Ok(Box::new(Format(path)));
    }
    Ok(match arguments.mode() {
        Mode::Nothing => Box::new(Idle),
        Mode::SetUp => {
            Backends::resolve(&Config::load()?)?;
            std::process::exit(0)
        }
        Mode::Bundle(directory) => {
            set_up::make_bundle(&Config::load()?, &directory)?;
            std::process::exit(0)
        }
        Mode::Fuzz => Box::new(fuzz::host(Config::load()?, arguments)?),
        Mode::Join(socket) => Box::new(fuzz::Client::connect(&socket)?),
        Mode::Merge => Box::new(merge::Merge::prepare(&Config::load()?, arguments)?),
        Mode::MergeStep => Box::new(merge::Merge::open(&Config::load()?, arguments)?),
        Mode::Reproduce => Box::new(reproduce::Files::prepare(Config::load()?, arguments)?),
        Mode::MinimizeStep => Box::new(minimize::Minimize::prepare(Config::load()?, arguments)?),
    })
}
