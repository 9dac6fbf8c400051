//! The `tce` command.

mod libfuzzer;

use std::ffi::{c_char, c_int};
use std::process::ExitCode;

fn main() -> ExitCode {
    if tce::target::Target::is_wanted_by(std::env::args_os().collect()) {
        return run_libfuzzer();
    }
    tce::run_command_line()
}

/// What `tce fuzz` starts this binary again for.
#[allow(unsafe_code)]
fn run_libfuzzer() -> ExitCode {
    type Callback = unsafe extern "C" fn(*const u8, usize) -> c_int;
    unsafe extern "C" {
        fn LLVMFuzzerRunDriver(
            argc: *mut c_int,
            argv: *mut *mut *mut c_char,
            callback: Callback,
        ) -> c_int;
        fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> c_int;
    }
    let (mut argc, mut argv) = libfuzzer::leak_arguments(std::env::args_os().collect());
    // SAFETY: `argv` is a valid, leaked C argument list of length `argc`.
    ExitCode::from(
        unsafe { LLVMFuzzerRunDriver(&mut argc, &mut argv, LLVMFuzzerTestOneInput) } as u8
    )
}
