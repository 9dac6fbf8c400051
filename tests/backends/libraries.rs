//! Libraries, plugins and flags that programs and backends name.

use super::*;
use tce::internals::config::BackendConfig;
use tce::internals::syntax::Platform;

const COUNTER: &str =
    "// MODULE: counter\npackage tally\nvar count = 0\ninline fun next() = ++count";
const COUNTS: &str = "import tally.next\nfun box() = next().toString()";

fn library(backend: &Backend, text: &str, against: &[&Artifact]) -> Artifact {
    with_session(|it| it.build(backend, &Program::parse(text).unwrap(), against).unwrap().unwrap())
}

fn naming(library: &Artifact, text: &str) -> String {
    format!("// TCE_LIBRARY: {}\n{text}", library.outputs()[0])
}

fn reason(backend: &Backend, text: &str) -> String {
    match compile(backend, &[text], Request::to(Stage::Run)).remove(0).compilation {
        Compilation::Unsupported(reason) => reason,
        other => panic!("it {other}"),
    }
}

#[test]
fn each_platform_takes_its_own_file_and_each_run_has_the_library_afresh() {
    let backends = ["native", "jvm", "js", "wasm"].map(backend);
    let libraries = backends.each_ref().map(|backend| library(backend, COUNTER, &[]));
    let text = libraries.iter().fold(COUNTS.to_owned(), |text, library| naming(library, &text));
    // Only Wasm has the flag, and some releases of Node run its output only when asked to.
    let text = format!("// TCE_FLAGS: -Xwasm-use-new-exception-proposal\n{text}");
    backends.iter().for_each(|backend| check(backend, &[(&text, "1"), (&text, "1")]));
    let only_for_jvm = naming(&libraries[1], COUNTS);
    assert!(reason(&backends[2], &only_for_jvm).ends_with("counter has no artifact for js"));
}

#[test]
fn a_broken_set_up_is_no_verdict_on_the_program() {
    let jvm = backend("jvm");
    let counter = library(&jvm, COUNTER, &[]);
    let user = library(&jvm, "// MODULE: user\nfun read() = tally.count", &[&counter]);
    let missing = "Unloadable(\"no library has the class tally.CounterKt\")";
    check(&jvm, &[(&naming(&user, "fun box() = read()"), missing)]);
    for (directive, cause) in [
        ("TCE_LIBRARY: /no/such.jar", "cannot use the library /no/such.jar"),
        ("TCE_FLAGS: -Xno-optimise", "has no flag `-Xno-optimise`"),
        ("TCE_FLAGS: -Xlambdas=sideways", "even a trivial program was rejected"),
        ("JDK_KIND: FULL_JDK_99", "it needs JDK 99"),
    ] {
        let reason = reason(&jvm, &format!("// {directive}\n{OK}"));
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn a_backends_class_path_adds_to_ours() {
    let counter = library(&backend("jvm"), COUNTER, &[]);
    let mut config = config("mine");
    let flags = vec!["-classpath".into(), counter.outputs()[0].clone()];
    config.backend.insert("mine".into(), BackendConfig::new(Platform::Jvm, flags));
    check(&Backends::resolve(&config).unwrap().enabled[0], &[(COUNTS, "1")]);
}

#[test]
fn a_plugin_changes_only_the_program_that_names_it() {
    let subclass = "annotation class M\n@M class A\nclass B : A()\nfun box() = \"OK\"";
    let constructors = "annotation class M\n@M class A(val n: Int)\n\
                        fun box() = A::class.java.constructors.size.toString()";
    check(
        &backend("jvm"),
        &[
            (&format!("// TCE_PLUGIN: allopen:annotation=M\n{subclass}"), "OK"),
            (subclass, "FINAL_SUPERTYPE at Some(40)"),
            (&format!("// TCE_PLUGIN: noarg:annotation=M\n{constructors}"), "2"),
            (constructors, "1"),
        ],
    );
}

#[test]
fn a_multiplatform_library_comes_from_maven_with_what_it_needs() {
    let text = "// TCE_LIBRARY: org.jetbrains.kotlinx:kotlinx-coroutines-core:1.10.2\n\
                import kotlinx.coroutines.*\nsuspend fun main() { print(1); delay(1); print(2) }";
    check(&backend("jvm"), &[(text, "Returned(None) | 12")]);
    // It is far smaller, and has a second klib that needs the system's bindings.
    let text = "// TCE_LIBRARY: org.jetbrains.kotlinx:atomicfu:0.26.1\n\
                fun box() = kotlinx.atomicfu.atomic(1).incrementAndGet().toString()";
    check(&backend("native"), &[(text, "2")]);
}

#[test]
fn each_module_has_its_own_modes_and_all_have_the_free_flags() {
    let text = "// MODULE: lib\n// LAMBDAS: CLASS\nval a = {}\n// MODULE: main(lib)\n\
                fun box() = listOf(a, {}).map { it.javaClass.isSynthetic }.toString()";
    let defaults =
        "interface I { fun f() {} }\nfun box() = I::class.java.methods[0].isDefault.toString()";
    let parameter = "class A(n: Int)\nfun box() = A::class.java.constructors[0].parameters[0].name";
    check(
        &backend("jvm"),
        &[
            (text, "[false, true]"),
            (&format!("// TCE_FLAGS: -Xlambdas=class -Xir-dce\n{text}"), "[false, false]"),
            (&format!("// JVM_DEFAULT_MODE: disable\n{defaults}"), "false"),
            (&format!("// JVM_DEFAULT_MODE: all\n{defaults}"), "true"),
            (&format!("// PARAMETERS_METADATA\n{parameter}"), "n"),
            ("fun box() = BACKEND_UNDER_TEST", "JVM_IR"),
        ],
    );
}

#[test]
fn the_stock_script_has_the_library() {
    let jvm = backend("jvm");
    let counter = library(&jvm, COUNTER, &[]);
    let script = jvm.stock_script(&Program::parse(naming(&counter, COUNTS)).unwrap(), Stage::Run);
    let output =
        stock::with_kotlin_home(&jvm, std::process::Command::new("sh").args(["-c", &script]));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "1\n", "{output:?}");
}
