class A { companion object : Comparator<A> by compareBy({ 0 }) }
