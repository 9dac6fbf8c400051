// TCE_PORTABLE
enum class A
