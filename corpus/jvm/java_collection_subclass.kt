// TARGET_BACKEND: JVM
class Evicting<K>(private val limit: Int) : LinkedHashMap<K, Int>() {
    override fun removeEldestEntry(eldest: MutableMap.MutableEntry<K, Int>?) = size > limit
    override fun getOrDefault(key: K, defaultValue: Int) = super.getOrDefault(key, defaultValue) + 100
}

class Names : ArrayList<String>(), Cloneable {
    override val size get() = super.size * 10
    override fun contains(element: String) = super.contains(element.lowercase())
    override fun clone(): Names = super<ArrayList>.clone() as Names
}

fun box(): String {
    val cache: MutableMap<Char, Int> = Evicting(2)
    "abc".forEachIndexed { index, key -> cache[key] = index }
    val names: Collection<Any?> = Names().apply { add("x") }.clone()
    val text = "$cache ${cache.getOrDefault('a', 5)} ${names.size} ${"X" in names} ${null in names}"
    return if (text == "{b=1, c=2} 105 10 true false") "OK" else text
}
