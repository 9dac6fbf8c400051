var x = 0
fun f() = ::x::set
