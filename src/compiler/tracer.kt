package tcetracer

// What traced programs call. It must compile on every platform since Kotlin 1.4, also on one line
// among a program's own names, and never call the program's code.
object TceTracer {
    // The blocks that may be entered. After that each throws.
    private var fuel = 100000;
    private var events = 0;
    private var hash = 0;
    fun burn() {
        if (fuel > 0) { fuel -= 1; return };
        if (fuel == 0) { fuel = -1; kotlin.io.println("@@tce:fuel") };
        throw kotlin.Error("out of fuel")
    };
    fun enter(probe: kotlin.Int, values: kotlin.String) { burn(); note(probe, values) };
    fun note(probe: kotlin.Int, values: kotlin.String) {
        events += 1;
        // Later events go into a hash.
        if (events <= 1500) { kotlin.io.println("@@tce:" + probe + values); return };
        hash = (hash * 31 + probe) * 31 + values.hashCode();
        if (events % 128 == 0) kotlin.io.println("@@tce:hash " + hash)
    };
    fun of(v: kotlin.Double): kotlin.String = if (v != v) " NaN" else " d" + v.toBits();
    fun of(v: kotlin.Any?): kotlin.String = " " + when (v) {
        // JS may hold Unit as undefined.
        null, is kotlin.Unit -> "null";
        is kotlin.String -> quoted(v);
        // Here the old JS backend compiles v.toString() to the character's code.
        is kotlin.Char -> quoted("" + v);
        is kotlin.Enum<*> -> quoted(v.name);
        is kotlin.Boolean, is kotlin.Long, is kotlin.UByte, is kotlin.UShort, is kotlin.UInt, is kotlin.ULong -> v.toString();
        // JS cannot tell these apart, so no platform may.
        is kotlin.Byte, is kotlin.Short, is kotlin.Int, is kotlin.Float, is kotlin.Double -> number((v as kotlin.Number).toDouble());
        is kotlin.ClassCastException -> "!ClassCastException";
        is kotlin.NullPointerException -> "!NullPointerException";
        is kotlin.ArithmeticException -> "!ArithmeticException";
        is kotlin.IndexOutOfBoundsException -> "!IndexOutOfBoundsException";
        is kotlin.IllegalArgumentException -> "!IllegalArgumentException";
        is kotlin.ConcurrentModificationException -> "!ConcurrentModificationException";
        is kotlin.Exception -> "!Exception";
        is kotlin.AssertionError -> "!AssertionError";
        is kotlin.Throwable -> "!Error";
        else -> "_"
    };
    private fun number(v: kotlin.Double): kotlin.String =
        if (v != v) "NaN" else if (v.toInt().toDouble() == v) v.toInt().toString() else "f" + v.toFloat().toBits();
    private fun quoted(v: kotlin.String): kotlin.String {
        var text = "'";
        var i = 0;
        while (i < v.length && i < 60) {
            val c = v[i];
            text += if (c > ' ' && c <= '~' && c != '%') c.toString() else "%" + (c - '\u0000') + ";";
            i += 1
        };
        return if (i < v.length) text + "'+" + (v.length - i) else text + "'"
    }
}
