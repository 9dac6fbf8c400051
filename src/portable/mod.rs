//! Where Kotlin's platforms may differ. No I/O.

/// Whether generated code must leave out the library declaration with this dotted name.
pub fn is_unportable(_name: &str) -> bool {
    false
}
