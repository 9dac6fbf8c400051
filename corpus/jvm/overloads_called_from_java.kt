// TARGET_BACKEND: JVM
// FILE: Caller.java
public class Caller {
    public static String call() {
        return new Greeter().greet() + new Greeter("yo").greet(2) + Texts.shout("a") + Greeter.version();
    }
}

// FILE: main.kt
@file:JvmName("Texts")

class Greeter @JvmOverloads constructor(private val word: String = "hi") {
    @JvmOverloads
    fun greet(times: Int = 1, end: Char = '.') = word.repeat(times) + end

    companion object {
        @JvmStatic
        @get:JvmName("version")
        val release = 3
    }
}

@JvmName("shout")
fun String.loud() = uppercase()

fun box(): String = if (Caller.call() == "hi.yoyo.A3") "OK" else Caller.call()
