// TARGET_BACKEND: JVM
// FILE: Client.java
public class Client {
    public static String use(Store store) {
        store.fill(4);
        try { return store.level() + store.joinNumbers(java.util.Arrays.asList(1, 2), 0) + store.fail(); }
        catch (java.io.IOException e) { return e.getMessage() + store.level(); }
    }
}

// FILE: main.kt
class Store {
    @Volatile @get:JvmName("level") @set:JvmName("fill")
    var amount = 0

    @Transient private var calls = 0L

    @JvmName("joinNumbers") fun join(items: List<Int>, start: Int = 0) = "${items.sum() + start + calls++}"
    @JvmSynthetic fun join(items: List<@JvmSuppressWildcards CharSequence>) = items.joinToString("") + calls
    @Throws(java.io.IOException::class) @Synchronized fun fail(): String = throw java.io.IOException(join(listOf("a")))
}

fun box(): String {
    val store = Store()
    val text = Client.use(store) + store.join(listOf(store::amount.get()))
    return if (text == "a145") "OK" else text
}
