//! The declarations that routines call.

use crate::specimen::{Helper, KEEPER, PAUSED, needed_helpers};

const HELPERS: &[Helper] = &[
    (
        "guarded",
        "inline fun <T> guarded(block: () -> T): T { try { return block() } finally { note(0) } }",
    ),
    (
        "retried",
        "inline fun <T> retried(block: () -> T): T = try { block() } catch (e: Stop) { block() }",
    ),
    (
        "twice",
        "inline fun <T> twice(block: () -> T): T { for (i in 1..1) block(); return block() }",
    ),
    (
        "checked",
        "inline fun <reified T> checked(block: () -> T): T { val it: Any? = block(); return it as T }",
    ),
    ("nested", "inline fun <T> nested(crossinline block: () -> T): T = call { block() }"),
    ("call", "fun <T> call(block: () -> T): T = block()"),
    (
        "supply",
        "fun interface Supplier<T> { fun get(): T }\nfun <T> supply(it: Supplier<T>): T = it.get()",
    ),
    ("relay", "suspend fun <T> relay(block: suspend () -> T): T = block()"),
    (
        "later",
        "suspend fun <T> later(it: T): T { suspendCoroutine<Unit> { next -> paused = next }; return it }",
    ),
    (
        "drive",
        "fun <T> drive(block: suspend () -> T): T {
    var result: Result<T>? = null
    block.startCoroutine(Continuation(EmptyCoroutineContext) { result = it })
    while (result == null) paused!!.resume(Unit)
    return result!!.getOrThrow()
}",
    ),
    PAUSED,
    ("deferred", "val deferred = mutableListOf<() -> Unit>()"),
    ("pass", "fun <T> pass(it: T): T = it"),
    ("Cell", "class Cell<T>(var item: T)"),
    KEEPER,
    ("Halt", "class Halt : Stop()"),
    ("Stop", "open class Stop : Exception()"),
    ("Mode", "enum class Mode { LOW, MID, HIGH }"),
    ("Id", "@JvmInline value class Id(val raw: Int)"),
    ("Tag", "@JvmInline value class Tag(val raw: String)"),
    ("Slot", "@JvmInline value class Slot(val raw: Any?)"),
    ("Item", "data class Item(val raw: Int)"),
    ("note", "fun <T> note(it: T): T { log += \"$it \"; return it }"),
    ("log", "var log = \"\""),
];

/// `code` after the imports and the helpers that it needs.
pub fn with_helpers(code: &str) -> String {
    let text = needed_helpers(HELPERS, code) + code;
    let imports = [("Continuation", "kotlin.coroutines.*"), ("JvmInline", "kotlin.jvm.JvmInline")];
    let needed = imports.iter().filter(|(name, _)| text.contains(name));
    String::from_iter(needed.map(|(_, import)| format!("import {import}\n"))) + &text
}
