import kotlin.coroutines.*

data class Order(val id: Long, val item: String, val count: Int = 1)

open class Shop {
    private var ids = 0L
    protected suspend fun nextId(): Long = suspendCoroutine { it.resume(++ids) }
    open suspend fun order(item: String) = Order(nextId(), "$item${nextId()}")
}

class Wholesale : Shop() {
    override suspend fun order(item: String): Order {
        val base = suspend { super.order(item) }
        return base().copy(count = nextId().toInt(), id = super.order("").id)
    }
}

fun box(): String {
    var order: Order? = null
    Wholesale()::order.startCoroutine("nail", Continuation(EmptyCoroutineContext) { order = it.getOrThrow() })
    return if (order == Order(4, "nail2", 3)) "OK" else "$order"
}
