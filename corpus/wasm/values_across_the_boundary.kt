// TARGET_BACKEND: WASM
@file:OptIn(ExperimentalWasmJsInterop::class)

external interface Point : JsAny {
    var x: Int
    val tag: String?
}

fun point(x: Int, tag: String? = null): Point = js("({ x: x, tag: tag })")
fun twice(start: Long, step: (Long, Boolean) -> Long): Long = js("step(step(start, true), false)")
fun same(item: JsAny?): JsAny? = js("item")

data class Cargo(val weight: UInt)

fun box(): String {
    val points = listOf(point(1, "a"), point(2))
    points.forEach { it.x *= 3 }
    val total = twice(1L) { value, isFirst -> value + points[if (isFirst) 0 else 1].x }
    val cargo = same(Cargo(4u).toJsReference())!!.unsafeCast<JsReference<Cargo>>().get()
    val text = points.joinToString("") { it.tag ?: "-" } + total + cargo.weight
    return if (text == "a-104") "OK" else text
}
