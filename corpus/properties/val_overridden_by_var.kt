interface Titled {
    val title: CharSequence
    val initial: Char get() = title[0]
}

abstract class Draft(override val title: String) : Titled {
    abstract val words: Number
}

class Article(override var words: Int) : Draft("draft") {
    override var title: String = super.title.uppercase()
        set(value) {
            words += value.length - field.length
            field = value
        }
}

fun box(): String {
    val article = Article(10)
    val draft: Draft = article
    article.title += "ed"
    val text = "${draft.title} ${draft.initial} ${draft.words}"
    return if (text == "DRAFTed D 12") "OK" else text
}
