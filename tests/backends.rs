//! Every backend against the real compiler. Tests share one session, since a JVM is slow to warm.

mod common;
#[path = "backends/confinement.rs"]
mod confinement;
#[path = "common/stock.rs"]
mod stock;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use tce::internals::compiler::*;
use tce::internals::config::{BackendConfig, Config};
use tce::internals::syntax::{Platform, Program};

fn config(backends: &str) -> Config {
    let mut config = Config { run_timeout: 1, ..Config::default() };
    config.set_backends(backends);
    config
}

fn backend(name: &str) -> Backend {
    let backend = Backends::resolve(&config(name)).unwrap().enabled.remove(0);
    assert_eq!(backend.cannot_run, None);
    backend
}

fn compile_in(
    session: &mut Session,
    backend: &Backend,
    texts: &[&str],
    request: Request,
) -> Vec<Outcome> {
    let programs: Vec<Program> = texts.iter().map(|&text| Program::parse(text).unwrap()).collect();
    session.compile(backend, &programs.iter().collect::<Vec<_>>(), request).unwrap()
}

fn compile(backend: &Backend, texts: &[&str], request: Request) -> Vec<Outcome> {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&config("")).unwrap().into());
    compile_in(&mut SESSION.lock().unwrap_or_else(PoisonError::into_inner), backend, texts, request)
}

fn summary(outcome: &Outcome) -> String {
    let Some(Run { ending, output }) = &outcome.run else {
        return match &outcome.compilation {
            Compilation::Rejected(errors) => {
                format!("{} at {:?}", errors[0].name, errors[0].offset)
            }
            Compilation::Crashed(crash) if crash.after_frontend => "backend crash".into(),
            other => format!("{other:?}"),
        };
    };
    let ending = match ending {
        Ending::Returned(Some(text)) => text.clone(),
        Ending::Threw { class, .. } | Ending::Invalid { class, .. } => class.clone(),
        Ending::Exhausted(_) => "exhausted".into(),
        Ending::Refused(_) => "refused".into(),
        other => format!("{other:?}"),
    };
    ending + &output.lines().take(2).map(|line| format!(" | {line}")).collect::<String>()
}

