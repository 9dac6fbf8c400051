//! The code by which a test says that it failed.

use crate::generate::World;
use crate::skeleton::{Construct, Place};
use crate::syntax::WRONG_BRANCH;

/// Whether the hole is how a test says that it failed, so that it does not run in the seed.
pub fn reports_failure(world: &World, hole: usize) -> bool {
    let hole = &world.skeleton.holes[hole];
    // A form's wrong branch is no check of the seed's.
    let signal = format!("AssertionError(\"{WRONG_BRANCH}");
    let text = world.program.slice(hole.span).replace(&signal, "");
    let says_so = || ["fail", "Fail", "FAIL", "Assertion"].iter().any(|word| text.contains(word));
    let is_in_box = || {
        let function = world
            .graph
            .node_at(hole.span)
            .and_then(|node| world.skeleton.declarations.callables.get(node));
        function.is_some_and(|function| {
            function.name.trim_end_matches(|c: char| c.is_ascii_digit()) == "box"
        })
    };
    let is_conditional = hole.parent.is_some_and(|parent| {
        matches!(
            world.skeleton.holes[parent].construct,
            Construct::If | Construct::When | Construct::Operator
        )
    });
    match hole.construct {
        Construct::Literal | Construct::Template => hole.place == Place::Branch && says_so(),
        // What an earlier mutation made of a check.
        Construct::Call => text.ends_with(" failed\")") || text.ends_with("(\"threw\")"),
        Construct::Jump if is_conditional => {
            says_so() || text.starts_with("return \"") && !text.contains("\"OK\"") && is_in_box()
        }
        _ => false,
    }
}
