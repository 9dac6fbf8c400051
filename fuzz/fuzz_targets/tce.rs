//! Fuzzes the Kotlin compiler. Coverage comes from the compiler's probes alone.

#![no_main]

#[path = "../../src/libfuzzer.rs"]
mod libfuzzer;

// cargo-fuzz instruments our own code too. The linker sends its registrations here, to nowhere.
#[unsafe(no_mangle)]
extern "C" fn __wrap___sanitizer_cov_8bit_counters_init(_start: *mut u8, _end: *mut u8) {}

#[unsafe(no_mangle)]
extern "C" fn __wrap___sanitizer_cov_pcs_init(_start: *const usize, _end: *const usize) {}

/// A campaign's state lives until the process exits, which LeakSanitizer would report as a failure.
#[unsafe(no_mangle)]
extern "C" fn __lsan_is_turned_off() -> std::ffi::c_int {
    1
}
