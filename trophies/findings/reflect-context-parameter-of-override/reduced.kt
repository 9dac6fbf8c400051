// TCE_PORTABLE
interface I { context(c: String) fun h() }
class A : I { context(c: String) override fun h() {} }
