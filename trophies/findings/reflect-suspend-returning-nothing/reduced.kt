suspend fun f(): Nothing = TODO()
