//! Where Kotlin's platforms may differ. No I/O.

mod names;
mod types;

pub use names::{is_unportable, renders_its_operands};
pub use types::{has_stable_identity, is_portable_type_test, renders_portably};
