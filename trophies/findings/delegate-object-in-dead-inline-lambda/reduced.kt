fun f(): String { with(TODO()) { val x by object { operator fun getValue(y: Any?, z: Any) = true }; x } }
