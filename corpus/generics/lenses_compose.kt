class Lens<S, A>(val get: (S) -> A, val set: S.(A) -> S) {
    operator fun <B> div(inner: Lens<A, B>) = Lens<S, B>({ inner.get(get(it)) }) { part ->
        set(this, inner.set(get(this), part))
    }

    inline fun modify(whole: S, change: (A) -> A) = whole.set(change(get(whole)))
}

fun <A, B> first() = Lens(Pair<A, B>::first) { copy(first = it) }

fun <T> at(index: Int) = Lens<List<T>, T>({ it[index] }) { new -> mapIndexed { i, old -> if (i == index) new else old } }

fun box(): String {
    val lens = at<Pair<Long, Char>>(1) / first()
    val changed = lens.modify(listOf(1L to 'a', 2L to 'b')) { it * 21 }
    return if (changed.toString() == "[(1, a), (42, b)]") "OK" else changed.toString()
}
