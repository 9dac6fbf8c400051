//! Typed expressions. No I/O.
