//! A broken set-up gets one message with its cause and cure, and status 2.

mod common;

use common::{Ran, Sandbox};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use tce::internals::compiler::{Backends, Stage};
use tce::internals::config::Config;
use tce::internals::syntax::Program;

#[track_caller]
fn assert_refused(command: &mut Command, expected: &[&str]) {
    let ran = Ran::from(command.output().unwrap()).exits(2);
    let message = ran.stderr.lines().last().unwrap();
    for part in expected {
        assert!(message.contains(part), "no `{part}` in:\n{}", ran.stderr);
    }
}

fn on_path(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path)
        .map(|directory| directory.join(name))
        .find(|file| file.is_file())
        .unwrap()
}

#[test]
fn a_missing_jdk_or_maven_is_named() {
    let sandbox = Sandbox::new();
    let mut setup = sandbox.command(&["setup"]);
    setup
        .env("PATH", sandbox.path("bin"))
        .env("TCE_CACHE", sandbox.path("cache"))
        .env_remove("JAVA_HOME");
    assert_refused(&mut setup, &["`java` was not found", "install a JDK"]);

    std::fs::create_dir(sandbox.path("bin")).unwrap();
    for tool in ["java", "javac"] {
        std::os::unix::fs::symlink(on_path(tool), sandbox.path("bin").join(tool)).unwrap();
    }
    assert_refused(&mut setup, &["`mvn` was not found", "install Maven"]);
    assert!(!sandbox.path("cache/native-2.4.20").exists());
}

#[test]
fn a_compiler_that_does_not_exist_is_named() {
    let sandbox = Sandbox::new();
    let setup = |kotlin| sandbox.command(&["setup", "--kotlin", kotlin]);
    assert_refused(&mut setup("2.99.99"), &["no Kotlin 2.99.99", "released version"]);
    assert_refused(&mut setup("latest"), &["`latest` is neither a version"]);
    assert_refused(&mut setup("."), &["no Kotlin compiler in", "kotlinc directory"]);
    sandbox.write("broken/lib/kotlin-compiler.jar", "half a jar");
    assert_refused(&mut setup("broken"), &["kotlin-compiler.jar is damaged"]);
}

#[test]
fn a_jdk_that_is_too_new_for_a_release_is_refused_with_the_cure() {
    let sandbox = Sandbox::new();
    let homes = std::fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten();
    let homes = BTreeSet::from_iter(homes.filter_map(|home| home.path().canonicalize().ok()));
    for home in homes.iter().filter(|home| home.join("bin/javac").is_file()) {
        let release = std::fs::read_to_string(home.join("release")).unwrap();
        let version = release.split("JAVA_VERSION=\"").nth(1).unwrap();
        let major: u32 = version.split(['.', '"']).next().unwrap().parse().unwrap();
        // The other tests have the JDKs that the old release knows.
        if major >= 25 {
            let mut setup = sandbox.command(&["setup", "--kotlin", "2.0.0", "--backends", "jvm"]);
            let cause = format!("Kotlin 2.0.0 is too old for JDK {major}");
            assert_refused(setup.env("JAVA_HOME", home), &[&cause, "set JAVA_HOME"]);
        }
    }
}

#[test]
fn a_fetched_compiler_runs_a_native_script_without_a_download() {
    let config = Config { backends: vec!["native".into()], ..Config::default() };
    let backend = Backends::resolve(&config).unwrap().enabled.remove(0);
    let program = Program::parse("fun box() = \"OK\"").unwrap();
    let script = backend.stock_script(&program, Stage::Run);
    assert!(script.contains("airplaneMode=true"), "{script}");
    let sandbox = Sandbox::new();
    let mut shell = sandbox.program("sh");
    shell.args(["-c", &script]).env_remove("KOTLIN_HOME");
    shell.env("KONAN_DATA_DIR", sandbox.path("konan")).env("TMPDIR", sandbox.path(""));
    let ran = Ran::from(shell.output().unwrap()).exits(0);
    assert!(ran.stdout.ends_with("SOK"), "{}", ran.stdout);
}

#[test]
fn without_a_network_the_cache_stays_clean() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.m2/settings.xml", "<settings><offline>true</offline></settings>");
    let mut setup = sandbox.command(&["setup"]);
    setup.env("TCE_CACHE", sandbox.path("cache"));
    setup.env("MAVEN_OPTS", format!("-Duser.home={}", sandbox.path("home").display()));
    assert_refused(&mut setup, &["cannot fetch Kotlin/Native 2.4.20", "check the network"]);
    assert!(sandbox.list("cache").iter().all(|item| !item.to_string_lossy().contains("native")));
}

#[test]
fn an_unwritable_cache_is_named() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("file", "");
    assert_refused(
        sandbox.command(&["setup"]).env("TCE_CACHE", file.join("cache")),
        &["cannot write to the cache", "TCE_CACHE"],
    );
}

#[test]
fn a_mistake_in_the_configuration_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("tce.toml", "backendz = []\n");
    let ran = sandbox.tce(&["setup"]).exits(2);
    assert!(ran.stderr.contains("tce.toml") && ran.stderr.contains("`backendz`"), "{}", ran.stderr);
}
