//! One of the ways in which the target can be started, and how its process ends.

use crate::compiler::Probes;
use anyhow::Result;

/// libFuzzer's own status for a failure.
const FAILURE: i32 = 77;

pub trait Role: Send {
    fn probe_count(&mut self) -> Result<usize> {
        Ok(0)
    }

    /// The probes of an input; `None` if it must not be kept.
    fn execute(&mut self, _input: &[u8]) -> Result<Option<Probes>> {
        Ok(None)
    }

    fn mutate(
        &mut self,
        _parent: &[u8],
        _partner: Option<&[u8]>,
        _seed: u32,
    ) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Ends the process as a crash. libFuzzer's exit handler stores the current input.
pub fn fail(report: &str) -> ! {
    eprintln!("{report}");
    std::process::exit(FAILURE)
}

pub fn or_exit<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| exit_with(&error))
}

/// Skips the exit handlers: libFuzzer's would store the current input as a crash.
pub fn exit_with(error: &anyhow::Error) -> ! {
    eprintln!("tce: {error:#}");
    signal_hook::low_level::exit(2)
}
