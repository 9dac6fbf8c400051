//! What goes into a finding's folder.

mod excerpt;
mod files;
mod markdown;
mod record;
mod standalone;

pub use files::{add_reports, reproducers, rewrite, test_of, without_blanked_lines};
pub use record::{describe_in, id, name_in, new_record, sighting_id};
#[cfg(feature = "internals")]
pub use standalone::standalone;
