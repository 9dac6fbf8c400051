//! `tce fuzz` against the real compiler, faults included.

mod common;

use common::{Ran, Sandbox, in_repository};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::File;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

/// Only a bound on a broken test; nothing here is timed.
const PATIENCE: Duration = Duration::from_secs(900);

struct Running<'a> {
    sandbox: &'a Sandbox,
    child: Child,
}

impl<'a> Running<'a> {
    fn start(sandbox: &'a Sandbox, arguments: &[&str]) -> Self {
        let seeds = in_repository("tests/fixtures/campaign/seeds");
        let _ = std::fs::remove_file(sandbox.path("out/stats.json"));
        std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
        let mut command =
            sandbox.command(&["fuzz", "--out", "out", "--jobs", "1", "--time", "1200", "--seeds"]);
        command.arg(seeds).args(arguments).env("TMPDIR", sandbox.path("tmp"));
        command.stdout(Stdio::null()).stderr(File::create(sandbox.path("log")).unwrap());
        Self { sandbox, child: command.spawn().unwrap() }
    }

    #[track_caller]
    fn wait_until(&mut self, condition: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let stats = std::fs::read(self.sandbox.path("out/stats.json")).ok();
            if let Some(stats) =
                stats.map(|bytes| serde_json::from_slice(&bytes).unwrap()).filter(&condition)
            {
                return stats;
            }
            let is_alive = self.child.try_wait().unwrap().is_none();
            assert!(is_alive && started.elapsed() < PATIENCE, "{}", self.sandbox.read("log"));
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn children(&self) -> Vec<i32> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let lists = threads
            .flatten()
            .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
        lists
            .collect::<Vec<_>>()
            .join(" ")
            .split_whitespace()
            .map(|pid| pid.parse().unwrap())
            .collect()
    }

