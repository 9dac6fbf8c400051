fun f(vararg x: UByte) = 0uL
