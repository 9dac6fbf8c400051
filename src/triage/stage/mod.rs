//! Triage as a stage of a campaign. It takes judgements, and time to work in, from any thread, and
//! answers with plain values. No lock is held while a compiler runs.

mod events;
mod intake;
mod job;
mod queue;
mod regroup;
mod releases;
mod state;
mod survey;
mod triage;
mod work;

pub use events::{Backlog, Effort, News, Sighting, Summary};
pub use triage::Triage;