    /// Sends `signal`, and waits for the campaign and all its children to end.
    fn stop(mut self, signal: Signal) -> Ran {
        let children = self.children();
        assert!(!children.is_empty());
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        let code = self.child.wait().unwrap().code();
        let started = Instant::now();
        while let Some(pid) = children.iter().find(|&&pid| !command_line(pid).is_empty()) {
            assert!(
                started.elapsed() < Duration::from_secs(60),
                "left running: {}",
                command_line(*pid)
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        Ran { code, stdout: String::new(), stderr: self.sandbox.read("log") }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Empty once the process has ended.
fn command_line(pid: i32) -> String {
    String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default())
        .into_owned()
}

fn count(stats: &Value, field: &str) -> u64 {
    stats[field].as_u64().unwrap()
}

#[test]
fn a_campaign_finds_crashes_grows_its_corpus_and_resumes() {
    let sandbox = Sandbox::new();
    for name in ["native.kt", "jvm.kt"] {
        let crash =
            std::fs::read_to_string(in_repository("tests/fixtures/campaign/crashes").join(name))
                .unwrap();
        sandbox.write(&format!("more/{name}"), &crash);
        sandbox.write(&format!("more/again-{name}"), crash + "val another = 1\n");
    }
    sandbox.write("more/rejected.kt", "fun box(): String = 1");
    sandbox.write("more/picture.kt", [0x89, b'P', b'N', b'G', 0]);
    let arguments = ["--backends", "native,jvm", "--seeds", "more"];

    let mut campaign = Running::start(&sandbox, &arguments);
    let stats = campaign
        .wait_until(|stats| count(stats, "kept") > 0 && !sandbox.list("out/corpus").is_empty());
    assert!(count(&stats, "seed_coverage") > 50_000 && count(&stats, "compared") > 0, "{stats}");
    let second = sandbox.tce(&["fuzz", "--out", "out", "--backends", "jvm"]).exits(2);
    assert!(second.stderr.contains("another campaign is using out"), "{}", second.stderr);
    let ended = campaign.stop(Signal::INT).exits(1);
    assert!(
        ended.stderr.contains("new finding") && ended.stderr.contains("done:"),
        "{}",
        ended.stderr
    );
    assert_eq!(sandbox.list("tmp"), Vec::<std::path::PathBuf>::new());

    let findings = sandbox.tce(&["findings", "--out", "out", "--json"]).json_lines();
    for (backend, marker) in [("native", "BREAK_OR_CONTINUE"), ("jvm", "NO_VALUE_FOR_PARAMETER")] {
        let shows =
            |finding: &&Value| sandbox.read(finding["file"].as_str().unwrap()).contains(marker);
        let stored: Vec<&Value> = findings.iter().filter(shows).collect();
        assert_eq!(stored.len(), 1, "{findings:?}");
        assert_eq!(
            (&stored[0]["verdict"], &stored[0]["backend"]),
            (&"crash".into(), &backend.into())
        );
    }
    let corpus = sandbox.list("out/corpus");
    let checked = sandbox.tce(&["check", "--json", "--backends", "jvm", "out/corpus"]).json_lines();
    assert_eq!(checked.len(), corpus.len());
    assert!(checked.iter().all(|line| line["verdict"] != "rejected"), "{checked:?}");

    let mut resumed = Running::start(&sandbox, &arguments);
    let again = resumed.wait_until(|stats| count(stats, "seed_coverage") > 0);
    assert!(count(&again, "seed_coverage") > count(&stats, "seed_coverage"), "{again}");
    assert_eq!(
        (count(&again, "findings"), count(&again, "new_findings")),
        (findings.len() as u64, 0)
    );
    resumed.stop(Signal::KILL);
    assert!(corpus.iter().all(|entry| entry.exists()));
}

#[test]
fn a_killed_compiler_is_replaced_and_is_no_finding() {
    let sandbox = Sandbox::new();
    let mut campaign = Running::start(&sandbox, &["--backends", "jvm", "--strategy", "tce"]);
    let before = campaign.wait_until(|stats| count(stats, "programs") > 0);
    let jvms: Vec<i32> =
        campaign.children().into_iter().filter(|&pid| command_line(pid).contains("java")).collect();
    assert!(!jvms.is_empty());
    for pid in jvms {
        let _ = kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL);
    }
    campaign.wait_until(|stats| count(stats, "valid") > count(&before, "valid") + 40);
    let log = campaign.stop(Signal::TERM).stderr;
    assert!(log.contains("done:") && !log.contains("CompilerDied"), "{log}");
}

#[test]
fn a_full_disk_ends_the_campaign_with_the_cause_and_is_no_finding() {
    for (full, out, scratch) in [("out", "disk/out", "."), ("tce-scratch", "out", "disk")] {
        let sandbox = Sandbox::new();
        // A small disk of its own, which fills once the campaign has begun.
        let script = r#"mkdir disk && mount -t tmpfs -o size=64m none disk || exit 9
            TMPDIR=$PWD/$2 "$0" fuzz --backends jvm --jobs 1 --time 600 --out "$1" --seeds "$3" &
            until [ -e "$1/stats.json" ] || ! kill -0 $!; do sleep 0.1; done
            cat /dev/zero >disk/filler
            wait $!; status=$?
            ls -A disk; cat "$1/stats.json" >last.json; "$0" findings --out "$1" --json; exit $status"#;
        let mut command = sandbox.program("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_tce")]);
        command.args([out, scratch]).arg(in_repository("tests/fixtures/campaign/seeds"));
        let ran = Ran::from(command.output().unwrap()).exits(2);
        let says_why = |line: &str| {
            line.contains(full) && (line.contains("is full") || line.contains("No space left"))
        };
        assert!(ran.stderr.lines().any(says_why), "{}", ran.stderr);
        assert!(!ran.stdout.contains("scratch") && !ran.stdout.contains('{'), "{}", ran.stdout);
        serde_json::from_str::<Value>(&sandbox.read("last.json")).unwrap();
    }
}

#[test]
fn seeds_that_all_fail_end_the_campaign_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/empty.kt", "");
    let ran = sandbox.tce(&["fuzz", "--backends", "jvm", "--seeds", "seeds"]).exits(2);
    assert!(
        ran.stderr.contains("empty.kt: it holds no code") && ran.stderr.contains("accepts none"),
        "{}",
        ran.stderr
    );
}
