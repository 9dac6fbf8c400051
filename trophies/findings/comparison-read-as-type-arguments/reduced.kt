

class A( val x: Int) {

    fun f(){check(ArrayDeque<Any>().size < (if (1 > 2) throw AssertionError("tce: wrong branch") else x))}
}

fun box(): String = "OK"






// TCE_MUST_COMPILE
// TCE_NOT_SELF_CHECKING
