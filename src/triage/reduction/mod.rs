//! Making a program smaller while it keeps its symptom. `shrink` proposes the candidates.

mod history;
mod interestingness;
mod natural;
mod reducer;
mod screen;
mod setup;

pub use history::Reproducer;
pub use reducer::{Reducer, reduce};
