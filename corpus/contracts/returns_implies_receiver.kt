@file:OptIn(ExperimentalContracts::class)

import kotlin.contracts.*

sealed class Reply<out T>
class Success<T>(val value: T) : Reply<T>()
class Failure(val code: Int) : Reply<Nothing>()

fun <T> Reply<T>?.succeeded(): Boolean {
    contract {
        returns(true) implies (this@succeeded is Success<T>)
        returns(false) implies (this@succeeded is Failure?)
    }
    return this is Success
}

fun box(): String {
    val replies = listOf(Success("yes"), Failure(4), null)
    val sizes = replies.map { if (it.succeeded()) it.value.length else it?.code }
    return if (sizes == listOf(3, 4, null)) "OK" else sizes.toString()
}
