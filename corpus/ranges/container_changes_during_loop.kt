fun box(): String {
    var numbers = intArrayOf(1, 2, 3)
    var sum = 0
    for (number in numbers) {
        numbers[2] = 30
        numbers = intArrayOf(0, 0, 0)
        sum += number
    }
    var word = "ab"
    for (letter in word) word += letter
    val queue = mutableListOf(1)
    for (index in 0..queue.lastIndex + 1) queue += queue[index] * 2
    for ((key, value) in mapOf('k' to 1, 'l' to 2)) word += key + value

    val text = "$sum $word $queue"
    return if (text == "33 ababln [1, 2, 4]") "OK" else text
}
