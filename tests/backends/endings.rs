//! How programs end on each platform.

use super::*;

const CRASH: &str = "@Suppress(\"UNRESOLVED_REFERENCE\")\nfun box() = missing().toString()";

const TESTS: &str = "import kotlin.test.*
abstract class Base {
    var count = 0
    @BeforeTest fun prepare() { count += 10 }
    @Test fun inherited() = assertEquals(11, ++count)
}
class Counts : Base() {
    @AfterTest fun report() = print(count)
    @Test fun startsAfresh() { count += 2 }
    @Ignore @Test fun broken() { fail() }
}";
const TESTS_IN_TWO_PACKAGES: &str = "// FILE: a.kt
package a
import kotlin.test.Test
class A { class B { @Test fun first() = print(1) } }
// FILE: b.kt
package b
@kotlin.test.Test fun second() = print(2)
// FILE: c.kt
class Unused";
const NEVER_RESUMED: &str = "suspend fun main() = kotlin.coroutines.suspendCoroutine<Unit> {}";

const WAITS: &str = "Unloadable(\"it waits for an event loop, which programs do not have here\")";

const ON_EVERY_PLATFORM: &[(&str, &str)] = &[
    ("fun box(): String { println(\"é\"); print('\\uD800'); return \"OK\" }", "OK | é | \u{FFFD}"),
    ("val é = 1; fun box(): String = nothing", "UNRESOLVED_REFERENCE at Some(32)"),
    (CRASH, "backend crash"),
    ("fun box() = \"\\\"\\\\\\n\\u0000é𝄞\\uD800\"", "\"\\\n\0é𝄞\u{FFFD}"),
    ("class String\nfun println() {}\nfun main() {}\nfun box() = 1", "Returned(None)"),
    ("class Box { fun box() = 1 }", "NoEntryPoint"),
    ("suspend fun box() = 1", "NoEntryPoint"),
    ("fun main(args: Array<String>) = println(args.size)", "Returned(None) | 0"),
    ("suspend fun main() { println(1); error(\"no\") }", "IllegalStateException | 1"),
    (NEVER_RESUMED, WAITS),
    (TESTS, "OK | 1112"),
    (TESTS_IN_TWO_PACKAGES, "OK | 12"),
    ("@kotlin.test.Test fun a() = kotlin.test.assertEquals(1, 2)", "AssertionError"),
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
fn a_library_class_whose_initialiser_overflowed_the_stack_spoils_no_later_verdict() {
    let spoils = |ending: &str| {
        format!(
            "fun dive(): Any = try {{ dive() }} catch (e: StackOverflowError) {{ String::class }}\n\
             fun box(): String {{ var lost = false\n\
             val diver = Thread(null, {{ try {{ dive() }} catch (e: NoClassDefFoundError) {{ lost = true }} }}, \"\", 1 shl 18)\n\
             diver.start(); diver.join()\n\
             return if (lost) {ending} else \"whole\" }}"
        )
    };
    let (uses, jvm) = ("fun box() = String::class.simpleName", backend("jvm"));
    // It takes a JVM on which no test has initialised that class.
    let mut session = Session::new(&config("")).unwrap();
    let mut run = |text: &str, pristine| {
        let request = Request { pristine, ..Request::to(Stage::Run) };
        summary(&compile_in(&mut session, &jvm, &[text], request)[0])
    };
    let (openly, unseen) = (spoils("throw StackOverflowError()"), spoils("\"lost\""));
    assert_eq!([run(&unseen, true), run(uses, true)], ["lost", "String"]);
    assert_eq!([run(&openly, true), run(uses, false)], ["StackOverflow", "String"]);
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

#[test]
fn a_damaged_class_fails_to_verify_although_it_is_never_used() {
    let damage = |code: CompiledCode| {
        for file in code.files.iter().filter(|file| file.ends_with("Unused.class")) {
            // `bipush 77; ireturn` becomes `bipush 77; areturn`.
            let mut bytes = std::fs::read(file).unwrap();
            let at = bytes.windows(3).position(|code| code == [0x10, 77, 0xAC]).unwrap();
            bytes[at + 2] = 0xB0;
            std::fs::write(file, bytes).unwrap();
        }
    };
    let damaged = format!("class Unused {{ fun f() = 77 }}\n{OK}");
    let outcomes = with_session(|session| {
        session.tamper_with_code(damage);
        compile_in(session, &backend("jvm"), &[&damaged, OK], Request::to(Stage::Run))
    });
    assert_eq!(outcomes.iter().map(summary).collect::<Vec<_>>(), ["VerifyError", "OK"]);
}
