//! Putting a second program, the guest, at the end of the file that has the host's `box()`.

use super::anonymize::{Renamer, move_spans, renaming, top_level_names, words};

use crate::mutate::{MAX_MUTANT_BYTES, Typed};
use crate::skeleton::{ScopeKind, Skeleton, Target};
use crate::syntax::{Edit, Program, Span, apply_edits, moved, tokenize};
use crate::types::{Library, Modifier, TypeWriter, identifier};

/// What a merge leaves free for fills.
const ROOM_FOR_FILLS: usize = 2_000;

pub struct Merged {
    pub program: Program,
    pub skeleton: Skeleton,
    pub guest: Guest,
}

#[derive(Debug, Clone, Copy)]
pub struct Guest {
    pub span: Span,
    /// What was its `box()`, as an index into the merged declarations.
    pub entry: Option<usize>,
}

/// `None` if the guest could break the host, narrow its platforms, or make it too large.
pub fn merge(host: Typed, guest: Typed, library: &Library) -> Option<Merged> {
    let size = host.program.text().len() + guest.program.text().len();
    if size + ROOM_FOR_FILLS > MAX_MUTANT_BYTES || !is_welcome(host.program, guest) {
        return None;
    }
    let entry = host.skeleton.declarations.callables[host.skeleton.entry_point()?.callable].span?;
    let file = host.program.files()[host.program.file_at(entry.start)?].span;
    let renaming = renaming(host, guest, library)?;
    let (mut edits, imports) = without_header(host, guest)?;
    for token in tokenize(guest.program.text()) {
        let span = token.span();
        if let Some(new) = token.word().and_then(|word| renaming.get(word))
            && !edits.iter().any(|edit| edit.span.contains(span))
        {
            edits.push(Edit::replace(span, identifier(new)));
        }
    }
    let body = format!("\n{}", apply_edits(guest.program.text(), &edits)?);
    let header_end = header_end(host.program, file);
    let start = file.end + imports.len();
    let guest_span = Span::new(start, start + body.len());
    let host_edits = [Edit::insert(header_end, imports), Edit::insert(file.end, body)];
    let program = with_flags_of(host.program.edited(&host_edits)?, guest.program)?;

    let (mut skeleton, mut added) = (host.skeleton.clone(), guest.skeleton.clone());
    move_spans(&mut skeleton, |span| moved(span, &host_edits));
    move_spans(&mut added, |span| {
        let span = moved(span, &edits);
        Span::new(start + 1 + span.start, start + 1 + span.end)
    });
    let writer = TypeWriter::new(host.program, &host.skeleton.declarations, entry.start);
    Renamer::apply(&mut added, &renaming, writer.package());
    let entry = guest
        .skeleton
        .entry_point()
        .map(|entry| skeleton.declarations.callables.len() + entry.callable);
    splice(&mut skeleton, added, start);
    Some(Merged { program, skeleton, guest: Guest { span: guest_span, entry } })
}

fn is_welcome(host: &Program, guest: Typed) -> bool {
    let declarations = &guest.skeleton.declarations;
    let modifiers = (declarations.classes.iter().map(|class| &class.modifiers))
        .chain(declarations.callables.iter().map(|callable| &callable.modifiers));
    let is_multiplatform = modifiers.into_iter().any(|all| all.contains(&Modifier::Expect));
    let (ours, theirs, guest) = (host.flags(), guest.program.flags(), guest.program);
    let disabled = |program: &Program| {
        let features = program.flags().features.clone().into_iter();
        features.filter(|(_, is_on)| !is_on).collect::<Vec<_>>()
    };
    guest.files().len() == 1
        && guest.text() != host.text()
        && !is_multiplatform
        && host.platforms().without(guest.platforms()).is_empty()
        && host.targeted_platforms().without(guest.targeted_platforms()).is_empty()
        && (host.is_marked_compile_only() || !guest.is_marked_compile_only())
        && disabled(host) == disabled(guest)
        && (&ours.language_version, &ours.api_version)
            == (&theirs.language_version, &theirs.api_version)
        && theirs.set_up().iter().all(|directive| ours.set_up().contains(directive))
        && theirs.modes.iter().all(|(mode, value)| ours.modes.get(mode) == Some(value))
}

