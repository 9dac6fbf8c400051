// TARGET_BACKEND: NATIVE
@file:OptIn(ExperimentalAssociatedObjects::class)

import kotlin.reflect.*

interface Maker { fun make(size: Int = 1): Any }

@AssociatedObjectKey
@Retention(AnnotationRetention.BINARY)
annotation class MadeBy(val maker: KClass<out Maker>)

@MadeBy(Cup.Companion::class)
data class Cup(val size: Int) {
    companion object : Maker { override fun make(size: Int) = Cup(size * 2) }
}

inline fun <reified T : Any> make(): T? = (T::class.findAssociatedObject<MadeBy>() as? Maker)?.make() as T?

fun box(): String = if (make<Cup>() == Cup(2) && make<String>() == null) "OK" else "${make<Cup>()}"
