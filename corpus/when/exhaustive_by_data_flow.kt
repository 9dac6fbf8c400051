enum class Role { GUEST, MEMBER, ADMIN }

sealed interface Request
data object Ping : Request
data class Edit(val role: Role) : Request
data class Batch(val parts: List<Request>) : Request

fun cost(request: Request): Int {
    if (request is Ping) return 0
    return when (request) {
        is Batch -> request.parts.sumOf(::cost)
        is Edit -> {
            val role = request.role
            if (role == Role.GUEST) return 100
            when (role) {
                Role.MEMBER -> 10
                Role.ADMIN -> 1
            }
        }
    }
}

fun box(): String {
    val total = cost(Batch(Role.entries.map(::Edit) + Ping))
    return if (total == 111) "OK" else "total $total"
}
