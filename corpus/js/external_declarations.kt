// TARGET_BACKEND: JS
external interface Options {
    var width: Int
    val label: String?
}

@JsName("Map")
open external class NativeMap<K, V> {
    val size: Int
    fun set(key: K, value: V)
    fun forEach(action: (V, K) -> Unit)
}

@JsName("Math")
external object Maths { fun max(vararg numbers: Int): Int }

external fun parseInt(text: String, radix: Int = definedExternally): Int

class Fixed(override var width: Int) : Options { override val label get() = "w$width" }

fun box(): String {
    val all = NativeMap<String, Options>()
    all.set("10", Fixed(listOf("7").map(::parseInt).single()))
    all.set("11", js("({ width: 2 })").unsafeCast<Options>())
    var text = ""
    all.forEach { options, key -> options.width += parseInt(key, 2); text += options.label ?: options.width }
    return if (text == "w95" && Maths.max(1, *intArrayOf(all.size, 0)) == 2) "OK" else text
}
