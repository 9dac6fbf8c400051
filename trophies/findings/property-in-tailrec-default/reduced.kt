tailrec fun f(x: () -> LongRange = { 1L..<with(object : I { override val Long.y get() = 0L }) { 0L } }): LongRange = f()
interface I { val Long.y: Long }
