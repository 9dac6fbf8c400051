// TCE_MUST_COMPILE
fun box(): String {
    outer@ for (x in buildList all@{ for (i in 1..3) add(i) }) break@outer
    return "OK"
}
