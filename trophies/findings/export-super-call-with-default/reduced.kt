interface Weighed { fun grams(packed: Boolean = true) = 100 }
class Soap : Weighed { fun weight() = super.grams(false) }
fun box() = if (Soap().weight() == 100) "OK" else "Fail"
