const val CURRENCY = '$'

fun receipt(item: String, price: Int) = $$"""
    |$item: $$item
    |  cost $$${price * 2} or $$CURRENCY$$price
    """.trimMargin()

fun box(): String {
    val fixed = """
        a\n
          "b"
    """.trimIndent()
    val lines = receipt("tea", 4).lines() + fixed.lines()
    val expected = listOf("\$item: tea", "  cost $8 or $4", "a\\n", "  \"b\"")
    return if (lines == expected) "OK" else lines.toString()
}
