//! Refuses systems that `tce` does not run on, and tells Cargo what the binary embeds.

#[path = "build/grammar.rs"]
mod grammar;

fn main() {
    if let Some(system) = std::env::var("CARGO_CFG_TARGET_OS").ok().filter(|os| os != "linux") {
        println!(
            "cargo::error=tce runs on Linux on x86-64, not on {system}; use a container, a virtual machine or WSL 2"
        );
        return;
    }
    let out = std::env::var_os("OUT_DIR").expect("Cargo runs this");
    grammar::copy_rules(out.as_ref()).expect("cannot read the Kotlin grammar's rules");
    // Cargo does not see a file added to an embedded directory.
    for directory in ["corpus", "dictionaries", "forms", "harness", "trophies"] {
        println!("cargo::rerun-if-changed={directory}");
    }
}
