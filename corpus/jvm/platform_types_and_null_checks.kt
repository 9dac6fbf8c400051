// TARGET_BACKEND: JVM
// FILE: Legacy.java
public class Legacy {
    public enum Mode { ON, OFF }
    public static final int LIMIT = 3;
    public static Integer count;
    public static String name(boolean known) { return known ? "n" : null; }
    public static Mode[] modes() { return new Mode[] { Mode.OFF, null }; }
}

// FILE: main.kt
const val DOUBLE = Legacy.LIMIT * 2

fun strict(text: String) = text.length

fun box(): String {
    val lengths = listOf(true, false).map { try { strict(Legacy.name(it)) } catch (e: NullPointerException) { -1 } }
    Legacy.count = Legacy.count?.inc() ?: DOUBLE
    for (mode in Legacy.modes()) Legacy.count += when (mode) {
        Legacy.Mode.ON -> 1
        Legacy.Mode.OFF -> 10
        null -> 100
    }
    return if (lengths == listOf(1, -1) && Legacy.count == 116) "OK" else "$lengths ${Legacy.count}"
}
