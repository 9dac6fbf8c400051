// TARGET_BACKEND: JS
class Counter(var count: Int = 0) {
    @JsName("bump") fun add(step: Int): Int = (count + step).also { count = it }
}

fun box(): String {
    val record: dynamic = js("({ total: 1, items: [2, 3] })")
    val counter = Counter()
    record.total += record.items[0]
    record.items[counter.add(1)] = 4
    record.scale = { factor: Int -> factor * counter.add(2) }
    var sum = 0
    for (item in record.items.unsafeCast<Array<Int>>()) sum += item
    val text = "${record.total} $sum ${record.scale(2)} ${counter.asDynamic().bump(1)} ${record.missing ?: "none"}"
    return if (text == "3 6 6 4 none") "OK" else text
}
