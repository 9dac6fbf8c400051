//! How another fuzz target uses `tce::Mutator`. The tool under test here is tree-sitter's Kotlin
//! parser, whose every node must lie inside its parent; put your formatter or analyser in its place.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use std::sync::{LazyLock, Mutex};
use tree_sitter::{Node, Parser};

static MUTATOR: LazyLock<Mutex<tce::Mutator>> =
    LazyLock::new(|| Mutex::new(tce::Mutator::new().expect("tce cannot be set up")));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mutant = MUTATOR.lock().unwrap().mutate(&data[..size], seed.into());
    match mutant.expect("the compiler cannot be run") {
        Some(mutant) if mutant.len() <= max_size => {
            data[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        _ => size,
    }
});

fuzz_target!(|source: &[u8]| {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_kotlin::LANGUAGE.into()).unwrap();
    check_nesting(parser.parse(source, None).unwrap().root_node());
});

fn check_nesting(parent: Node) {
    for child in parent.children(&mut parent.walk()) {
        assert!(parent.start_byte() <= child.start_byte() && child.end_byte() <= parent.end_byte());
        check_nesting(child);
    }
}
