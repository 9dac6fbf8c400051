//! Short names.

use super::change::{Change, Pass};
use crate::syntax::{Edit, Language};
use crate::triage::outline::{BlockKind, Kind, Outline};
use std::collections::BTreeSet;

/// With `keeps_box` unset, `box` loses its name too, so that nothing is expected of a run.
pub fn changes(outline: &Outline, keeps_box: bool, changes: &mut Vec<Change>) {
    let mut taken: BTreeSet<String> = outline.words(outline.all()).map(String::from).collect();
    let mut renamed = BTreeSet::new();
    let mut all = Vec::new();
    for binder in outline.binders() {
        let name = outline.text(binder);
        let is_entry = name == "box" && keeps_box;
        if name.chars().count() <= 1 || name == "it" || is_entry || is_fixed(outline, name) {
            continue;
        }
        let letters = alphabet(outline, binder).chars().map(String::from);
        let Some(short) = letters.into_iter().find(|letter| !taken.contains(letter)) else {
            continue;
        };
        if !renamed.insert(name) {
            continue;
        }
        let uses = outline.mentions(outline.all(), name).into_iter();
        // `value` and `data` are modifiers too.
        let uses = uses.filter(|&at| {
            !["class", "object"].contains(&outline.text(at + 1)) || outline.starts_line(at + 1)
        });
        let edits: Vec<Edit> = uses.map(|at| outline.replace(at..at + 1, &short)).collect();
        all.extend(edits.clone());
        changes.push(Change::new(Pass::Rename, edits).about(outline.span(binder..binder + 1)));
        taken.insert(short);
    }
    changes.push(Change::new(Pass::RenameAll, all).about(outline.span(0..0)));
}

/// A `box()` under another name is a function like any other.
pub fn retire_box(outline: &Outline) -> Option<Change> {
    let entry = outline.top_level_function("box")?;
    let name = ["f", "g", "h", "k"]
        .into_iter()
        .find(|name| outline.mentions(outline.all(), name).is_empty())?;
    Some(Change::new(Pass::Detail, [outline.replace(entry.name?..entry.name? + 1, name)]))
}

fn alphabet(outline: &Outline, binder: usize) -> &'static str {
    let declared = outline.declarations.iter().find(|declaration| declaration.name == Some(binder));
    let is_upper = outline.text(binder).starts_with(char::is_uppercase);
    match declared.map(|declaration| outline.text(declaration.keyword)) {
        Some("fun") => "fghkmnpqrs",
        Some("interface") => "IJKLM",
        Some("class" | "object" | "typealias") => "ABCDEFGHNOPQ",
        _ if is_upper => "TUVWXYZRS",
        _ => "xyzabcdevwtu",
    }
}

/// The language, a library, Java code or the program's own output may depend on the name.
fn is_fixed(outline: &Outline, name: &str) -> bool {
    let mut namesakes = outline.declarations.iter().filter(|d| outline.name(d) == name).peekable();
    let overrides_library = namesakes.peek().is_some()
        && namesakes.clone().all(|d| outline.has_modifier(d, "override"));
    let in_java = |token: usize| {
        let mut java = outline.blocks.iter().filter(|b| b.kind == BlockKind::File(Language::Java));
        java.any(|block| block.inside.contains(&token))
    };
    overrides_library
        || namesakes.any(|declaration| outline.has_modifier(declaration, "operator"))
        || outline.mentions(outline.all(), name).into_iter().any(in_java)
        || outline.all().any(|t| outline.kind(t) == Kind::Text && outline.text(t).contains(name))
}
