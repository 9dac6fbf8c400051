//! Which of the compiler's probes a program hits, and which of those are new.

mod compiled;
mod novelty;
mod profile;
mod profiler;
mod reached;
mod regions;

pub use compiled::{Compiled, passes};
pub use novelty::Novelty;
pub use profile::{BatchKey, Key, Profile, ProfileCache};
pub use profiler::{Profiler, compile};
pub use reached::{measure_reached, read_reached, write_reached};
pub use regions::Regions;
