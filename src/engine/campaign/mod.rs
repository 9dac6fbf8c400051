//! A running campaign: its state, its threads, and its connection to libFuzzer.

mod corpus;
mod dispatcher;
pub mod host;
pub mod loading;
mod progress;
pub mod socket;
mod stream;
pub mod supervisor;
mod supply;
mod tally;

pub use corpus::Delivery;
pub use progress::NoMutant;
