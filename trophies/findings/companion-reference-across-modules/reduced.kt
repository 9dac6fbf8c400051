// TCE_SHARED_DIRECTIVES
// MODULE: lib
class A
companion fun A.f(x: Any, y: Int = 0) = 0
fun g(z: (Any) -> Any) = 0
// MODULE: main(lib)(lib)
fun h(): String {
    g(A::f)
    return "OK"
}
// LANGUAGE: +CompanionBlocks +CompanionBlocksAndExtensions +CompanionExtensions
