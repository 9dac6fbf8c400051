// TARGET_BACKEND: JVM
// FILE: Shop.java
public class Shop {
    public static int total() { return new Price(3).twice().getCents() + new Till().charge(new Price(1)).getCents(); }
}

// FILE: main.kt
@file:OptIn(ExperimentalStdlibApi::class)

@JvmExposeBoxed
@JvmInline
value class Price(val cents: Int) {
    fun twice() = Price(cents * 2)
}

class Till {
    @JvmExposeBoxed("charge")
    fun add(price: Price) = Price(price.cents + 10)
}

fun box(): String = if (Shop.total() == 17 && Till().add(Price(0)).twice() == Price(20)) "OK" else "${Shop.total()}"
