suspend fun f(): LongArray { Error("a${true}b${return LongArray(0) { 
        
        g().toLong()
    }}c") }
suspend fun g() = 0
