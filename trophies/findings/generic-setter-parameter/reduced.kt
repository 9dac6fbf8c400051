class A<V>(var x: V)
var <V> A<V>.y
    get() = x
    set(value) { fun() = value }
