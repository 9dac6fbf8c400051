//! The backends `jvm-reflect`, `jvm-modules` and `js-export`, with bugs of Kotlin 2.4.20.

use crate::lab::{backends, config, entry, judge_all, session};
use tce::internals::compiler::{Backends, Compilation, Culprit, Ending, Request, Stage};
use tce::internals::config::{BackendConfig, Treatment};
use tce::internals::oracle::{Evidence, Judgement, Verdict};
use tce::internals::syntax::{Platform, Program};
use tce::internals::triage::{signature, standalone};

fn reproducer(backends: &Backends, text: &str, judged: &Judgement) -> Program {
    let backend = backends.enabled.last().unwrap();
    standalone(&mut session(), backend, &entry(text).program, &judged.symptoms[0]).unwrap()
}

#[test]
fn reflection_names_the_culprit_and_the_one_failing_call() {
    let faulty = [
        "enum class Suit { CLUBS }",
        "class Job(val work: suspend (Int) -> Int)",
        "inline fun later(crossinline work: () -> Unit) = object : Runnable { override fun run() = work() }\n\
         fun box(): String { later {}.run(); return \"OK\" }",
    ];
    let reflect = backends("jvm-reflect");
    let judged = judge_all(&reflect, faulty);
    let culprits = judged.each_ref().map(|it| match &it.symptoms[..] {
        [only] => match &only.evidence {
            Evidence::Reflection(fault) => fault.culprit,
            other => panic!("{other:?}"),
        },
        _ => panic!("{it:?}"),
    });
    assert_eq!(culprits, [Culprit::Library, Culprit::NewImplementation, Culprit::ClassFile]);
    assert_eq!(
        signature(&judged[0].symptoms[0]).to_string(),
        "reflection: ArrayIndexOutOfBoundsException at CallerImpl$Method$Instance.call"
    );

    let programs = [0, 1, 2].map(|index| reproducer(&reflect, faulty[index], &judged[index]));
    assert!(programs[0].text().contains("Suit::class.members"), "{}", programs[0].text());
    // The judge would not run the last, which finds its class by name.
    let (jvm, request) = (backends("jvm"), Request::to(Stage::Run));
    let failures = session().compile(&jvm.enabled[0], &programs.each_ref(), request).unwrap();
    for (failure, thrown) in failures.iter().zip(["val entries", "Check failed", "InnerClasses"]) {
        let ending = failure.run.as_ref().map(|run| &run.ending);
        let has_failed = matches!(ending, Some(Ending::Threw { .. } | Ending::Invalid { .. }));
        assert!(has_failed && format!("{ending:?}").contains(thrown), "{failure:?}");
    }
}

#[test]
fn what_a_programs_own_code_does_with_made_up_arguments_is_no_fault() {
    let sound = [
        "data class Tile<T : Any>(val mark: T, var turns: Int = 0) { inner class Edge(vararg val cuts: Int) }\n\
         suspend fun String.paint(tile: Tile<String>?, with: (Int) -> Int = { it }) = with(length)",
        "object Broken { val size: Int = error(\"in an initialiser\") }\nfun refuse(n: Int): Int = refuse(n) + 1",
        "fun spin(n: Int) { while (n > 0) {} }",
    ];
    for judged in judge_all(&backends("jvm-reflect"), sound) {
        assert_eq!(judged.verdict, Verdict::Ok, "{judged:?}");
    }
}

/// It needs its file's private names, and its properties initialised before `box()` runs.
const ONE_FILE: &str = "object Log { var text = \"\" }\nprivate val first = run { Log.text += \"O\" }\n\
                        private inline fun last() = \"K\"\nfun box() = Log.text + last()";

