//! How far to take programs, and what to learn about them on the way.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Only as far as diagnostics and types need: to a klib, or to class files.
    Check,
    /// Through every lowering and code generation. Needs no clang or Node.
    Compile,
    /// Also link and run `box()`.
    Run,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    pub stage: Stage,
    pub coverage: bool,
    pub types: bool,
    /// Each program alone, in its own packages, on the stock compiler without probes or plugin,
    /// and on a JVM that has run no other.
    pub pristine: bool,
    /// Programs run with ten times the usual stack.
    pub large_stack: bool,
}

impl Request {
    pub const fn to(stage: Stage) -> Self {
        Self { stage, coverage: false, types: false, pristine: false, large_stack: false }
    }
}
