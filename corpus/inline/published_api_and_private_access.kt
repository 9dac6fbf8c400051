class Vault(private var secret: Int) {
    @PublishedApi
    internal var opened = 0

    inline fun <T> audited(action: Vault.() -> T): T {
        opened++
        return action()
    }

    private fun rotate(by: Int = 3) = (secret * by).also { secret = it }

    internal inline fun rotated(check: (Int) -> Boolean): Int {
        while (!check(secret)) rotate()
        return secret
    }
}

fun box(): String {
    val vault = Vault(2)
    val secret = vault.audited { audited { rotated { it > 20 } } }
    return if (secret == 54 && vault.opened == 2) "OK" else "$secret ${vault.opened}"
}
