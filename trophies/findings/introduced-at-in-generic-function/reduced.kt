// TCE_PORTABLE
@file:OptIn(ExperimentalVersionOverloading::class)
fun <T> f(@IntroducedAt("1.1") b: String = "s"): T = TODO()
