class Graph<N> {
    typealias Weight = Long
    typealias Edges<T> = MutableMap<T, MutableList<Pair<T, Weight>>>

    private val edges: Edges<N> = linkedMapOf()

    fun link(from: N, to: N, weight: Weight = 1) = apply { edges.getOrPut(from, ::mutableListOf) += to to weight }

    fun longest(from: N): Weight = edges[from]?.maxOf { (next, weight) -> weight + longest(next) } ?: 0
}

fun box(): String {
    val graph = Graph<Char>().link('a', 'b').link('b', 'c', 5).link('a', 'c', 4)
    val longest: Graph.Weight = graph.longest('a')
    return if (longest == 6L && longest < Graph.Weight.MAX_VALUE) "OK" else "longest $longest"
}