fn with_flags_of(mut program: Program, guest: &Program) -> Option<Program> {
    let (ours, theirs) = (program.flags().clone(), guest.flags());
    let features = theirs.features.keys().filter(|feature| !ours.features.contains_key(*feature));
    let directives = (features.map(|feature| format!("LANGUAGE: +{feature}")))
        .chain(theirs.opt_ins.difference(&ours.opt_ins).map(|marker| format!("OPT_IN: {marker}")))
        .chain((theirs.reflect && !ours.reflect).then(|| "WITH_REFLECT".to_owned()));
    for directive in directives {
        program = program.with_directive(&directive).ok()?;
    }
    Some(program)
}

fn lines(program: &Program, within: Span) -> impl Iterator<Item = (Span, &str)> {
    program.slice(within).split_inclusive('\n').scan(within.start, |start, line| {
        let span = Span::new(*start, *start + line.len());
        *start = span.end;
        Some((span, line.trim()))
    })
}

/// Edits that take the guest's line comments, package and imports away, and the imports that the
/// host then needs. Its directives go with the comments.
fn without_header(host: Typed, guest: Typed) -> Option<(Vec<Edit>, String)> {
    let (host_words, own_names) = (words(host), top_level_names(guest.skeleton));
    let (mut edits, mut imports, mut is_in_header) = (vec![], String::new(), true);
    for (span, line) in lines(guest.program, Span::new(0, guest.program.text().len())) {
        if let Some(package) = line.strip_prefix("package ") {
            let is_qualifier =
                guest.program.text().contains(&format!("{}.", package.trim_end_matches(';')));
            (!is_qualifier).then_some(())?;
        } else if let Some(path) = line.strip_prefix("import ") {
            if !host.program.text().lines().any(|present| present.trim() == line) {
                let brought = path.trim_end_matches(';').rsplit(['.', ' ']).next()?;
                (!host_words.contains(brought) && !own_names.contains(path.split('.').next()?))
                    .then_some(())?;
                imports += &format!("{line}\n");
            }
        } else if line.starts_with("@file") {
            return None;
        } else if !(line.starts_with("//") && !line.contains("*/")
            || line.is_empty() && is_in_header)
        {
            is_in_header = false;
            continue;
        }
        edits.push(Edit::delete(span));
    }
    Some((edits, imports))
}

/// Where an import can go.
fn header_end(program: &Program, file: Span) -> usize {
    let is_header =
        |line: &str| ["package ", "import ", "@file"].iter().any(|start| line.starts_with(start));
    let last = lines(program, file).filter(|(_, line)| is_header(line)).last();
    let comments = lines(program, file).take_while(|(_, line)| line.starts_with("//"));
    last.or(comments.last()).map_or(file.start, |(span, _)| span.end)
}

/// Adds the skeleton of code that starts at `offset`, keeping holes and references in text order.
fn splice(skeleton: &mut Skeleton, mut added: Skeleton, offset: usize) {
    let callables = skeleton.declarations.callables.len();
    let (scopes, holes) =
        (skeleton.scopes.len(), skeleton.holes.partition_point(|hole| hole.span.start < offset));
    added.variables.iter_mut().for_each(|variable| variable.scope += scopes);
    for scope in &mut added.scopes {
        scope.parent = scope.parent.map(|parent| parent + scopes);
        if let ScopeKind::Function { callable, .. }
        | ScopeKind::Initialiser { callable: Some(callable) } = &mut scope.kind
        {
            *callable += callables;
        }
    }
    for hole in &mut added.holes {
        (hole.scope, hole.parent) = (hole.scope + scopes, hole.parent.map(|parent| parent + holes));
    }
    for hole in &mut skeleton.holes[holes..] {
        hole.parent = hole.parent.map(|parent| parent + added.holes.len());
    }
    for reference in &mut added.references {
        match &mut reference.target {
            Target::Variable(index) => *index += skeleton.variables.len(),
            Target::Callable(index) => *index += callables,
            Target::Class(index) => *index += skeleton.declarations.classes.len(),
            Target::Alias(index) => *index += skeleton.aliases.len(),
            Target::TypeParameter(_) | Target::Library(_) => {}
        }
    }
    let references = skeleton.references.partition_point(|reference| reference.span.start < offset);
    skeleton.references.splice(references..references, added.references);
    skeleton.holes.splice(holes..holes, added.holes);
    skeleton.scopes.extend(added.scopes);
    skeleton.variables.extend(added.variables);
    skeleton.aliases.extend(added.aliases);
    skeleton.declarations.classes.extend(added.declarations.classes);
    skeleton.declarations.callables.extend(added.declarations.callables);
}
