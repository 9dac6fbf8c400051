//! A broken set-up gets one message with its cause and cure, and status 2.

mod common;

use common::{Ran, Sandbox};
use std::path::PathBuf;
use std::process::Command;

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
