//! Triage as a stage of a campaign. It takes judgements, and time to work in, from any thread, and
//! answers with plain values. No lock is held while a compiler runs.

mod events;
mod intake;
mod job;
mod state;
mod survey;
mod triage;
mod work;

pub use events::{Backlog, News, Sighting, Summary};
pub use triage::Triage;
