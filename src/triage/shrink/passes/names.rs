//! Short names.

use crate::syntax::{Edit, Node, Span};
use crate::triage::outline::{Outline, name_node, name_of};
use crate::triage::shrink::change::{Change, Pass};
use std::collections::BTreeSet;

/// With `keeps_box` unset, `box` loses its name too, so that nothing is expected of a run.
pub fn changes(outline: &Outline, keeps_box: bool) -> Vec<Change> {
    let (mut taken, mut renamed) = (BTreeSet::new(), BTreeSet::new());
    let (mut changes, mut all) = (Vec::new(), Vec::new());
    for binder in outline.binders() {
        let name = binder.text();
        let is_entry = name == "box" && keeps_box;
        if name.chars().count() <= 1 || name == "it" || is_entry || is_fixed(outline, name) {
            continue;
        }
        let mut letters = alphabet(binder).chars().map(String::from);
        let short = letters.find(|letter| !outline.has_name(letter) && !taken.contains(letter));
        let Some(short) = short.filter(|_| renamed.insert(name)) else { continue };
        let edits = Vec::from_iter(
            outline.mentions(name).iter().map(|it| Edit::replace(it.span(), &short)),
        );
        all.extend(edits.clone());
        changes.push(Change::new(Pass::Rename, edits).about(binder.span()));
        taken.insert(short);
    }
    changes.push(Change::new(Pass::RenameAll, all).about(Span::at(0)));
    changes
}

/// A `box()` under another name is a function like any other.
pub fn retire_box(outline: &Outline) -> Option<Change> {
    let name = ["f", "g", "h", "k"].into_iter().find(|name| !outline.has_name(name))?;
    Some(Change::new(Pass::Detail, [Edit::replace(name_node(outline.entry?)?.span(), name)]))
}

fn alphabet(binder: Node) -> &'static str {
    match binder.parent().map_or("", Node::kind) {
        "FUN" => "fghkmnpqrs",
        "CLASS" if binder.parent().is_some_and(|class| class.token("interface").is_some()) => {
            "IJKLM"
        }
        "CLASS" | "OBJECT_DECLARATION" | "TYPEALIAS" => "ABCDEFGHNOPQ",
        _ if binder.text().starts_with(char::is_uppercase) => "TUVWXYZRS",
        _ => "xyzabcdevwtu",
    }
}

/// The language, a library, Java code or the program's own output may depend on the name.
fn is_fixed(outline: &Outline, name: &str) -> bool {
    let namesakes = Vec::from_iter(outline.declarations_named(name));
    let overrides_library =
        !namesakes.is_empty() && namesakes.iter().all(|it| it.has_modifier("override"));
    // A parameter that is named otherwise than in the base draws a warning.
    let mut owners = outline.mentions(name).iter().filter_map(|it| it.ancestors().nth(2));
    let is_inherited = owners.any(|owner| {
        let is_override = |it: Node| it.has_modifier("override");
        owner.kind() == "FUN"
            && owner.parameters().iter().any(|&parameter| name_of(parameter) == name)
            && outline.declarations_named(name_of(owner)).all(is_override)
            && is_override(owner)
    });
    overrides_library
        || is_inherited
        || namesakes.iter().any(|declaration| declaration.has_modifier("operator"))
        || outline.foreign_words.contains(name)
        || outline.has_text(name)
}
