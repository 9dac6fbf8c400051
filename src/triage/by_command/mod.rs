//! Reducing a file for as long as a command of the user's finds it interesting.

mod pieces;
mod reducer;
mod test_command;

pub use reducer::reduce_by_command;
pub use test_command::TestCommand;
