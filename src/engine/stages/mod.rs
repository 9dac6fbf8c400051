//! The work of a campaign. Each stage turns a task into a result, and sees nothing of the campaign.

pub mod assess;
pub mod check;
pub mod compile;
pub mod produce;

use super::coverage::{BatchKey, Key};
use super::schedule::checks::CheckBatch;
use super::tuning::TRIAGE_SLICE;
use crate::compiler::Session;
use crate::skeleton::Entry;
use anyhow::Result;
use assess::{Assessor, Excuses};
use check::Checked;
use compile::{Loaded, Provisional, Tested};
use produce::{Candidate, Order, Produced};
use std::time::{Duration, Instant};

mod repeats;
mod tools;
pub use tools::Tools;

/// How long a worker rests when there is nothing to mutate.
const REST: Duration = Duration::from_millis(200);

pub enum Task {
    Load(Vec<(Key, Entry)>),
    Produce(Order),
    Test(BatchKey, Vec<Candidate>),
    /// Compile these again, on the profiler's backend with this index.
    Repeat(usize, Vec<Provisional>),
    Check(CheckBatch),
    Triage,
    Rest,
}

pub enum Output {
    Loaded(Vec<Loaded>),
    Produced(Produced),
    Tested(BatchKey, Vec<Tested>),
    Repeated(Vec<Provisional>),
    Checked(Checked),
    Triaged,
    Rested,
}

pub struct Done {
    pub output: Output,
    pub excuses: Excuses,
    pub elapsed: Duration,
    /// That of the compilers and programs.
    pub cpu: Duration,
}

pub fn run(task: Task, tools: &Tools, session: &mut Session) -> Result<Done> {
    let (started, cpu_before) = (Instant::now(), session.cpu_time());
    let mut assessor = Assessor::new(&tools.triage, session);
    let output = match task {
        Task::Load(inputs) => Output::Loaded(compile::load(inputs, tools, &mut assessor)?),
        Task::Produce(order) => {
            Output::Produced(produce::produce(order, &tools.resources, &tools.profiler.cache))
        }
        Task::Test(key, batch) => {
            let tested = compile::test(batch, key.returns_ok, tools, &mut assessor)?;
            Output::Tested(key, tested)
        }
        Task::Repeat(backend, batch) => {
            Output::Repeated(compile::repeat(batch, backend, tools, &mut assessor)?)
        }
        Task::Check(batch) => Output::Checked(check::check(batch, tools, &mut assessor)?),
        Task::Triage => {
            assessor.reduce_until(started + TRIAGE_SLICE)?;
            Output::Triaged
        }
        Task::Rest => {
            std::thread::sleep(REST);
            Output::Rested
        }
    };
    let excuses = assessor.excuses;
    let cpu = session.cpu_time().saturating_sub(cpu_before);
    Ok(Done { output, excuses, elapsed: started.elapsed(), cpu })
}
