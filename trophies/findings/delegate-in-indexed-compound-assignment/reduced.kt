fun f(x: IntArray) { (when { else -> { val y by lazy { x }; y } })[0] += 1 }
