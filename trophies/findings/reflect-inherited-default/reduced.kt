// TCE_PORTABLE
interface I { fun g(b: String = "s"): Any }
class A : I { override fun g(b: String) = "s" }
