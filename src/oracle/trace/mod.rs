//! Rewrites a program to print the blocks that it enters and the values of variables in them.
//!
//! Only statements are added, on the lines that were there. The tracer picks an overload by a
//! variable's static type and looks at final standard classes only, so the rewrite needs no types.

mod locals;
mod rewrite;

use crate::compiler::{TRACER, TRACER_PACKAGE};
use crate::syntax::{Edit, Program, Tree};
use rewrite::Rewriter;
pub use rewrite::TracePoint;

/// The tracer begins each line of a trace so, in a program's output.
pub const MARKER: &str = "@@tce:";
/// The object that `TRACER` declares.
const TRACER_NAME: &str = "TceTracer";

#[derive(Debug, Clone)]
pub struct Traced {
    pub program: Program,
    /// By the number that they print.
    pub points: Vec<TracePoint>,
}

/// The program with calls of the tracer that a compile supplies, once for its whole batch: a copy
/// costs more to compile than most programs. `None` if it has nothing to trace, or would break a limit.
pub fn trace_for_batches(tree: &Tree) -> Option<Traced> {
    rewrite(tree, |_| (format!("{TRACER_PACKAGE}.{TRACER_NAME}"), None))
}

/// The same, but whole in itself. Each file gets a tracer, so that no module needs to see another.
pub fn trace(tree: &Tree) -> Option<Traced> {
    let lines = TRACER.lines().map(str::trim);
    let code = lines.filter(|line| !line.starts_with("//") && !line.starts_with("package "));
    let code = code.collect::<Vec<_>>().join(" ");
    rewrite(tree, |file| {
        let name = format!("{TRACER_NAME}{file}");
        (name.clone(), Some(format!("; {}", code.trim().replace(TRACER_NAME, &name))))
    })
}

/// `tracer_of` gives the name of a file's tracer, and any text that must end the file.
fn rewrite(tree: &Tree, tracer_of: impl Fn(usize) -> (String, Option<String>)) -> Option<Traced> {
    let program = tree.program();
    let mut edits = Vec::new();
    let mut points = Vec::new();
    for (index, file) in tree.files().enumerate() {
        let (tracer, ending) = tracer_of(index);
        let added = Rewriter::new(program, &tracer, &mut points).rewrite(file);
        if !added.is_empty() {
            edits.extend(added);
            let end = file.children().map(|part| part.span().end).max()?;
            edits.extend(ending.map(|text| Edit::insert(end, text)));
        }
    }
    let program = program.edited(&edits).filter(|_| !edits.is_empty())?;
    Some(Traced { program, points })
}

/// A value as the tracer printed it, for people.
pub fn readable(value: &str) -> String {
    let bits = |tag| value.strip_prefix(tag).and_then(|digits: &str| digits.parse::<i64>().ok());
    if let Some(bits) = bits('d') {
        return format!("{:?}", f64::from_bits(bits as u64));
    }
    if let Some(bits) = bits('f') {
        return format!("{:?}", f32::from_bits(bits as u32));
    }
    let mut parts = value.split('%');
    let mut text = parts.next().unwrap_or_default().trim_start_matches('!').to_owned();
    for (code, rest) in parts.filter_map(|part| part.split_once(';')) {
        let character = code.parse().ok().and_then(char::from_u32);
        text.extend(character.unwrap_or(char::REPLACEMENT_CHARACTER).escape_debug());
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_read_as_in_kotlin() {
        let shown = ["d-9223372036854775808", "f1069547520", "'a%32;b%10;'", "false"].map(readable);
        assert_eq!(shown, ["-0.0", "1.5", "'a b\\n'", "false"]);
    }
}
