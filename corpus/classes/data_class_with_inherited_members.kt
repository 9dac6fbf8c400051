abstract class Entity {
    abstract val id: Long
    final override fun toString() = "#$id"
}

interface HasFirst<T> {
    operator fun component1(): T
}

data class User<T>(override val id: Long, private val secret: T, var tags: List<Char>? = null) : Entity(), HasFirst<Long> {
    fun rotated(next: T) = copy(secret = next)
}

fun box(): String {
    val user = User(7, "pw")
    val (id) = user as HasFirst<Long>
    val users = linkedSetOf(user, user.rotated("pw"), user.rotated("new"), user.copy(tags = listOf('t')))
    return if (id == 7L && users.toString() == "[#7, #7, #7]") "OK" else users.toString()
}
