// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalForeignApi::class)

import kotlinx.cinterop.*

class Lane(var vector: Vector128, val spare: Vector128? = null)

inline fun Vector128.mapInts(change: (Int) -> Int) =
    vectorOf(change(getIntAt(0)), change(getIntAt(1)), change(getIntAt(2)), change(getIntAt(3)))

fun <T> T.through(step: (T) -> T): T = step(step(this))

fun box(): String {
    val lane = Lane(vectorOf(1, 2, 3, 4))
    var rounds = 0
    lane.vector = (lane.spare ?: lane.vector).through { vector -> rounds++; vector.mapInts { it * 2 + rounds } }
    return if (lane.vector == vectorOf(8, 12, 16, 20)) "OK" else "${lane.vector}"
}
