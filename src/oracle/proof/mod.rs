//! Proves or refutes that a permitted difference caused a symptom.
//!
//! The program is run again with the sites of the rules logging their operands and results. One
//! backend's results are replayed on the other, which takes the constructs out of the comparison.
//! A symptom is excused only if a site behaved differently on equal operands, as its rule permits,
//! and nothing else differs.

mod compare;
mod experiment;
mod instrument;
mod log;
mod removal;
mod scope;

pub use experiment::answer_questions;
