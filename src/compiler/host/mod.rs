//! The JVMs that hold a compiler or its parser, and what they say.

mod failure;
mod jvm;
mod messages;
mod parser;
mod shared_memory;

pub use failure::{Failure, LocatedCrash};
pub use jvm::{CompilerHost, HostKind};
pub use messages::{CompileReply, Dropout, HostRequest, Message};
pub use parser::Parser;
