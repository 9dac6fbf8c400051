// TARGET_BACKEND: JVM
import kotlin.reflect.KClass

@Repeatable
annotation class Role(val name: String, val level: Int = 1)

annotation class Handles(vararg val types: KClass<*>, val unit: Thread.State = Thread.State.NEW)

@Role("a")
@Role("b", level = 1 shl 2)
class Service {
    @Handles(Int::class, Array<String>::class)
    @Throws(IllegalStateException::class)
    fun serve() = Service::class.java.getAnnotationsByType(Role::class.java).sumOf { it.level }
}

fun box(): String {
    val method = Service::class.java.getMethod("serve")
    val handles = method.getAnnotation(Handles::class.java)
    val text = "${Service().serve()} ${handles.types.map { it.java.simpleName }} ${handles.unit} ${method.exceptionTypes.size}"
    return if (text == "5 [int, String[]] NEW 1") "OK" else text
}
