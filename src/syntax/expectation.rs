//! What is known of a program before any compiler has seen it.

/// The promises that a program carries. Directives make them, so they survive copying and
/// reduction; the default promises nothing.
///
/// That a mutant behaves as its parent does cannot be said in its text, so the judge is given the
/// parent beside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Expectation {
    /// It checks itself: a `box()` that returns a String must return `OK`.
    pub returns_ok: bool,
    /// It is valid, so a rejection is a false error.
    pub compiles: bool,
    /// It behaves alike on every platform, so no permitted difference can excuse it.
    pub is_portable: bool,
}
