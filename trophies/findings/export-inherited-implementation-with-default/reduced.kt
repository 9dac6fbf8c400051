interface Sized { fun resize(value: String, by: Int = 2): String }
open class Padder { fun resize(value: String, by: Int) = "" }
fun box(): String { return (object : Padder(), Sized {}).resize("b") }
// TCE_NOT_SELF_CHECKING
