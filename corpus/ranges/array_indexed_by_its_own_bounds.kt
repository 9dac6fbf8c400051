class Signal(val samples: IntArray) {
    fun smoothed(): LongArray {
        val out = LongArray(samples.size)
        for (i in 0 until samples.size) out[i] = samples[i].toLong()
        for (i in 1..out.size - 1) out[i] += out[i - 1]
        for (i in out.lastIndex downTo 0 step 2) out[i] = -out[i]
        for (i in (0..<out.size).reversed()) out[i] *= samples[samples.size - 1 - i]
        return out
    }
}

fun box(): String {
    val values = Signal(intArrayOf(1, 2, 3)).smoothed()
    var text = ""
    for (i in 0..values.lastIndex) text += "${values[i]};"
    return if (text == "-3;6;-6;") "OK" else text
}
