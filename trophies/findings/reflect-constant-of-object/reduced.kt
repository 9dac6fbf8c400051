object A { const val T = 0 }
