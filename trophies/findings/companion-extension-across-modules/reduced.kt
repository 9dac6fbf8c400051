// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
class A
companion fun A.f() = 0
fun box(): String {
    A.f()
    return "OK"
}
