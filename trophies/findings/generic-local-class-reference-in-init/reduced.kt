// TCE_PORTABLE
class C<T> {
    init {
        class H2<T2> { fun f2() = 0 }
        H2<String>()::f2
    }
}
