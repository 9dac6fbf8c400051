//! What goes to and comes from `harness/host/tce/host/Main.java`.

use crate::compiler::Thrown;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum HostRequest<'a> {
    /// Answered by a [`CompileReply`], as is `Javac`.
    Kotlinc {
        compiler: &'a str,
        arguments: &'a [String],
        /// The directory for whose files the plugin writes facts.
        facts: Option<&'a str>,
        /// Where the plugin is to list the standard library.
        library: Option<&'a Path>,
        /// For how many programs to record coverage.
        covered: usize,
        /// The size of the batch if the compiler may go on without a program that fails, else 0.
        droppable: usize,
    },
    Javac {
        arguments: &'a [String],
    },
    /// Answered by the capabilities of these compiler classes.
    Describe {
        compilers: &'a [&'a str],
    },
    Extract {
        jar: &'a Path,
        entry: &'a str,
        to: &'a Path,
    },
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct CompileReply {
    /// The name of the compiler's `ExitCode`.
    pub exit: String,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
    /// The exception that left the compiler, with its causes.
    pub thrown: Vec<Thrown>,
    pub dropouts: Vec<Dropout>,
    /// The slot of the program that the compiler entered last, where probes tell.
    pub last_entered: Option<usize>,
}

#[derive(Debug, Default, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Message {
    /// The diagnostic's name; empty if it has none.
    pub name: String,
    pub text: String,
    /// Whether the compiler caught an exception and printed it as this text.
    pub is_exception: bool,
    pub path: String,
    /// Counted from 1; 0 if unknown.
    pub line: usize,
    pub column: usize,
}

/// A program that the host took out of a batch, so that the compiler could go on with the others.
#[derive(Debug, Deserialize)]
pub struct Dropout {
    pub slot: usize,
    /// Empty if the frontend found errors in it.
    pub thrown: Vec<Thrown>,
}
