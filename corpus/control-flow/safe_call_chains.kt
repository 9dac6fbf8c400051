class Employee(val name: String, var boss: Employee? = null, var bonus: Int? = null) {
    fun promote(by: Int): Employee? = boss?.also { bonus = (bonus ?: 0) + by }
}

fun box(): String {
    var evaluated = 0
    val chief = Employee("cy")
    val clerk = Employee("al", Employee("bo", chief))
    val top = clerk.promote(++evaluated)?.promote(++evaluated)?.promote(++evaluated)?.promote(++evaluated)
    chief.boss?.bonus = ++evaluated
    clerk.boss?.boss?.bonus = clerk.bonus?.plus(10L)?.toInt()

    val text = "${top?.name?.length ?: -1} $evaluated ${clerk.boss?.bonus} ${chief.bonus}"
    return if (text == "-1 3 2 11") "OK" else text
}
