//! Compilers and runners that are slow, hang, run out of memory or are killed.

use super::*;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use std::path::Path;

/// A program whose type, and the time that it takes to infer, doubles with each level.
fn doubling(levels: usize, copies: usize) -> String {
    let calls = ("twice(".repeat(levels) + "1" + &")".repeat(levels) + "; ").repeat(copies);
    format!("fun <T> twice(x: T) = x to x\nfun box() {{ {calls} }}")
}

#[test]
fn a_compiler_that_hangs_is_replaced_and_spares_the_neighbours() {
    for coverage in [false, true] {
        let mut session = Session::new(&Config { compile_timeout: 3, ..config("") }).unwrap();
        let request = Request { coverage, ..Request::to(Stage::Check) };
        let mut check = |texts: &[&str]| compile_in(&mut session, &backend("jvm"), texts, request);
        check(&[OK]);
        let outcomes = check(&[OK, &doubling(60, 1)]);
        assert_eq!(outcomes.iter().map(summary).collect::<Vec<_>>(), ["Accepted", "TimedOut"]);
        // Probes tell which program held the batch up, so its limit is not waited out again.
        assert_eq!(outcomes[1].cost.as_secs() < 3, coverage, "{outcomes:?}");
    }
}

#[test]
fn a_program_that_is_far_slower_than_its_size_explains_is_told_from_its_batch() {
    let (jvm, request) = (backend("jvm"), Request { coverage: true, ..Request::to(Stage::Check) });
    // The time grows with the copies, so no step gets from acceptable to the batch's limit.
    let mut copies = (2..9).map(|power| 1 << power);
    let first_not_accepted = copies.find_map(|copies| {
        let mut outcomes = compile(&jvm, &[OK, &doubling(13, copies)], request);
        assert_eq!(outcomes[0].compilation, Compilation::Accepted);
        Some(outcomes.remove(1).compilation).filter(|it| *it != Compilation::Accepted)
    });
    let Some(Compilation::TooSlow(Slowness { own, ordinary })) = first_not_accepted else {
        panic!("{first_not_accepted:?}");
    };
    assert!(own.as_secs() >= 10 && own >= 20 * ordinary, "{own:?} {ordinary:?}");
}

#[test]
fn a_compiler_that_runs_out_of_memory_gives_no_verdict() {
    let doubled = (1..32).map(|n| format!("const val s{n} = s{0} + s{0}\n", n - 1));
    let huge = format!("const val s0 = \"ab\"\n{}", doubled.collect::<String>());
    let outcomes = compile(&backend("jvm"), &[&huge], Request::to(Stage::Compile));
    assert!(matches!(outcomes[0].compilation, Compilation::Exhausted(_)), "{outcomes:.300?}");
}

#[test]
fn a_killed_node_is_replaced() {
    // The old JS backend is the quickest to start.
    let js = backend_of("1.4.10", "js");
    let mut session = Session::new(&config("")).unwrap();
    let mut runs = 0;
    session.tamper_with_code(move |code| {
        runs += 1;
        let nodes = children_of_session(&code.files[0], "runner.js");
        assert_eq!(nodes.len(), runs - 1);
        nodes.into_iter().for_each(kill_and_await);
    });
    let outcomes = compile_in(&mut session, &js, &[OK, OK], Request::to(Stage::Run));
    assert_eq!(outcomes.iter().map(summary).collect::<Vec<_>>(), ["OK", "OK"]);
}

/// The processes that have `word` in their command and work in the scratch directory with `file`.
fn children_of_session(file: &Path, word: &str) -> Vec<i32> {
    let is_scratch = |path: &&Path| path.join("lock").exists();
    let scratch = file.ancestors().find(is_scratch).unwrap();
    let matching = |process: std::fs::DirEntry| {
        let command = std::fs::read_to_string(process.path().join("cmdline")).ok()?;
        let is_ours = process.path().join("cwd").read_link().ok()?.starts_with(scratch);
        process.file_name().to_str()?.parse().ok().filter(|_| is_ours && command.contains(word))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(matching).collect()
}

#[test]
fn a_killed_compiler_is_tried_once_more() {
    let jvm = backend_of("1.4.10", "jvm");
    let mut session = Session::new(&config("")).unwrap();
    let (files, seen) = std::sync::mpsc::channel();
    session.tamper_with_code(move |code| files.send(code.files[0].clone()).unwrap());
    compile_in(&mut session, &jvm, &[OK], Request::to(Stage::Run));
    let file = seen.recv().unwrap();
    let is_at_work = |pid: &i32| {
        let open = std::fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
        open.filter_map(|it| it.path().read_link().ok()).any(|it| it.ends_with("kotlin-test.jar"))
    };
    // A new compiler that has opened `kotlin.test` has seconds of work before it.
    let mut compile_with_kills = |kills: usize| {
        children_of_session(&file, "tce.host.Main").into_iter().for_each(kill_and_await);
        std::thread::scope(|scope| {
            let request = Request::to(Stage::Run);
            let (session, jvm) = (&mut session, &jvm);
            let compiling = scope.spawn(move || compile_in(session, jvm, &[OK], request));
            let mut killed = Vec::new();
            while killed.len() < kills && !compiling.is_finished() {
                let hosts = children_of_session(&file, "tce.host.Main").into_iter();
                if let Some(pid) = hosts.filter(is_at_work).find(|pid| !killed.contains(pid)) {
                    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
                    killed.push(pid);
                }
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            assert_eq!(killed.len(), kills);
            summary(&compiling.join().unwrap()[0])
        })
    };
    assert_eq!(compile_with_kills(1), "OK");
    let twice = compile_with_kills(2);
    assert!(twice.starts_with("Exhausted(\"the compiler was killed"), "{twice}");
}

fn kill_and_await(pid: i32) {
    let pid = Pid::from_raw(pid).unwrap();
    kill_process(pid, Signal::KILL).unwrap();
    waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
}
