// Round trips of numbers, characters, strings and truth values. On a constant, the compiler's own
// evaluator works out a form that runs as a constant.

// FORM: int-xor
// RUNS: constant
// TYPE: Int
// NEEDS: own-type
#E xor -0x55555556 xor -0x55555556

// FORM: int-overflow
// RUNS: constant
// TYPE: Int, Long
// NEEDS: own-type
#E + #T.MAX_VALUE + #T.MAX_VALUE + 2

// FORM: int-odd-product
// RUNS: constant
// TYPE: Int
// NEEDS: own-type
#E * 3.toInt() * (-1431655765).toInt()

// FORM: negated-twice
// RUNS: constant
// TYPE: Int, Long
// NEEDS: own-type
-(#E.inv()) - 1

// FORM: shift-by-width
// RUNS: constant
// TYPE: Int, Long
// NEEDS: own-type
#E shl 64 ushr -64 shr 128

// FORM: divided-by-minus-one
// RUNS: constant
// TYPE: Int, Long
// NEEDS: own-type
#E / (-1).toByte() / (-1).toShort()

// FORM: int-through-double
// RUNS: constant
// TYPE: Int
#E.toDouble().toLong().toInt()

// FORM: char-arithmetic
// RUNS: constant
// TYPE: Char
#E + 65535 + 1

// FORM: boolean-operators
// RUNS: constant
// TYPE: Boolean
!(#E xor true) and true || false

// FORM: boolean-comparison
// RUNS: constant
// TYPE: Boolean
#E > false

// FORM: string-template
// RUNS: constant
// TYPE: String
"${""}${#E}" + ""

// FORM: double-times-one
// RUNS: constant
// TYPE: Double
-(#E * -1) / 1L

// FORM: unsigned-int
// RUNS: in-place
// TYPE: Int
// SINCE: 1.5
// USES: pass
#pass(#E.toUInt() + UInt.MAX_VALUE).inc().toInt()

// FORM: unsigned-long
// RUNS: in-place
// TYPE: Long
// SINCE: 1.5
// USES: pass
(#pass<#T>(#E).toULong() / 1uL).toLong()

// FORM: unsigned-vararg
// RUNS: in-place
// TYPE: Int
// SINCE: 1.5
#middle(1u, #E.toUInt())

@OptIn(ExperimentalUnsignedTypes::class)
fun #middle(first: UInt, second: UInt): Int = uintArrayOf(first, *uintArrayOf(second), 0u)[1].toInt()

// FORM: unsigned-byte
// RUNS: in-place
// TYPE: Byte
// SINCE: 1.5
// USES: pass
#pass<#T>(#E).toUByte().toUShort().toByte()

// FORM: unsigned-char
// RUNS: in-place
// TYPE: Char
// SINCE: 1.5
Char(#E.code.toUShort())

// FORM: boxed-number
// RUNS: in-place
// TYPE: Int
// USES: pass
#pass<Number?>(#E)!!.toInt()

// FORM: boxed-comparable
// RUNS: in-place
// TYPE: Int, Long, Char, Boolean, Double, Short, Byte, String, UInt, ULong
when { else -> { val #x: #T = #E; val #y: Comparable<#T>? = #x; #y as #T } }

// FORM: primitive-bound
// RUNS: in-place
// TYPE: Int
#narrow(#E)

fun <V : Int> #narrow(item: V, block: (V) -> Int = { it + 0 }): Int = block(item)

// FORM: primitive-array
// RUNS: inlined
// TYPE: Int
IntArray(1) { _ -> #E }[0]

// FORM: primitive-spread
// RUNS: in-place
// TYPE: Long
longArrayOf(0L, *longArrayOf(#E), 0L)[1]

// FORM: postfix-increment
// RUNS: in-place
// TYPE: Int, Long, Short, Byte, Char, UInt, ULong
// USES: expand
when { else -> { var #x: #T = #E; #x++; #expand { --#x } } }

// FORM: one-element-range
// RUNS: inlined
// TYPE: Int, Long, Char, UInt, ULong
run<#T> #out@{ val #x: #T = #E; for (#i in (#x..#x).reversed() step 2) if (#i in #x..#x) return@#out #i; throw AssertionError("tce: wrong branch") }

// FORM: when-boolean
// RUNS: in-place
// TYPE: Boolean
// SINCE: 1.7
// USES: pass
when (#pass<Boolean?>(#E)) { true -> true; false -> false; null -> throw AssertionError("tce: wrong branch") }

// FORM: short-circuit
// RUNS: in-place
// TYPE: Boolean
// USES: yes
!#yes() || #yes() && #E || !#yes() && throw AssertionError("tce: wrong branch")

// FORM: string-append-assign
// RUNS: in-place
// SINCE: 2.0
// TYPE: String
when { else -> { var #s: String? = "a"; #s += #E; #s.substring(1) } }
