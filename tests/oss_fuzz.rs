//! The build for OSS-Fuzz and ClusterFuzzLite.

mod common;

use common::{Ran, Sandbox, in_repository};
use tce::internals::compiler::Backends;
use tce::internals::config::Config;
use tce::internals::syntax::Platform;

#[test]
fn the_build_fuzzes_merges_and_reproduces_where_it_is_moved_to() {
    let sandbox = Sandbox::new();
    let output = sandbox.program(in_repository("scripts/check-oss-fuzz")).output().unwrap();
    assert!(Ran::from(output).exits(0).stderr.contains("the OSS-Fuzz build works"));
}

#[test]
fn the_shipped_settings_name_every_backend_but_the_variants_of_native() {
    let text = std::fs::read_to_string(in_repository(".clusterfuzzlite/tce.toml")).unwrap();
    let mut shipped = toml::from_str::<Config>(&text).unwrap().backends;
    let all = Backends::resolve(&Config::default()).unwrap().enabled.into_iter();
    let wanted = all.filter(|it| !it.is_variant || it.platform != Platform::Native);
    let mut wanted = Vec::from_iter(wanted.map(|backend| backend.name));
    shipped.sort();
    wanted.sort();
    assert_eq!(shipped, wanted);
}