/// Runs the programs together, and compares the summary of each with the one beside it.
#[track_caller]
fn check(backend: &Backend, cases: &[(&str, &str)]) {
    let texts: Vec<&str> = cases.iter().map(|case| case.0).collect();
    let outcomes = compile(backend, &texts, Request::to(Stage::Run));
    let wrong: Vec<String> = (cases.iter().zip(&outcomes))
        .filter(|((_, expected), outcome)| summary(outcome) != *expected)
        .map(|((text, expected), outcome)| {
            format!("{text}\nexpected {expected}, got {:.600}", format!("{outcome:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "on {}:\n{}", backend.name, wrong.join("\n\n"));
}

const OK: &str = "fun box() = \"OK\"";
const CRASH: &str = "@Suppress(\"UNRESOLVED_REFERENCE\")\nfun box() = missing().toString()";

const ON_EVERY_PLATFORM: &[(&str, &str)] = &[
    ("fun box(): String { println(\"é\"); print('\\uD800'); return \"OK\" }", "OK | é | \u{FFFD}"),
    ("val é = 1; fun box(): String = nothing", "UNRESOLVED_REFERENCE at Some(32)"),
    (CRASH, "backend crash"),
    ("class String\nfun println() {}\nfun main() {}\nfun box() = 1", "Returned(None)"),
    ("class Box { fun box() = 1 }", "NoEntryPoint"),
    ("suspend fun box() = 1", "NoEntryPoint"),
    (
        "class Mine : NoSuchElementException()\nfun box() { print(1); throw Mine() }",
        "NoSuchElementException | 1",
    ),
    ("lateinit var late: String\nfun box() = late", "UninitializedPropertyAccessException"),
    ("fun box() { print(2); while (true) {} }", "TimedOut | 2"),
    ("fun down(n: Int): Int = down(n + 1) xor down(n)\nfun box() = down(0)", "StackOverflow"),
    (
        "fun box() { println(3); println(4); while (true) try { print(\"x\".repeat(9999)) } catch (e: Throwable) {} }",
        "exhausted | 3 | 4",
    ),
    (CRASH, "backend crash"),
    (
        "// FILE: a.kt\npackage one.two\n@JvmInline value class V(val text: String)\n\
         // FILE: b.kt\nimport kotlin.test.*\nimport one.two.V as W\n\
         fun box(): String { assertEquals(W(\"OK\"), one.two.V(\"OK\")); return W(\"OK\").text }",
        "OK",
    ),
    (
        "import helpers.*\nimport kotlin.coroutines.*\n\
         fun box(): String { var r = \"\"; suspend { r = \"OK\" }.startCoroutine(EmptyContinuation); return r }",
        "OK",
    ),
    ("// MODULE: lib\ninline fun f() = \"OK\"\n// MODULE: main(lib)\nfun box() = f()", "OK"),
    (
        "// LANGUAGE: +MultiPlatformProjects +FeatureThatIsGone\n// LANGUAGE_VERSION: 1.1\n\
         // MODULE: lib\nopen class A { internal open fun f() = \"?\"; internal fun o() = f() }\n\
         // MODULE: common\nexpect fun k(): String\n\
         // MODULE: main()(lib)(common)\nactual fun k() = \"K\"\n\
         class B : A() { override fun f() = \"O\" }\nfun box() = B().o() + k()",
        "OK",
    ),
];

#[test]
fn native_compiles_and_runs() {
    check(&backend("native"), ON_EVERY_PLATFORM);
}

#[test]
fn the_jvm_compiles_and_runs() {
    check(&backend("jvm"), ON_EVERY_PLATFORM);
}

#[test]
fn js_compiles_and_runs() {
    check(&backend("js"), ON_EVERY_PLATFORM);
}

#[test]
fn wasm_compiles_and_runs() {
    check(&backend("wasm"), ON_EVERY_PLATFORM);
}

/// Prints how deep it got, to within a twentieth.
const RECURSES: &str = "var next = 1000\n\
    fun down(n: Int): Int { if (n > next) { println(n); next += next / 20 }; return down(n + 1) xor down(n) }\n\
    fun box() = down(0)";

#[test]
fn a_large_stack_holds_about_ten_times_the_calls() {
    for name in ["native", "jvm", "js", "wasm"] {
        let [usual, large] = [false, true].map(|large_stack| {
            let request = Request { large_stack, ..Request::to(Stage::Run) };
            let run = compile(&backend(name), &[RECURSES], request).remove(0).run.unwrap();
            assert_eq!(run.ending, Ending::StackOverflow, "{name}");
            run.output.lines().last().unwrap().parse::<u64>().unwrap()
        });
        // Frames shrink once the JIT compiler has been at them.
        assert!((6 * usual..40 * usual).contains(&large), "{name}: {usual}, then {large}");
    }
}

#[test]
fn classes_that_are_too_new_for_the_jdk_are_unloadable_and_say_why() {
    let text = format!("// JVM_TARGET: 25\n{OK}");
    let run = compile(&backend("jvm"), &[&text], Request::to(Stage::Run)).remove(0).run.unwrap();
    let Ending::Unloadable(cause) = run.ending else { panic!("{run:?}") };
    assert!(cause.contains("is too old for it") && cause.contains("version 69"), "{cause}");
}

#[test]
fn the_jvm_takes_java_and_shows_programs_their_own_names() {
    let split = |text| {
        format!("// MODULE: lib\nfun f() = \"{text}\"\n// MODULE: main(lib)\nfun box() = f()")
    };
    check(
        &backend("jvm"),
        &[
            (
                "// FILE: J.java\npublic class J { @org.jetbrains.annotations.NotNull\n\
                 public static String f() { return KKt.o() + \"K\"; } }\n\
                 // FILE: k.kt\nfun o() = \"O\"\nfun box() = J.f()",
                "OK",
            ),
            ("class A\nfun box() = A::class.java.name.length.toString()", "1"),
            ("class A\nfun box() = A().toString().substringBefore('@')", "A"),
            ("fun box() { kotlin.system.exitProcess(0) }", "refused"),
            ("fun box() = List(1000) { LongArray(1 shl 24) }", "exhausted"),
            (
                "val all = ArrayList<Any>()\nfun box() { while (true) all += IntArray(9999) }",
                "exhausted",
            ),
            (
                "fun down(): Int = down() + 1\nval early = down()\nfun box() = early",
                "StackOverflow",
            ),
            ("fun box() { throw InternalError() }", "Error"),
            ("fun box() { throw SecurityException() }", "RuntimeException"),
            ("private fun box() = \"OK\"", "OK"),
            (&split("first"), "first"),
            (&split("second"), "second"),
        ],
    );
}

#[test]
fn a_native_segmentation_fault_is_not_taken_for_a_stack_overflow() {
    let text = "// OPT_IN: kotlinx.cinterop.ExperimentalForeignApi\nimport kotlinx.cinterop.*\n\
                fun box() = 8L.toCPointer<IntVar>()!!.pointed.value";
    let run = compile(&backend("native"), &[text], Request::to(Stage::Run)).remove(0).run;
    assert!(
        matches!(&run, Some(Run { ending: Ending::Died(how), .. }) if how.contains("SIGSEGV")),
        "{run:?}"
    );
}

/// How many probes that only a rich program should hit go to the program after it.
fn leaked_probes(name: &str) -> usize {
    let rich = "enum class E { A, B }\nfun box() = try { when (E.A) { E.A -> \"OK\"; E.B -> \"\" } } finally { }";
    let request = Request { coverage: true, types: true, ..Request::to(Stage::Compile) };
    let outcomes = compile(&backend(name), &[OK, OK, rich, OK, OK], request);
    assert!(outcomes.iter().all(|outcome| outcome.facts.len() == 1), "{name}");
    let [first, second, rich, after] =
        [0, 1, 2, 3].map(|slot| outcomes[slot].coverage.clone().unwrap());
    // Whichever file a phase takes first fills its caches, and so misses the blocks of a hit.
    let own = rich.without(&first).without(&second);
    assert!(own.count() > 10_000, "{name}: {}", own.count());
    own.intersection(&after).count()
}

#[test]
fn each_jvm_program_of_a_batch_has_its_own_coverage_and_types() {
    let leaked = leaked_probes("jvm");
    assert!(leaked < 200, "{leaked}");
}

/// The linker's work for all goes to the file that it has read last, which differs from one
/// compile to the next. A leak between neighbours would be there every time.
#[test]
fn each_native_program_of_a_batch_has_its_own_coverage_and_types() {
    assert!((0..5).any(|_| leaked_probes("native") < 200));
}

#[test]
fn an_instrumented_batch_goes_on_past_its_failures() {
    let leaves_a_lambda = "@Suppress(\"BREAK_OR_CONTINUE_JUMPS_ACROSS_FUNCTION_BOUNDARY\")\n\
                           fun box() { while (true) { val leave = { break }; leave() } }";
    let lacks_an_argument =
        "fun f(a: Int) = a\n@Suppress(\"NO_VALUE_FOR_PARAMETER\")\nfun box() = f()";
    let request = Request { coverage: true, ..Request::to(Stage::Run) };
    for (name, crash) in [("native", leaves_a_lambda), ("jvm", lacks_an_argument)] {
        let texts = [crash, OK, "fun box(): String = nothing", crash, "fun box() = \"2\"", crash];
        let outcomes = compile(&backend(name), &texts, request);
        let summaries: Vec<String> = outcomes.iter().map(summary).collect();
        let (crashed, rejected) = ("backend crash", "UNRESOLVED_REFERENCE at Some(20)");
        assert_eq!(summaries, [crashed, "OK", rejected, crashed, "2", crashed], "{name}");
        // Each compile adds to the cost of all that are in it.
        assert!([1, 3, 4, 5].iter().all(|&slot| outcomes[slot].cost == outcomes[0].cost), "{name}");
    }
}

#[test]
fn a_batch_ends_when_common_and_platform_checkers_each_reject_half_of_it() {
    let common = "fun box(): String = nothing";
    let platform = "interface I\nvalue class A(val i: I) : I by pass(i)\nfun pass(i: I) = i";
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    for outcome in compile(&backend("native"), &[common, platform], request) {
        assert!(matches!(outcome.compilation, Compilation::Rejected(_)), "{outcome:?}");
    }
}

#[test]
fn an_ill_formed_wasm_function_is_blamed_by_its_name() {
    // Kotlin 2.4.20 casts the Float as if it were a reference.
    let ill_formed = "inline fun <reified V> pick(v: V, x: Float) = if (x < 0 && x is V) x else v\n\
                      fun number(x: Float): Int = pick<Int>(1, x)\nfun box() = \"${number(1f)}\"";
    let mut session = Session::new(&config("")).unwrap();
    let outcomes =
        compile_in(&mut session, &backend("wasm"), &[OK, ill_formed], Request::to(Stage::Run));
    let endings = Vec::from_iter(outcomes.iter().map(|it| &it.run.as_ref().unwrap().ending));
    assert!(matches!(endings[..], [Ending::Returned(_), Ending::Invalid { .. }]), "{endings:?}");
    assert!(outcomes[1].cost < outcomes[0].cost, "it was compiled again: {outcomes:?}");
}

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
    let mut session = Session::new(&config("")).unwrap();
    let (jvm, request) = (backend("jvm"), Request { coverage: true, ..Request::to(Stage::Check) });
    // The time grows with the copies, so no step gets from acceptable to the batch's limit.
    let mut copies = (2..9).map(|power| 1 << power);
    let first_not_accepted = copies.find_map(|copies| {
        let mut outcomes = compile_in(&mut session, &jvm, &[OK, &doubling(13, copies)], request);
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
fn an_old_release_has_only_the_library_of_its_day() {
    let old = Config { kotlin: "1.4.10".into(), ..config("jvm") };
    let jvm = Backends::resolve(&old).unwrap().enabled.remove(0);
    let library = Session::new(&old).unwrap().library(&jvm).unwrap();
    let has = |name: &str| library.callables.iter().any(|callable| &*callable.name == name);
    assert!(has("runningFold") && !has("replaceFirstChar"));
}

#[test]
fn a_killed_node_is_replaced() {
    // The old JS backend is the quickest to start.
    let old = Config { kotlin: "1.4.10".into(), ..config("js") };
    let js = Backends::resolve(&old).unwrap().enabled.remove(0);
    let mut session = Session::new(&old).unwrap();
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
    let old = Config { kotlin: "1.4.10".into(), ..config("jvm") };
    let jvm = Backends::resolve(&old).unwrap().enabled.remove(0);
    let mut session = Session::new(&old).unwrap();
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

#[test]
fn a_damaged_class_fails_to_verify_although_it_is_never_used() {
    let mut session = Session::new(&config("")).unwrap();
    session.tamper_with_code(|code| {
        for file in code.files.iter().filter(|file| file.ends_with("Unused.class")) {
            // `bipush 77; ireturn` becomes `bipush 77; areturn`.
            let mut bytes = std::fs::read(file).unwrap();
            let at = bytes.windows(3).position(|code| code == [0x10, 77, 0xAC]).unwrap();
            bytes[at + 2] = 0xB0;
            std::fs::write(file, bytes).unwrap();
        }
    });
    let damaged = format!("class Unused {{ fun f() = 77 }}\n{OK}");
    let outcomes =
        compile_in(&mut session, &backend("jvm"), &[&damaged, OK], Request::to(Stage::Run));
    assert_eq!(outcomes.iter().map(summary).collect::<Vec<_>>(), ["VerifyError", "OK"]);
}

#[test]
fn a_variant_changes_the_code_unless_the_program_needs_a_mode() {
    let text = "fun box() = {}.javaClass.isSynthetic.toString()";
    check(&backend("jvm"), &[(text, "true")]);
    check(
        &backend("jvm-class-lambdas"),
        &[(text, "false"), (&format!("// LAMBDAS: INDY\n{text}"), "true")],
    );
}

#[test]
fn the_papers_release_has_its_three_configurations() {
    let backends = Backends::resolve(&Config { kotlin: "1.4.10".into(), ..config("") }).unwrap();
    let names: Vec<&str> = backends.enabled.iter().map(|backend| backend.name.as_str()).collect();
    assert_eq!(names, ["jvm", "jvm-ir", "js"]);
    let version = "fun box() = \"${KotlinVersion.CURRENT}\"";
    for backend in &backends.enabled {
        check(backend, &[(version, "1.4.10"), ("fun box() { error(1) }", "IllegalStateException")]);
    }
    let typed =
        compile(&backends.enabled[0], &[OK], Request { types: true, ..Request::to(Stage::Check) });
    assert_eq!(typed[0].facts.len(), 1);
}

#[test]
fn the_papers_release_gives_each_program_of_a_batch_its_coverage() {
    let old = Config { kotlin: "1.4.10".into(), ..config("jvm") };
    let jvm = Backends::resolve(&old).unwrap().enabled.remove(0);
    let rich = "enum class E { A, B }\nfun box() = try { when (E.A) { E.A -> \"OK\"; E.B -> \"\" } } finally { }";
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let outcomes = compile(&jvm, &[OK, rich, OK], request);
    let [before, rich, after] = [0, 1, 2].map(|slot| outcomes[slot].coverage.clone().unwrap());
    let own = rich.without(&before).without(&after).count();
    assert!(own > 3_000, "{own}");
}

fn with_own_backend(kotlin: Option<&str>, flag: &str) -> anyhow::Result<Backend> {
    let (kotlin, flags) = (kotlin.map(Into::into), vec![flag.into()]);
    let mut config = config("mine");
    config.backend.insert("mine".into(), BackendConfig { kind: Platform::Jvm, kotlin, flags });
    Ok(Backends::resolve(&config)?.enabled.remove(0))
}

#[test]
fn another_release_can_be_a_reference() {
    let reference = with_own_backend(Some("1.4.10"), "-Xno-optimize").unwrap();
    check(&reference, &[("fun box() = \"${KotlinVersion.CURRENT}\"", "1.4.10")]);
}

#[test]
fn a_bad_backend_is_an_error_and_not_a_verdict() {
    let unknown = Backends::resolve(&config("jvm,lvm")).unwrap_err().to_string();
    assert!(unknown.contains("no backend `lvm`") && unknown.contains("native-opt"), "{unknown}");
    let misspelt = with_own_backend(None, "-Xno-optimise").unwrap_err();
    assert!(format!("{misspelt:#}").contains("no flag `-Xno-optimise`"), "{misspelt:#}");

    let refused = with_own_backend(None, "-Xlambdas=sideways").unwrap();
    let mut session = Session::new(&config("")).unwrap();
    let error =
        session.compile(&refused, &[&Program::parse(OK).unwrap()], Request::to(Stage::Check));
    let error = error.unwrap_err().to_string();
    assert!(
        error.contains("`mine` cannot build even a trivial") && error.contains("sideways"),
        "{error}"
    );
}

#[test]
fn the_stock_script_needs_only_a_kotlin_home() {
    let backend = backend("jvm");
    let program =
        Program::parse("// FILE: $(a).kt\npackage p\nval\nEND\n= \"'`\"\nfun box() = \"$END!\"")
            .unwrap();
    let script = backend.stock_script(&program, Stage::Run);
    let output =
        stock::with_kotlin_home(&backend, std::process::Command::new("sh").args(["-c", &script]));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "'`!\n", "{output:?}");
}
