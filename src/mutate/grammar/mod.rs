//! The strategy `g`: programs derived from the rules of the tree-sitter grammar.

mod derivation;
mod pattern;
mod rules;

use super::{Input, MAX_MUTANT_BYTES, Mutant, Mutator, Random};
use crate::skeleton::Step;
use crate::syntax::{Program, Span};
use derivation::Derivation;
use rand::Rng;

pub const MUTATORS: &[(&dyn Mutator, u32)] = &[(&Derive, 1)];

const MOST_DECLARATIONS: usize = 3;

struct Derive;

impl Mutator for Derive {
    fn name(&self) -> &'static str {
        "derive"
    }

    fn keeps_meaning(&self) -> bool {
        false
    }

    /// The parent plays no part.
    fn mutate(&self, _: &Input, random: &mut Random) -> Option<Mutant> {
        let text = file(random);
        let step = Step {
            mutator: self.name().into(),
            kind: "derivation".into(),
            place: "file".into(),
            span: Span::new(0, text.len()),
            ..Step::default()
        };
        let program = Program::parse(text).ok()?.without_self_check().ok()?;
        (program.text().len() <= MAX_MUTANT_BYTES).then(|| Mutant { program, steps: vec![step] })
    }
}

/// The grammar's own start is a script, whose statements the compiler would refuse unread. So a
/// file is some declarations, and at times a `box()` to run.
fn file(random: &mut Random) -> String {
    let mut text = String::new();
    for _ in 0..random.random_range(1..=MOST_DECLARATIONS) {
        text += &(Derivation::of("_declaration", random) + "\n");
    }
    if random.random() {
        text += &format!("fun box() {}\n", Derivation::of("function_body", random));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{SyntaxTree, descendants};
    use rand::SeedableRng;
    use std::collections::BTreeSet;

    #[test]
    fn derived_programs_parse_and_use_most_of_the_grammar() {
        let (mut parsed, mut kinds) = (0, BTreeSet::new());
        for seed in 0..300 {
            let text = file(&mut Random::seed_from_u64(seed));
            assert_eq!(text, file(&mut Random::seed_from_u64(seed)));
            let trees = SyntaxTree::parse_all(&Program::parse(text).unwrap());
            let Some(tree) = trees.first().filter(|tree| !tree.root().has_error()) else {
                continue;
            };
            parsed += 1;
            kinds.extend(descendants(tree.root()).filter(|n| n.is_named()).map(|n| n.kind()));
        }
        // Precedence and the scanner's conditions are not in the rules, so not all parse.
        assert!(parsed > 150 && kinds.len() > 100, "{parsed} parse, with {} kinds", kinds.len());
    }
}
