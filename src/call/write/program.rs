//! A program's directives, helpers and `box()`.

use super::writer::{Body, Writer, braced};
use crate::call::model::{Call, Flag, Layout, Model};
use crate::syntax::{FLAGS, MUST_COMPILE, PORTABLE, tokenize};

/// Each with the word by which code needs it. One may need those after it.
const HELPERS: [(&str, &str); 6] = [
    (
        "verify",
        "fun verify(actual: Any?, expected: Any?) { if (actual != expected) throw AssertionError(\"got $actual\") }",
    ),
    ("again", "var isDue = false\nfun again(): Boolean { isDue = !isDue; return isDue }"),
    (
        "Keeper",
        "class Keeper<T>(private var item: T) {
    operator fun getValue(owner: Any?, property: Any?): T = item
    operator fun setValue(owner: Any?, property: Any?, new: T) { item = new }
}",
    ),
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
    ("paused", "var paused: Continuation<Unit>? = null"),
];

pub fn program(model: &Model) -> String {
    let mut writer = Writer::new(model);
    let mut statements = writer.calls(0, &Body::NONE);
    statements.push("return \"OK\"".into());
    let entry_point = format!("fun box(): String{}\n", braced(&statements));
    let own =
        writer.samples.classes().into_iter().chain(writer.samples.values()).chain(writer.top_level);
    let mut code = String::from_iter(own.map(|it| it + "\n"));
    for (word, helper) in HELPERS {
        if [&code, &entry_point].iter().any(|it| tokenize(it).iter().any(|it| it.is(word))) {
            code = format!("{helper}\n{code}");
        }
    }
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
