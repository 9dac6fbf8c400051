//! The crate as others get it: installed from its package, and as a library.

mod common;

use common::{Ran, Sandbox, in_repository};
use rustix::process::{Pid, Signal, kill_process};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

#[track_caller]
fn succeeds(command: &mut Command) -> Ran {
    Ran::from(command.output().unwrap()).exits(0)
}

/// The directory that this test was built in.
fn built() -> &'static Path {
    Path::new(env!("OUT_DIR")).ancestors().nth(3).unwrap()
}

#[test]
fn the_package_installs_on_stable_rust_and_fuzzes_without_its_sources() {
    let sandbox = Sandbox::new();
    let cargo = |arguments: &[&str]| {
        let mut cargo = sandbox.program(env!("CARGO"));
        cargo.args(arguments).args(["--quiet", "--locked"]).env("RUSTC_BOOTSTRAP", "-1");
        cargo
    };
    let mut package = cargo(&["package", "--no-verify", "--allow-dirty"]);
    succeeds(package.arg("--target-dir").arg(sandbox.path("build")).current_dir(in_repository("")));
    let name = concat!("tce-", env!("CARGO_PKG_VERSION"));
    succeeds(sandbox.program("tar").args(["-xf", &format!("build/package/{name}.crate")]));

    // The dependencies are built already, but other tests use that directory, so this takes a copy.
    let copy = "mkdir -p build/debug/deps && cp -a \"$0\"/{.fingerprint,build} build/debug && \
                find \"$0\"/deps -name '*.*' ! -name '*tce-*' -exec cp -at build/debug/deps {} +";
    sandbox.program("bash").args(["-c", copy]).arg(built()).status().unwrap();
    succeeds(&mut cargo(&["install", "--debug", "--target-dir=build", "--root=.", "--path", name]));
    for directory in [name, "build"] {
        std::fs::remove_dir_all(sandbox.path(directory)).unwrap();
    }

    let mut fuzz = sandbox.program(sandbox.path("bin/tce"));
    fuzz.args(["fuzz", "--backends", "jvm", "--jobs", "1", "--time", "900", "--out", "night"]);
    let mut campaign = fuzz.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while statistic(&sandbox.path("night"), "programs") == 0
        && campaign.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(200));
    }
    let _ = kill_process(Pid::from_child(&campaign), Signal::INT);
    let ran = Ran::from(campaign.wait_with_output().unwrap());
    assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
    assert!(statistic(&sandbox.path("night"), "coverage") > 10_000, "{}", ran.stderr);
    assert!(sandbox.path("night/corpus").is_dir() && sandbox.path("night/report.html").is_file());
}

fn statistic(out: &Path, name: &str) -> u64 {
    let stats = std::fs::read(out.join("stats.json")).unwrap_or_default();
    let stats: serde_json::Value = serde_json::from_slice(&stats).unwrap_or_default();
    stats[name].as_u64().unwrap_or_default()
}

#[test]
fn another_system_is_told_why_it_cannot_build() {
    let ours =
        std::fs::read_dir(built().join("build")).unwrap().flatten().filter_map(|directory| {
            let script = directory.path().join("build-script-build");
            let is_ours = directory.file_name().to_string_lossy().starts_with("tce-");
            Some((script.metadata().ok().filter(|_| is_ours)?.modified().unwrap(), script))
        });
    let ran = succeeds(Command::new(ours.max().unwrap().1).env("CARGO_CFG_TARGET_OS", "macos"));
    assert!(ran.stdout.starts_with("cargo::error=tce runs on Linux on x86-64, not on macos"));
}

#[test]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("tce.bash", sandbox.tce(&["completions", "bash"]).exits(0).stdout);
    let script = "source tce.bash; COMP_WORDS=(tce fuzz --rep); COMP_CWORD=2; _tce tce --rep fuzz; \
                  echo \"${COMPREPLY[@]}\"";
    assert_eq!(succeeds(sandbox.program("bash").args(["-c", script])).stdout, "--replay\n");
}

#[test]
fn the_library_gives_the_same_mutant_for_the_same_seed() {
    let parent = std::fs::read(in_repository("tests/fixtures/campaign/seeds/shapes.kt")).unwrap();
    let mut mutator = tce::Mutator::new().unwrap();
    let mut mutant = |seed| mutator.mutate(&parent, seed).unwrap().unwrap();
    let (first, second) = (mutant(1), mutant(2));
    assert!(first != second && first.as_bytes() != parent && first.contains("fun box()"));
    assert_eq!(mutant(1), first);
}
