//! `tce fuzz` against the real compiler, faults included.

mod common;

use common::{Ran, Sandbox, in_repository};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Only a bound on a broken test; nothing here is timed.
const PATIENCE: Duration = Duration::from_secs(900);

const SEEDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/campaign/seeds");

struct Running<'a> {
    sandbox: &'a Sandbox,
    child: Child,
}

impl<'a> Running<'a> {
    fn start(sandbox: &'a Sandbox, arguments: &[&str]) -> Self {
        let _ = std::fs::remove_file(sandbox.path("out/stats.json"));
        std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
        let mut command =
            sandbox.command(&["fuzz", "--out", "out", "--jobs", "1", "--time", "1200"]);
        command.args(arguments).env("TMPDIR", sandbox.path("tmp"));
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

/// What is seen of one campaign on two backends, which is interrupted, resumed and killed.
struct Observed {
    stats: Value,
    ended: Ran,
    rival: Ran,
    scratch_files: usize,
    /// Each with the text of its program.
    findings: Vec<(Value, String)>,
    corpus: Vec<PathBuf>,
    corpus_verdicts: Vec<Value>,
    resumed_stats: Value,
    corpus_after_kill: Vec<PathBuf>,
    /// What `tce coverage` prints for one class, and its LCOV.
    listing: (String, String),
}

static CAMPAIGN: LazyLock<Observed> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    for name in ["native.kt", "jvm.kt"] {
        let crash = in_repository("tests/fixtures/campaign/crashes").join(name);
        let crash = std::fs::read_to_string(crash).unwrap();
        sandbox.write(&format!("more/{name}"), &crash);
        sandbox.write(&format!("more/again-{name}"), crash + "val another = 1\n");
    }
    sandbox.write("more/rejected.kt", "fun box(): String = 1");
    sandbox.write("more/picture.kt", [0x89, b'P', b'N', b'G', 0]);
    let arguments = ["--backends", "native,jvm", "--seeds", SEEDS, "--seeds", "more"];

    let mut campaign = Running::start(&sandbox, &arguments);
    let stats = campaign.wait_until(|it| {
        count(it, "kept") > 0 && count(it, "compared") > 0 && !sandbox.list("out/corpus").is_empty()
    });
    let rival = sandbox.tce(&["fuzz", "--out", "out", "--backends", "jvm"]);
    let ended = campaign.stop(Signal::INT);
    let (scratch_files, corpus) = (sandbox.list("tmp").len(), sandbox.list("out/corpus"));
    let findings = sandbox.tce(&["findings", "--out", "out", "--json"]).json_lines();
    let with_text = |it: &Value| (it.clone(), sandbox.read(it["file"].as_str().unwrap()));
    let findings = findings.iter().map(with_text).collect();
    let checked = sandbox.tce(&["check", "--json", "--backends", "jvm", "out/corpus"]).json_lines();

    let focus = ["--focus", "ForLoopsLowering", "--focus", "JsDefaultArgumentStubGenerator"];
    let listed =
        sandbox.tce(&[&["coverage", "--out", "out", "--lcov", "info"][..], &focus].concat());
    let listing = (listed.exits(0).stdout, sandbox.read("info"));

    let mut resumed = Running::start(&sandbox, &[&arguments[..], &focus].concat());
    let resumed_stats = resumed.wait_until(|stats| count(stats, "seed_coverage") > 0);
    resumed.stop(Signal::KILL);
    Observed {
        stats,
        ended,
        rival,
        scratch_files,
        findings,
        corpus,
        corpus_verdicts: checked.iter().map(|line| line["verdict"].clone()).collect(),
        resumed_stats,
        listing,
        corpus_after_kill: sandbox.list("out/corpus"),
    }
});

#[test]
fn each_crash_among_the_seeds_is_one_finding() {
    let Observed { findings, ended, .. } = &*CAMPAIGN;
    assert!(ended.code == Some(1) && ended.stderr.contains("new finding"), "{}", ended.stderr);
    for (backend, marker) in [("native", "BREAK_OR_CONTINUE"), ("jvm", "NO_VALUE_FOR_PARAMETER")] {
        let stored = Vec::from_iter(findings.iter().filter(|(_, text)| text.contains(marker)));
        let [(finding, _)] = stored[..] else { panic!("{findings:?}") };
        assert_eq!((&finding["verdict"], &finding["backend"]), (&"crash".into(), &backend.into()));
    }
}

#[test]
fn the_corpus_grows_by_valid_programs() {
    let Observed { corpus, corpus_verdicts: verdicts, .. } = &*CAMPAIGN;
    assert!(!corpus.is_empty() && verdicts.len() == corpus.len());
    assert!(verdicts.iter().all(|verdict| verdict != "rejected"), "{verdicts:?}");
}

