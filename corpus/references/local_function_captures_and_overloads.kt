fun box(): String {
    var calls = 0
    fun show(value: Long) = "L${value + calls++}"
    fun show(value: String) = "S$value${calls++}"
    fun <T> T.paired(render: (T) -> String) = render(this) + render(this)
    fun String.framed(left: Char = '<', right: Char = left + 2) = "$left$this$right"

    val fromLong = 5L.paired(::show)
    val fromText = "x".paired(::show)
    val framed = "y".paired(String::framed)
    val bound: (Char) -> String = "z"::framed

    val text = fromLong + fromText + framed + bound('[')
    return if (text == "L5L6Sx2Sx3<y><y>[z]") "OK" else text
}
