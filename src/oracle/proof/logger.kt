// What the sites of an instrumented program call. It must compile on every platform since Kotlin 1.4,
// among a program's own names, and never call the program's code. log.rs reads what it prints.
object LOGGER {
    private var events = 0
    private var hasThrown = false
    private val ended = kotlin.IntArray(SITES)
    private val scripts = kotlin.arrayOfNulls<kotlin.collections.List<kotlin.String>>(SITES)
    private fun script(site: kotlin.Int): kotlin.String = when (site) {
        SCRIPTS
        else -> ""
    }
    private fun log(kind: kotlin.String, site: kotlin.Int, text: kotlin.String) {
        events += 1
        if (events < EVENTS) kotlin.io.println("MARKER" + kind + " " + site + " " + text)
        if (events == EVENTS) kotlin.io.println("MARKERfull")
    }
    // What the other backend did at this evaluation of the site.
    private fun next(site: kotlin.Int): kotlin.String {
        val steps = scripts[site] ?: script(site).split(' ')
        scripts[site] = steps
        ended[site] += 1
        return if (ended[site] <= steps.size) steps[ended[site] - 1] else ""
    }
    fun open(site: kotlin.Int) = log("open", site, "")
    fun <T> input(site: kotlin.Int, v: T): T {
        if (events < EVENTS) log("input", site, show(v, 0))
        return v
    }
    fun threw(site: kotlin.Int, e: kotlin.Throwable, isClosed: kotlin.Boolean): kotlin.Throwable {
        val name = "!" + classOf(e)
        log("threw", site, name)
        hasThrown = isClosed
        val step = next(site)
        return if (step == name) e else exception(step) ?: e
    }
    fun close(site: kotlin.Int) {
        if (hasThrown) { hasThrown = false; return }
        log("close", site, "")
        throw exception(next(site)) ?: return
    }
    @kotlin.Suppress("UNCHECKED_CAST")
    fun <T> value(site: kotlin.Int, v: T): T {
        if (events < EVENTS) log("close", site, show(v, 0))
        val step = next(site)
        if (step.length == 0) return v
        val rest = step.substring(1)
        val replayed: kotlin.Any? = when (step[0]) {
            '0' -> null
            'z' -> rest == "true"
            'b' -> rest.toByte()
            's' -> rest.toShort()
            'i' -> rest.toInt()
            'l' -> rest.toLong()
            'f' -> kotlin.Float.fromBits(rest.toInt())
            'd' -> kotlin.Double.fromBits(rest.toLong())
            'c' -> unquoted(rest)[0]
            't' -> unquoted(rest)
            else -> throw exception(step) ?: return v
        }
        return replayed as T
    }
    fun test(site: kotlin.Int, input: kotlin.Any?, holds: kotlin.Boolean, result: kotlin.Boolean): kotlin.Boolean {
        open(site)
        input(site, input)
        log("close", site, show(holds, 0))
        return result
    }
    private fun exception(step: kotlin.String): kotlin.Throwable? = when (step) {
        "!IndexOutOfBoundsException" -> kotlin.IndexOutOfBoundsException()
        "!ArithmeticException" -> kotlin.ArithmeticException()
        "!ClassCastException" -> kotlin.ClassCastException()
        "!NullPointerException" -> kotlin.NullPointerException()
        else -> null
    }
    private fun classOf(e: kotlin.Throwable): kotlin.String = when (e) {
        is kotlin.NumberFormatException -> "NumberFormatException"
        is kotlin.IllegalArgumentException -> "IllegalArgumentException"
        is kotlin.IllegalStateException -> "IllegalStateException"
        is kotlin.IndexOutOfBoundsException -> "IndexOutOfBoundsException"
        is kotlin.ConcurrentModificationException -> "ConcurrentModificationException"
        is kotlin.UnsupportedOperationException -> "UnsupportedOperationException"
        is kotlin.NullPointerException -> "NullPointerException"
        is kotlin.ClassCastException -> "ClassCastException"
        is kotlin.NoSuchElementException -> "NoSuchElementException"
        is kotlin.ArithmeticException -> "ArithmeticException"
        is kotlin.AssertionError -> "AssertionError"
        else -> when (e::class.simpleName) {
            "StackOverflowError", "OutOfMemoryError", "RangeError" -> "Exhausted"
            "ArrayStoreException" -> "ArrayStoreException"
            else -> when (e) {
                is kotlin.RuntimeException -> "RuntimeException"
                is kotlin.Exception -> "Exception"
                is kotlin.Error -> "Error"
                else -> if (e.message?.contains("call stack") == true) "Exhausted" else "Throwable"
            }
        }
    }
    private fun show(v: kotlin.Any?, depth: kotlin.Int): kotlin.String = when (v) {
        // JS may hold Unit as undefined.
        null, is kotlin.Unit -> "null"
        is kotlin.String -> quoted(v)
        is kotlin.Char -> quoted("" + v)
        is kotlin.Enum<*> -> "_" + quoted(v.name)
        is kotlin.Boolean -> v.toString()
        is kotlin.Long -> "l" + v
        is kotlin.UByte, is kotlin.UShort, is kotlin.UInt, is kotlin.ULong -> "_" + v.toString()
        is kotlin.Byte, is kotlin.Short, is kotlin.Int, is kotlin.Float, is kotlin.Double ->
            "n" + (v as kotlin.Number).toDouble().toBits()
        is kotlin.Throwable -> "!" + classOf(v)
        is kotlin.collections.Map<*, *> -> elements(v, depth)
        is kotlin.collections.List<*> -> elements(v, depth)
        is kotlin.collections.Set<*> -> elements(v, depth)
        else -> "_"
    }
    private fun elements(v: kotlin.Any, depth: kotlin.Int): kotlin.String {
        if (depth >= DEPTH) return "_"
        var text = "["
        try {
            val all = if (v is kotlin.collections.Map<*, *>) v.values else v as kotlin.collections.Collection<*>
            for (element in all) if (text.length < 400) text += " " + show(element, depth + 1)
        } catch (e: kotlin.Exception) {
            return "_"
        }
        return text + " ]"
    }
    private fun quoted(v: kotlin.String): kotlin.String {
        val text = kotlin.text.StringBuilder("'")
        for (c in v) {
            // A batch would find its numbered packages in plain digits, and take them out.
            val isPlain = c > '%' && c <= '~' && c != '\\' && (c < '0' || c > '9')
            if (isPlain) text.append(c) else text.append("%" + (c - '\u0000') + ";")
        }
        return text.toString()
    }
    private fun unquoted(v: kotlin.String): kotlin.String {
        val parts = v.split('%')
        val text = kotlin.text.StringBuilder(parts[0])
        for (part in parts.drop(1)) {
            text.append('\u0000' + part.substringBefore(';').toInt()).append(part.substringAfter(';'))
        }
        return text.toString()
    }
}
