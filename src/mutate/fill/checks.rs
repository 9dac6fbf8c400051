//! Carrying on past a seed's checks. Fills change what they test, and a failed one would end the run.

use super::KEEP_ALIVE;
use super::holes::{Holes, starts_statement};
use super::patch::Patch;
use crate::generate::{Generator, World};
use crate::mutate::Random;
use crate::skeleton::{Construct, Crossings, Place, Target};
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

/// Turns each `if (…) return "fail"` that is reached into a print, and guards each assertion.
pub fn soften(world: &World, holes: &Holes, random: &mut Random) -> Vec<Patch> {
    let skeleton = world.skeleton;
    let print = world.library_function("kotlin.io", "println");
    let mut patches = vec![];
    for (index, hole) in skeleton.holes.iter().enumerate() {
        let Crossings { smart_cast_out, initialises, .. } = hole.crossings;
        if hole.place != Place::Statement
            || smart_cast_out
            || initialises
            || !holes.is_reached(index)
        {
            continue;
        }
        let line = world.program.line_of(hole.span.start);
        let report = format!("{print}(\"check {line} failed\")");
        if hole.construct == Construct::If {
            let children: Vec<usize> = skeleton.children(index).collect();
            if let [_, jump] = children[..]
                && skeleton.holes[jump].construct == Construct::Jump
                && reports_failure(world, jump)
            {
                patches.push(Patch::replace(
                    skeleton.holes[jump].span,
                    report,
                    KEEP_ALIVE,
                    "check",
                ));
            }
        } else if holes.targets[index].iter().any(|target| is_assertion(world, target))
            && starts_statement(world, index)
            && hole.parent.is_none_or(|parent| skeleton.holes[parent].construct != Construct::Try)
            && let Some(catch) = Generator::at(world, index, random).catch_clause()
        {
            let after = format!(" }} {catch} {{ {report} }}");
            patches.push(Patch::wrap(hole.span, ("try { ", &after), KEEP_ALIVE, "check"));
        }
    }
    patches
}

fn is_assertion(world: &World, target: &Target) -> bool {
    let name = match target {
        Target::Library(dotted) => dotted.rsplit('.').next().unwrap_or_default(),
        Target::Callable(index) => &world.skeleton.declarations.callables[*index].name,
        _ => return false,
    };
    ["assert", "check", "require", "expect"].iter().any(|start| name.starts_with(start))
}
