// TARGET_BACKEND: JVM
// FILE: Tally.java
public class Tally {
    public static long shared = 1;
    public char mark = 'a';
    private boolean open;
    public boolean isOpen() { return open; }
    public void setOpen(boolean open) { this.open = open; }
    public static int sum(int first, int... rest) { for (int it : rest) first += it; return first; }
    @SafeVarargs public static <T> T last(T... all) { return all[all.length - 1]; }
}

// FILE: main.kt
inline fun <T> applyTo(first: T, second: T, combine: (T, T) -> T): T = combine(first, second)

var total by Tally::shared

fun box(): String {
    val tally = Tally()
    var mark by tally::mark
    mark += 2
    total += applyTo(3, 4, Tally::sum) + Tally.sum(1, *intArrayOf(2, 3), 4)
    tally.isOpen = applyTo(false, true) { a, b -> Tally.last(a, b) }
    val text = "${tally.mark}${Tally.shared}${tally.isOpen}${Tally.last(1u, 2u)}"
    return if (text == "c18true2") "OK" else text
}