#[test]
fn the_statistics_account_for_every_mutant_and_its_time() {
    let stats = &CAMPAIGN.stats;
    assert!(count(stats, "seed_coverage") > 50_000 && count(stats, "compared") > 0, "{stats}");
    let sources = || stats["sources"].as_object().unwrap().values();
    assert_eq!(sources().map(|it| count(it, "programs")).sum::<u64>(), count(stats, "programs"));
    assert!(sources().map(|it| it["cpu_seconds"].as_f64().unwrap()).sum::<f64>() > 1.0, "{stats}");
    assert!(stats["seconds_spent"]["excuses"].is_f64() && stats["unconfirmed"].is_u64(), "{stats}");
    for backend in ["native", "jvm"].map(|name| &stats["by_backend"][name]) {
        assert!(
            count(backend, "programs") > 0 && backend["cpu_seconds"].as_f64() > Some(0.0),
            "{stats}"
        );
    }
    assert_eq!(count(stats, "mutator_panics"), 0);
}

#[test]
fn coverage_is_listed_by_method_and_line_and_the_focus_is_counted() {
    let Observed { listing: (text, lcov), resumed_stats, stats, .. } = &*CAMPAIGN;
    let file = "org/jetbrains/kotlin/backend/common/lower/loops/ForLoopsLowering.kt";
    let state_of =
        |method: &str| text.lines().find(|it| it.contains(method))?.split_whitespace().next();
    assert!(
        text.contains(file) && text.contains("  unreached ") && !text.contains("FirFile"),
        "{text}"
    );
    assert!(
        matches!(state_of("ForLoopsLowering.lower at line"), Some("reached" | "partly")),
        "{text}"
    );
    assert!([&format!("SF:{file}\n"), ",0\n", ",1\n"].iter().all(|it| lcov.contains(it)), "{lcov}");
    let focus = &resumed_stats["focus"];
    assert!((1..count(focus, "probes")).contains(&count(focus, "hit")) && stats["focus"].is_null());
}

#[test]
fn an_interrupted_campaign_sums_up_and_leaves_no_scratch_files() {
    let log = &CAMPAIGN.ended.stderr;
    assert!(log.contains("done:") && log.contains("have not met every backend"), "{log}");
    assert!(!log.contains("no mutant"), "{log}");
    assert_eq!(CAMPAIGN.scratch_files, 0);
}

#[test]
fn a_second_campaign_on_the_directory_is_refused() {
    let Ran { code, stderr, .. } = &CAMPAIGN.rival;
    assert!(*code == Some(2) && stderr.contains("another campaign is using out"), "{stderr}");
}

#[test]
fn a_resumed_campaign_has_the_corpus_and_calls_no_old_finding_new() {
    let Observed { stats, resumed_stats: again, findings, .. } = &*CAMPAIGN;
    assert!(count(again, "seed_coverage") > count(stats, "seed_coverage"), "{again}");
    assert_eq!(
        (count(again, "findings"), count(again, "new_findings")),
        (findings.len() as u64, 0)
    );
}

#[test]
fn a_killed_campaign_loses_no_entry() {
    assert!(CAMPAIGN.corpus.iter().all(|entry| CAMPAIGN.corpus_after_kill.contains(entry)));
}

#[test]
fn a_campaign_that_ends_while_loading_fails_and_counts_the_seeds_left() {
    let sandbox = Sandbox::new();
    // The comment keeps the seed out of the cache.
    sandbox.write("seeds/new.kt", format!("fun box() = \"OK\" // {:?}", sandbox.path("")));
    let ran =
        sandbox.tce(&["fuzz", "--backends", "jvm", "--seeds", "seeds", "--time", "0"]).exits(2);
    for words in
        ["no mutant was judged", "while it loaded", "1 seeds and 0 corpus entries have not"]
    {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn a_campaign_whose_strategy_makes_nothing_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("seeds/no-variables.kt", "fun box() = \"OK\"");
    let arguments = ["--backends", "jvm", "--strategy", "spe", "--seeds", "seeds"];
    let mut campaign = Running::start(&sandbox, &arguments);
    campaign.wait_until(|stats| stats["seconds_spent"]["fuzzing"].is_f64());
    let log = campaign.stop(Signal::INT).exits(2).stderr;
    assert!(log.contains("no mutant was judged: the strategy made nothing"), "{log}");
}

#[test]
fn a_generator_fuzzes_without_seeds() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("none")).unwrap();
    let arguments = ["--backends", "jvm", "--strategy", "g", "--seeds", "none"];
    let mut campaign = Running::start(&sandbox, &arguments);
    let stats = campaign.wait_until(|it| count(it, "programs") > 0);
    assert_eq!(stats["sources"]["derive"]["programs"], stats["programs"]);
}

#[test]
fn a_killed_compiler_is_replaced_and_is_no_finding() {
    let sandbox = Sandbox::new();
    let mut campaign =
        Running::start(&sandbox, &["--backends", "jvm", "--strategy", "tce", "--seeds", SEEDS]);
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
        command.args([out, scratch]).arg(SEEDS);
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
