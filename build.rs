//! The binary embeds these directories, and Cargo does not see a file added to one.

#[path = "build/grammar.rs"]
mod grammar;

fn main() {
    let out = std::env::var_os("OUT_DIR").expect("Cargo runs this");
    grammar::copy_rules(out.as_ref()).expect("cannot read the Kotlin grammar's rules");
    for directory in ["corpus", "dictionaries", "forms", "harness"] {
        println!("cargo::rerun-if-changed={directory}");
    }
}
