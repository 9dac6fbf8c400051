class Tensor(private vararg val shape: Int) {
    private val cells = IntArray(shape.fold(1, Int::times))

    private fun offset(indices: IntArray) = indices.foldIndexed(0) { axis, sum, index -> sum * shape[axis] + index }

    operator fun get(vararg indices: Int) = cells[offset(indices)]
    operator fun set(vararg indices: Int, value: Int) = cells.set(offset(indices), value)
}

fun box(): String {
    val tensor = Tensor(2, 3, 2)
    var axis = 0
    tensor[1, 2, 1] = 5
    tensor[++axis, ++axis, 1] *= 3
    val old = tensor[0, 0, axis - 1]++
    return if (tensor[1, 2, 1] == 15 && tensor[0, 0, 1] == 1 && old == 0 && axis == 2) "OK" else "axis $axis"
}
