//! Typed expressions that are valid at a given hole, made without a compiler. No I/O.

mod call_graph;
mod code;
mod dictionary;
mod generator;
mod safety;
mod site;

pub use call_graph::CallGraph;
pub use code::{Binding, Code, Fit, Goal, Kind, is_workable};
pub use generator::{Generator, take_weighted};
pub use safety::limits_its_operands;
pub use site::World;
