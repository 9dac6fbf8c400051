//! The binary embeds these directories, and Cargo does not see a file added to one.

fn main() {
    for directory in ["corpus", "dictionaries", "forms", "harness"] {
        println!("cargo::rerun-if-changed={directory}");
    }
}
