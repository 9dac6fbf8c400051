fun String.f() = g { "" }
inline fun g(crossinline x: () -> Any?) = object { fun h() = object { fun h() = x() } }
