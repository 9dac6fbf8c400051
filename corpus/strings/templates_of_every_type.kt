@JvmInline
value class Tag(val name: String)

class Counter(private var shown: Int = 0) {
    override fun toString() = "c${shown++}"
}

fun box(): String {
    val byte: Byte = -1
    val missing: Tag? = null
    val counter = Counter()
    val text = "$byte|${1L shl 40}|${'x'}|${3u}|$missing|${Tag("t")}|$counter${counter}|${"in${"ner$byte"}"}|${!true}"
    val joined = null + "a" + 1 + 2 + (1 + 2) + 'c' + missing.toString()
    if (joined != "nulla123cnull") return joined
    return if (text == "-1|1099511627776|x|3|null|Tag(name=t)|c0c1|inner-1|false") "OK" else text
}
