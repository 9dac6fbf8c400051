//! What goes into a finding's folder.

mod files;
mod markdown;
mod record;
mod standalone;

pub use files::{reports, reproducers, test_of};
pub use record::{describe_in, id, name_in, new_record};
#[cfg(feature = "internals")]
pub use standalone::standalone;
