//! A file's syntax as the harness writes it, and the way from its offsets to the program's.

use super::{Program, Span};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Arc;

/// What some releases call a kind of node, and what this code does.
const OTHER_NAMES: [(&str, &str); 3] = [
    ("FUNCTION", "FUN"),
    ("kotlin.FILE", "FILE"),
    ("CONTEXT_RECEIVER_LIST", "CONTEXT_PARAMETER_LIST"),
];

#[derive(Default, Deserialize)]
pub struct RawTree {
    kinds: Vec<Arc<str>>,
    /// Four numbers a node, parents first: its kind, its start and end in UTF-16 units, its depth.
    nodes: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct RawNode {
    pub kind: Arc<str>,
    pub span: Span,
    pub depth: usize,
}

/// From the text that the compiler read to the program's.
pub struct SourceMap<'a> {
    text: &'a str,
    /// For each UTF-16 offset, the byte offset.
    offsets: Vec<usize>,
    comment_ends: HashMap<usize, usize>,
    comment_starts: HashMap<usize, usize>,
}

impl RawTree {
    pub fn kinds(&self) -> impl Iterator<Item = Arc<str>> {
        self.kinds.iter().map(|kind| {
            let other = OTHER_NAMES.iter().find(|(name, _)| **name == **kind);
            other.map_or_else(|| kind.clone(), |&(_, own)| own.into())
        })
    }

    /// The nodes of `file`, without comments. The compiler read the file's text with `insertions`,
    /// each a UTF-16 offset and a length, in order.
    pub fn read<'a>(
        &self,
        program: &'a Program,
        file: Span,
        insertions: &[(usize, usize)],
    ) -> Result<(Vec<RawNode>, SourceMap<'a>)> {
        let mut map = SourceMap::new(program, file, insertions);
        let (kinds, mut nodes) = (Vec::from_iter(self.kinds()), Vec::new());
        for &[kind, start, end, depth] in self.nodes.as_chunks().0 {
            let kind = kinds.get(kind).context("a node of no kind")?.clone();
            if &*kind != "COMMENT" {
                nodes.push(RawNode { kind, span: Span::new(start, end), depth });
            } else if let (start, end) = (map.offset(start), map.offset(end))
                && start < end
            {
                map.comment_ends.insert(start, end);
                map.comment_starts.insert(end, start);
            }
        }
        ensure!(nodes.first().is_some_and(|root| root.depth == 0), "no syntax tree");
        nodes.iter_mut().for_each(|node| node.span = map.span(node.span));
        nodes[0].span = file;
        Ok((nodes, map))
    }
}

impl<'a> SourceMap<'a> {
    fn new(program: &'a Program, file: Span, insertions: &[(usize, usize)]) -> Self {
        let units = program.slice(file).char_indices().flat_map(|(offset, character)| {
            std::iter::repeat_n(file.start + offset, character.len_utf16())
        });
        let mut insertions = insertions.iter().peekable();
        let mut offsets = Vec::with_capacity(file.len() + 1);
        for (unit, offset) in units.chain([file.end]).enumerate() {
            while let Some((_, length)) = insertions.next_if(|(at, _)| *at <= unit) {
                offsets.extend(std::iter::repeat_n(offset, *length));
            }
            offsets.push(offset);
        }
        let (comment_ends, comment_starts) = Default::default();
        Self { text: program.text(), offsets, comment_ends, comment_starts }
    }

    pub fn offset(&self, unit: usize) -> usize {
        self.offsets[unit.min(self.offsets.len() - 1)]
    }

    /// The parser counts the comments round a declaration as part of it, test directives
    /// included. This leaves them out.
    pub fn span(&self, units: Span) -> Span {
        let (mut start, mut end) =
            (self.offset(units.start), self.offset(units.end.max(units.start)));
        let is_space = |offset: usize| self.text.as_bytes()[offset].is_ascii_whitespace();
        while start < end {
            if let Some(&after) = self.comment_ends.get(&start) {
                start = after.min(end);
            } else if let Some(&before) = self.comment_starts.get(&end) {
                end = before.max(start);
            } else if is_space(start) {
                start += 1;
            } else if is_space(end - 1) {
                end -= 1;
            } else {
                break;
            }
        }
        Span::new(self.with_blanked_annotation(start), end)
    }

    /// Off the JVM the compiler never saw a value class's `@JvmInline`.
    fn with_blanked_annotation(&self, start: usize) -> usize {
        let before = self.text[..start].trim_ascii_end();
        let annotated = ["@JvmInline", "@kotlin.jvm.JvmInline"]
            .into_iter()
            .find_map(|annotation| before.strip_suffix(annotation));
        match annotated {
            Some(rest)
                if before.len() < start && !self.comment_starts.contains_key(&before.len()) =>
            {
                rest.len()
            }
            _ => start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_has_one_name_in_every_release() {
        let program = Program::parse("fun f() {}").unwrap();
        for kinds in [["FILE", "FUN"], ["kotlin.FILE", "FUNCTION"]] {
            let raw = RawTree {
                kinds: kinds.map(Arc::from).into(),
                nodes: vec![0, 0, 10, 0, 1, 0, 10, 1],
            };
            let (nodes, _) = raw.read(&program, Span::new(0, 10), &[]).unwrap();
            assert!(nodes.iter().map(|it| &*it.kind).eq(["FILE", "FUN"]));
        }
    }
}
