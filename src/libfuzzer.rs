//! The symbols that libFuzzer looks for. The `tce` binary and the `tce` fuzz target both include
//! this file; it is not part of the library, which other fuzz targets link.

#![allow(unsafe_code)]

use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator};
use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStringExt;
use std::sync::{Mutex, PoisonError};
use tce::target::Target;

unsafe extern "C" {
    // The fuzz target is linked with `--wrap` on these two, to keep its own counters out.
    #[cfg_attr(fuzzing, link_name = "__real___sanitizer_cov_8bit_counters_init")]
    fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8);
    #[cfg_attr(fuzzing, link_name = "__real___sanitizer_cov_pcs_init")]
    fn __sanitizer_cov_pcs_init(start: *const [usize; 2], end: *const [usize; 2]);
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

struct State {
    target: Target,
    /// A counter a probe, which libFuzzer reads and clears between callbacks.
    counters: *mut [u8],
}

// SAFETY: the counters are leaked, and only libFuzzer's main thread makes callbacks.
unsafe impl Send for State {}

static STATE: Mutex<Option<State>> = Mutex::new(None);

fn with_state<T>(callback: impl FnOnce(&mut State) -> T) -> T {
    callback(
        STATE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_mut()
            .expect("libFuzzer initialises first"),
    )
}

/// A C `argv` that lives as long as the process, and its length.
pub fn leak_arguments(arguments: Vec<std::ffi::OsString>) -> (c_int, *mut *mut c_char) {
    let strings =
        arguments.into_iter().filter_map(|argument| CString::new(argument.into_vec()).ok());
    let pointers =
        strings.map(CString::into_raw).chain([std::ptr::null_mut()]).collect::<Vec<_>>().leak();
    ((pointers.len() - 1) as c_int, pointers.as_mut_ptr())
}

/// Written out because the one that `fuzz_target!` makes cannot change the command line.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerInitialize(argc: *mut c_int, argv: *mut *mut *mut c_char) -> c_int {
    extern "C" fn finish() {
        tce::target::finish_campaign();
    }
    let (mut target, arguments) = Target::start(std::env::args_os().collect());
    atexit(finish);
    let probes = target.probe_count().max(1);
    let counters: *mut [u8] = vec![0; probes].leak();
    // With a made-up address for each counter, `cov:` counts probes.
    let addresses =
        (0..probes).map(|probe| [0x1000 + 16 * probe, 0]).collect::<Vec<_>>().leak().as_ptr_range();
    // SAFETY: libFuzzer passes valid pointers, and everything handed to it is leaked.
    unsafe {
        (*argc, *argv) = leak_arguments(arguments);
        __sanitizer_cov_8bit_counters_init(counters.cast(), counters.cast::<u8>().add(probes));
        __sanitizer_cov_pcs_init(addresses.start, addresses.end);
    }
    *STATE.lock().unwrap_or_else(PoisonError::into_inner) = Some(State { target, counters });
    0
}

/// What libfuzzer-sys's `LLVMFuzzerTestOneInput` calls.
#[unsafe(no_mangle)]
#[allow(improper_ctypes_definitions)]
extern "C" fn rust_fuzzer_test_input(input: &[u8]) -> c_int {
    hide_stack_depth();
    // SAFETY: libFuzzer does not touch the counters during a callback.
    let is_valid = with_state(|state| state.target.execute(input, unsafe { &mut *state.counters }));
    if is_valid { Corpus::Keep } else { Corpus::Reject }.to_libfuzzer_code()
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let parent = data[..size].to_vec();
    with_state(|state| state.target.mutate(&parent, None, &mut data[..max_size], seed))
});

fuzz_crossover!(|parent: &[u8], partner: &[u8], output: &mut [u8], seed: u32| {
    with_state(|state| state.target.mutate(parent, Some(partner), output, seed))
});

/// cargo-fuzz makes the depth of our own stack a feature. From zero it can go no lower, so it is
/// the same for every input.
fn hide_stack_depth() {
    #[cfg(all(fuzzing, target_arch = "x86_64", target_os = "linux"))]
    // SAFETY: this stores to a thread-local word of libFuzzer's, which stable Rust cannot name.
    unsafe {
        std::arch::asm!(
            "mov {offset}, qword ptr [rip + __sancov_lowest_stack@GOTTPOFF]",
            "mov qword ptr fs:[{offset}], 0",
            offset = out(reg) _,
            options(nostack),
        );
    }
}
