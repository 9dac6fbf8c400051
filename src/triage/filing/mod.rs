//! What goes into a finding's folder.

mod files;
mod markdown;
mod record;

pub use files::{reports, reproducers, test_of};
pub use record::{describe_in, id, name_in, new_record};
