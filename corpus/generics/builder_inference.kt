class Pipeline<I, O> {
    val inputs = mutableListOf<I>()
    var finish: ((List<I>) -> O)? = null
    fun feed(input: I) = inputs.add(input)
    fun finishWith(block: (List<I>) -> O) {
        finish = block
    }
}

fun <I, O> pipeline(setUp: Pipeline<I, O>.() -> Unit): O? = Pipeline<I, O>().apply(setUp).run { finish?.invoke(inputs) }

fun box(): String {
    val summary = pipeline {
        feed("a")
        listOf("b", "c").forEach(::feed)
        val local = object {
            fun more() = feed("d")
        }
        local.more()
        finishWith { all -> buildMap { put(all.size, buildList { addAll(all) }) } }
    }
    return if (summary.toString() == "{4=[a, b, c, d]}") "OK" else summary.toString()
}
