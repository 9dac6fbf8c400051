//! The work of a campaign. Each stage turns a task into a result, and sees nothing of the campaign.

pub mod assess;
pub mod check;
pub mod compile;
pub mod produce;
pub mod tested;

use super::coverage::{BatchKey, Key};
use super::schedule::{checks::CheckBatch, role::Role};
use super::tuning::TRIAGE_SLICE;
use crate::compiler::Session;
use crate::skeleton::Entry;
use anyhow::Result;
use assess::{Assessor, Excuses};
use check::Checked;
use compile::{Loaded, Measured};
use produce::{Candidate, Order, Produced};
use std::time::{Duration, Instant};
use tested::{Provisional, Tested};

mod helpers;
mod repeats;
mod tools;
pub use tools::{Helpers, Tools};

/// How long a worker rests when there is nothing to mutate.
const REST: Duration = Duration::from_millis(200);

pub enum Task {
    Load(Vec<(Key, Entry)>),
    Produce(Order),
    /// New mutants, and those that are to be kept, for the enabled backend with this index.
    Test(usize, BatchKey, Vec<Candidate>),
    Measure(usize, Vec<Provisional>),
    Check(CheckBatch),
    Triage,
    Rest,
}

pub enum Output {
    Loaded(Vec<Loaded>),
    Produced(Produced),
    Tested(usize, BatchKey, Vec<Tested>),
    Measured(usize, Measured),
    Checked(Checked),
    Triaged,
    Rested,
}

pub struct Done {
    pub output: Output,
    pub excuses: Excuses,
    pub elapsed: Duration,
    /// The part of that in which triage took symptoms in.
    pub intake: Duration,
    /// That of the compilers and programs.
    pub cpu: Duration,
}

pub fn run(task: Task, tools: &Tools, session: &mut Session) -> Result<Done> {
    let (started, cpu_before) = (Instant::now(), session.cpu_time());
    let mut assessor = Assessor::new(&tools.triage, session);
    let enabled = &tools.backends.enabled;
    let output = match task {
        Task::Load(inputs) => Output::Loaded(compile::load(inputs, tools, &mut assessor)?),
        Task::Produce(order) => {
            let routes = |key: &_, program: &_| {
                Role::routes(&tools.roles, key, |at| enabled[at].can_take(program))
            };
            Output::Produced(produce::produce(
                order,
                &tools.resources,
                &tools.profiler.cache,
                routes,
            ))
        }
        Task::Test(at, key, batch) => {
            let tested = compile::test(batch, &enabled[at], key.returns_ok, tools, &mut assessor)?;
            Output::Tested(at, key, tested)
        }
        Task::Measure(at, batch) => {
            Output::Measured(at, compile::measure(batch, &enabled[at], tools, &mut assessor)?)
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
    let Assessor { excuses, intake, .. } = assessor;
    let cpu = session.cpu_time().saturating_sub(cpu_before);
    Ok(Done { output, excuses, elapsed: started.elapsed(), intake, cpu })
}
