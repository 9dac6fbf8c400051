//! Making a program smaller while it keeps its symptom. `shrink` proposes the candidates.

mod history;
mod interestingness;
mod model;
mod natural;
mod on_model;
mod reducer;
mod screen;
mod setup;

pub use history::Reproducer;
#[cfg(feature = "internals")]
pub use on_model::ModelSearch;
pub use reducer::{Reducer, reduce};
