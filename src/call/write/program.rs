//! A program's directives, helpers and `box()`.

use super::writer::{Body, Writer};
use crate::call::model::{Call, Flag, Layout, Model};
use crate::specimen::{Helper, KEEPER, PAUSED, braced, needed_helpers};
use crate::syntax::{FLAGS, MUST_COMPILE, PORTABLE};

const HELPERS: &[Helper] = &[
    (
        "verify",
        "fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError(\"got $actual\") }",
    ),
    ("again", "var isDue = false\nfun again(): Boolean { isDue = !isDue; return isDue }"),
    KEEPER,
    ("pause", "suspend fun pause() = suspendCoroutine<Unit> { paused = it }"),
    (
        "await",
        "class Finish<T>(var outcome: Result<T>? = null) : Continuation<T> {
    override val context: CoroutineContext get() = EmptyCoroutineContext
    override fun resumeWith(result: Result<T>) { outcome = result }
}
fun <T> await(block: suspend () -> T): T {
    val finish = Finish<T>()
    block.startCoroutine(finish)
    while (finish.outcome == null) paused!!.resume(Unit)
    return finish.outcome!!.getOrThrow()
}",
    ),
    PAUSED,
];

pub fn program(model: &Model) -> String {
    let mut writer = Writer::new(model);
    let mut statements = writer.calls(0, &Body::NONE);
    statements.push("return \"OK\"".into());
    let entry_point = format!("fun box(): String{}\n", braced(&statements));
    let own =
        writer.samples.classes().into_iter().chain(writer.samples.values()).chain(writer.top_level);
    let own = String::from_iter(own.map(|it| it + "\n"));
    let mut code = needed_helpers(HELPERS, &format!("{own}{entry_point}")) + &own;
    if code.contains("Continuation") {
        code.insert_str(0, "import kotlin.coroutines.*\n");
    }
    let opt_in = match model.calls.iter().any(|it| it.has(Flag::IntroducedAt)) {
        true => "@file:OptIn(ExperimentalVersionOverloading::class)\n",
        false => "",
    };
    let mut head = format!("// {PORTABLE}\n// {MUST_COMPILE}\n");
    if model.layout == Layout::ExposedToJava || model.calls.iter().any(Call::is_for_jvm) {
        head += "// TARGET_BACKEND: JVM\n";
    }
    match model.layout {
        Layout::OneFile => format!("{head}{opt_in}{code}{entry_point}"),
        Layout::ExposedToJava => {
            format!("{head}// {FLAGS}: -Xjvm-expose-boxed\n{opt_in}{code}{entry_point}")
        }
        Layout::TwoModules => format!(
            "{head}// MODULE: lib\n// FILE: lib.kt\n{opt_in}{code}// MODULE: main(lib)\n// FILE: main.kt\n{entry_point}"
        ),
    }
}