#[test]
fn a_program_means_the_same_as_a_library_and_its_client() {
    let invalid = "fun size() = 1\nfun box(): String = size()";
    let needs_its_file =
        "lateinit var name: String\nfun box() = if (::name.isInitialized) name else \"OK\"";
    let programs = [ONE_FILE, needs_its_file, invalid].map(|text| entry(text).program);
    let modules = &backends("jvm-modules").enabled[0];
    assert_eq!(session().as_compiled(modules, &programs[0]).unwrap().modules().len(), 2);
    let outcomes =
        session().compile(modules, &programs.each_ref(), Request::to(Stage::Run)).unwrap();
    assert!(format!("{:?}", outcomes[0].run).contains("\"OK\""), "{outcomes:?}");
    assert!(matches!(outcomes[1].compilation, Compilation::Unsupported(_)), "{outcomes:?}");
    let Compilation::Rejected(errors) = &outcomes[2].compilation else { panic!("{outcomes:?}") };
    assert_eq!(errors[0].offset, invalid.rfind("size"));
}

#[test]
fn a_bug_between_modules_is_found_in_a_program_of_one() {
    let text = "// LANGUAGE: +CompanionBlocksAndExtensions\nclass Clock\n\
                companion fun Clock.noon(mark: String) = mark\nfun box() = Clock.noon(\"OK\")";
    let [judged] = judge_all(&backends("jvm,jvm-modules"), [text]);
    assert_eq!(
        (judged.verdict, &judged.symptoms[0].backends[..]),
        (Verdict::Crash, &["jvm-modules".into()][..])
    );
    let modules = &backends("jvm-modules").enabled[0];
    let split = session().as_compiled(modules, &entry(text).program).unwrap();
    assert!(split.text().starts_with("// LANGUAGE"), "both modules need it:\n{}", split.text());
}

#[test]
fn an_older_release_can_build_the_library() {
    let mut config = config("mixed");
    let mut mixed = BackendConfig::new(Platform::Jvm, vec![]);
    (mixed.treatment, mixed.library_kotlin) = (Treatment::Modules, Some("1.4.10".into()));
    config.backend.insert("mixed".into(), mixed);
    let mixed = Backends::resolve(&config).unwrap();
    let tells_its_release = "class Old\nfun box() = \
        if (Old::class.java.getAnnotation(Metadata::class.java).metadataVersion[0] == 1) \"OK\" else \"new\"";
    let [old, too_new] =
        judge_all(&mixed, [tells_its_release, "data object Tag\nfun box() = \"OK\""]);
    assert_eq!(
        [old.verdict, too_new.verdict],
        [Verdict::Ok, Verdict::Inconclusive],
        "{old:?} {too_new:?}"
    );
    let split = session().as_compiled(&mixed.enabled[0], &entry(ONE_FILE).program).unwrap();
    let script = mixed.enabled[0].stock_script(&split, Stage::Run);
    assert!(
        script.contains("\"$LIBRARY_KOTLIN_HOME/bin/") && script.contains("\"$KOTLIN_HOME/bin/"),
        "{script}"
    );
}

#[test]
fn all_is_exported_that_may_be_and_must_behave_as_it_did() {
    let sound = "class Dial(val turns: Long)\nfun read(n: Int) = \"O\"\nfun read(dial: Dial) = \"K\"\n\
                 fun box() = read(1) + read(Dial(2))";
    let faulty = "interface Task { fun result(): Any? }\n\
                  class Chore : Task { override fun result() {} }\n\
                  fun box(): String {\n    val task: Task = Chore()\n    val result: Any? = task.result()\n    \
                  return if (result == Unit) \"OK\" else \"Fail\"\n}";
    let export = backends("jvm,js-export");
    let exported = session().as_compiled(&export.enabled[1], &entry(sound).program).unwrap();
    let marked = exported.text().lines().map(|line| line.starts_with("@JsExport"));
    assert_eq!(Vec::from_iter(marked), [true, false, false, true], "{}", exported.text());
    let [passed, failed] = judge_all(&export, [sound, faulty]);
    assert_eq!((passed.verdict, passed.ran.len()), (Verdict::Ok, 2), "{passed:?}");
    assert_eq!(failed.symptoms[0].backends, ["js-export"], "{failed:?}");
    assert!(reproducer(&export, faulty, &failed).text().starts_with("@JsExport interface"));
}
