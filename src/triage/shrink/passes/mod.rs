//! The ways to make a program smaller. Each proposes changes; none tries them.

mod calls;
pub mod declarations;
pub mod deletions;
pub mod details;
pub mod expressions;
pub mod inlining;
pub mod meaning;
pub mod names;
