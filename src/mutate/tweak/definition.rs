//! What a tweak is, and how one is applied.

use crate::mutate::{Random, part::Part, revision::Revision};
use crate::syntax::{Edit, SyntaxTree};
use rand::seq::SliceRandom;

pub struct Tweak {
    pub name: &'static str,
    /// The ways in which it can change this part.
    pub edits: fn(Part) -> Option<Vec<Edit>>,
}

impl Tweak {
    pub fn apply(&self, revision: &mut Revision, random: &mut Random) -> Option<()> {
        let program = revision.program().clone();
        let trees = SyntaxTree::parse_all(&program);
        let mut parts = Part::all(&program, &trees);
        parts.shuffle(random);
        parts.into_iter().find_map(|part| {
            let mut edits = (self.edits)(part)?;
            edits.shuffle(random);
            edits.into_iter().find_map(|edit| revision.apply(edit, self.name, part.kind()))
        })
    }

    /// Asserts that `after` is among what it makes of `before`.
    #[cfg(test)]
    #[track_caller]
    pub fn check(&self, before: &str, after: &str) {
        let program = crate::syntax::Program::parse(before).unwrap();
        let trees = SyntaxTree::parse_all(&program);
        let edits = Part::all(&program, &trees).into_iter().filter_map(self.edits).flatten();
        let made: Vec<String> = edits
            .filter_map(|edit| Some(program.edited(&[edit])?.text().trim_end().into()))
            .collect();
        assert!(made.iter().any(|text| text == after), "{made:#?}");
    }
}
