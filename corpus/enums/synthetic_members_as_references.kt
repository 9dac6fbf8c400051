import kotlin.enums.enumEntries

enum class Day { MON, TUE, WED }

enum class Never

inline fun <reified E : Enum<E>> names() = enumEntries<E>().map(Enum<E>::name)

fun box(): String {
    val parse = Day::valueOf
    val all = Day::values
    val entries = Day::entries
    all()[0] = Day.WED
    val unknown = runCatching { parse("SUN") }.exceptionOrNull() is IllegalArgumentException
    val ordered = parse("TUE") in all()[0]..<entries().last() && Day.MON < Day.WED
    return if (unknown && ordered && names<Day>() + names<Never>() == listOf("MON", "TUE", "WED")) "OK" else "days"
}
