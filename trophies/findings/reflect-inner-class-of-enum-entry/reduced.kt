enum class A(x: (Int) -> String) { T({ "" }) { inner class B } }
