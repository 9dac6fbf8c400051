//! Carrying on past a seed's checks. Fills change what they test, and a failed one would end the run.

use super::failure::reports_failure;
use super::holes::{Holes, starts_statement};
use crate::generate::{Generator, World};
use crate::mutate::Random;
use crate::mutate::revision::Patch;
use crate::skeleton::{Construct, Crossings, Place, Target};

/// The kind of step that softens a check.
pub const KEEP_ALIVE: &str = "keep-alive";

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
            || holes.is_under_contract(index)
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
                patches.push(
                    Patch::replace(skeleton.holes[jump].span, report).step(KEEP_ALIVE, "check"),
                );
            }
        } else if holes.targets[index].iter().any(|target| is_assertion(world, target))
            && starts_statement(world, index)
            && hole.parent.is_none_or(|parent| skeleton.holes[parent].construct != Construct::Try)
            && let Some(catch) = Generator::at(world, index, random).catch_clause()
        {
            let after = format!(" }} {catch} {{ {report} }}");
            patches.push(Patch::around(hole.span, "try { ", after).step(KEEP_ALIVE, "check"));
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
