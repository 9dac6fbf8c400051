import kotlin.reflect.KClass
import kotlin.reflect.safeCast

open class Plugin(val id: Int)
class Audio : Plugin(1)
object Video : Plugin(2)

class Registry {
    val plugins = mutableListOf<Pair<KClass<out Plugin>, Plugin>>()
    fun add(plugin: Plugin) = plugins.add(plugin::class to plugin)
    inline fun <reified P : Plugin> exact(): P? = P::class.safeCast(plugins.find { it.first == P::class }?.second)
}

fun box(): String {
    val registry = Registry()
    listOf(Audio(), Video).forEach(registry::add)
    val ids = listOf(registry.exact<Audio>()?.id, registry.exact<Video>()?.id, registry.exact<Plugin>()?.id)
    return if (ids == listOf(1, 2, null) && Plugin::class.isInstance(Video)) "OK" else ids.toString()
}
