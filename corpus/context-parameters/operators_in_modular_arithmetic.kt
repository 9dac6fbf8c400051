class Modulus(val value: Int)

data class Residue(val number: Int)

context(modulus: Modulus)
operator fun Residue.times(other: Residue) = Residue((number * other.number).mod(modulus.value))

context(_: Modulus)
tailrec fun Residue.power(exponent: Int, product: Residue = Residue(1)): Residue = when {
    exponent == 0 -> product
    exponent % 2 == 1 -> power(exponent - 1, product * this)
    else -> (this * this).power(exponent / 2, product)
}

fun box(): String {
    var residue = Residue(3)
    context(Modulus(7)) { residue *= residue.power(5) }
    val other = with(Modulus(1000)) { Residue(2).power(10) }
    return if (residue.number == 1 && other.number == 24) "OK" else "$residue $other"
}
