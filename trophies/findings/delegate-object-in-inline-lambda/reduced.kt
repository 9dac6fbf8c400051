fun f() = with(2) { val x by object { operator fun getValue(y: Any?, z: Any) = true } }
