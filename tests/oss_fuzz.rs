//! The build for OSS-Fuzz and ClusterFuzzLite.

mod common;

use common::{Ran, Sandbox, in_repository};

#[test]
fn the_build_fuzzes_merges_and_reproduces_where_it_is_moved_to() {
    let sandbox = Sandbox::new();
    let output = sandbox.program(in_repository("scripts/check-oss-fuzz")).output().unwrap();
    assert!(Ran::from(output).exits(0).stderr.contains("the OSS-Fuzz build works"));
}
