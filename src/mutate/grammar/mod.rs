//! The strategy `g`: programs derived from the rules of the tree-sitter grammar.

mod derivation;
mod pattern;
mod rules;

use super::tuning::MOST_DECLARATIONS;
use super::{MAX_MUTANT_BYTES, Material, Mutant, ProgramSource, Random};
use derivation::Derivation;
use rand::Rng;

pub struct Derive;

impl ProgramSource for Derive {
    fn name(&self) -> &'static str {
        "derive"
    }

    fn produce(&self, _: &Material, random: &mut Random) -> Option<Mutant> {
        let mut derived = Mutant::generated(self.name(), file(random))?;
        derived.program = derived.program.without_self_check().ok()?;
        (derived.program.text().len() <= MAX_MUTANT_BYTES).then_some(derived)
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
    use crate::syntax::{Program, SyntaxTree, descendants};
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
