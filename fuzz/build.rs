//! Keeps the `tce` target's own coverage counters from libFuzzer; see `fuzz_targets/tce.rs`.

fn main() {
    for symbol in ["__sanitizer_cov_8bit_counters_init", "__sanitizer_cov_pcs_init"] {
        println!("cargo::rustc-link-arg-bin=tce=-Wl,--wrap={symbol}");
    }
}
