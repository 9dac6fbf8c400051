//! Filling a program's holes in rounds, each with half as many as the one before.
//!
//! A fill of one round is a hole of the next: a later fill may take it as an operand.

use super::checks::{self, KEEP_ALIVE};
use super::holes::{Holes, Opening, binding_of};
use crate::generate::{Binding, Code, Generator, Goal, Kind, World, take_weighted};
use crate::mutate::merge::Guest;
use crate::mutate::revision::{Patch, apply_patches};
use crate::mutate::tuning::{FIRST_ROUND, MAX_FILL_BYTES, STATEMENT_PERCENT, TRIES_PER_FILL};
use crate::mutate::{Mutant, Random, Typed, size_limit};
use crate::skeleton::{Construct, Hole, Place};
use crate::syntax::{Edit, Program, Span};
use crate::types::{Library, identifier};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeMap;

/// The kind of step that merges a second program in.
pub const MERGE: &str = "merge";
/// Stands for the code that a fill keeps.
const KEPT: char = '\0';

pub fn fill(
    mutator: &str,
    parent: Typed,
    guest: Option<Guest>,
    library: &Library,
    random: &mut Random,
) -> Option<Mutant> {
    let mut world = World::new(parent.program, parent.skeleton, library);
    world.merged = guest.map(|guest| guest.span);
    let entry = parent
        .skeleton
        .entry_point()
        .and_then(|entry| parent.skeleton.declarations.callables[entry.callable].span);
    if let (Some(entry), Some(guest)) = (entry, guest) {
        world.graph.add_calls(entry, guest.entry.as_slice());
    }
    let mut filling = Filling::new(world, entry, random);
    if let Some(guest) = guest {
        filling.call_guest(guest);
    }
    let mut share = filling.random.random_range(FIRST_ROUND);
    while share > 0 {
        filling.round(share);
        share /= 2;
    }
    let (edited, steps) = apply_patches(parent.program.text(), &filling.patches, mutator)?;
    let program = Program::parse(edited.text).ok()?.without_self_check().ok()?;
    let mut mutant = Mutant { program, steps, model: None };
    // Other steps rely on the guest, so it cannot be taken out by itself.
    for step in mutant.steps.iter_mut().filter(|step| step.place == "file") {
        (step.undo, step.inner) = (None, None);
    }
    let is_within_limit = mutant.program.text().len() <= size_limit(parent.program.text().len());
    (is_within_limit && mutant.steps.iter().any(|step| step.is_fill())).then_some(mutant)
}

struct Filling<'a> {
    world: World<'a>,
    random: &'a mut Random,
    patches: Vec<Patch>,
    /// Weighted, as are the holes before which a statement can go.
    openings: Vec<(u32, (usize, Opening))>,
    statements: Vec<(u32, usize)>,
    /// The first statement of `box()`, or its expression body.
    start: Option<usize>,
    /// What earlier rounds put in holes.
    filled: BTreeMap<usize, Code>,
}

impl<'a> Filling<'a> {
    fn new(world: World<'a>, entry: Option<Span>, random: &'a mut Random) -> Self {
        let (holes, all) = (Holes::new(&world), &world.skeleton.holes);
        let openings = (0..all.len()).filter_map(|index| {
            let opening = holes.opening(index)?;
            Some((holes.weight(index), (index, opening)))
        });
        let openings = openings.collect();
        let mut statements: Vec<_> =
            (0..all.len()).map(|index| (holes.statement_weight(index), index)).collect();
        let is_body = |hole: &Hole| {
            hole.place != Place::DefaultValue
                && entry.is_some_and(|entry| entry.contains(hole.span))
        };
        let start = all.iter().position(|hole| hole.parent.is_none() && is_body(hole));
        if let Some(start) = start {
            statements[start].0 =
                statements.iter().map(|(weight, _)| *weight).max().unwrap_or(0).max(1000);
        }
        let patches = checks::soften(&world, &holes, random);
        let mut filling = Self {
            world,
            random,
            patches: vec![],
            openings,
            statements,
            start,
            filled: BTreeMap::new(),
        };
        for patch in patches {
            // Fills come first; half of the room is theirs.
            if filling.room() > 2 * patch.edit.added() + 4 * MAX_FILL_BYTES {
                filling.patches.push(patch);
            }
        }
        filling
    }

    /// How many more bytes may be added.
    fn room(&self) -> usize {
        let grown: usize = self.patches.iter().map(|patch| patch.edit.added()).sum();
        let size = self.world.program.text().len();
        size_limit(size).saturating_sub(size + grown + 64)
    }

    fn call_guest(&mut self, guest: Guest) -> Option<()> {
        self.patches.push(Patch::around(guest.span, "", "").step(MERGE, "file"));
        let (start, entry) =
            (self.start?, &self.world.skeleton.declarations.callables[guest.entry?]);
        let catch = Generator::at(&self.world, start, self.random).catch_clause()?;
        let (name, print) =
            (identifier(&entry.name), self.world.library_function("kotlin.io", "println"));
        let call = if entry.result.is_string() {
            format!("{print}({name}())")
        } else {
            format!("{name}()")
        };
        self.insert(start, &format!("try {{ {call} }} {catch} {{ {print}(\"threw\") }}"), MERGE)
    }

    fn round(&mut self, share: usize) {
        let mut openings = self.openings.clone();
        let mut left = share;
        for _ in 0..share * TRIES_PER_FILL {
            // Where what is left is unlikely to run, a new statement is the better fill.
            let is_worthwhile = openings.iter().map(|(weight, _)| weight).sum::<u32>()
                > self.random.random_range(0..4000);
            let wants_statement = self.start.is_some()
                && (!is_worthwhile || self.random.random_ratio(STATEMENT_PERCENT, 100));
            let done = match wants_statement {
                true => self.add_statement(),
                false => take_weighted(&mut openings, self.random)
                    .and_then(|(_, (hole, opening))| self.fill_hole(hole, &opening)),
            };
            left -= usize::from(done.is_some());
            if left == 0 {
                return;
            }
        }
    }

    fn add_statement(&mut self) -> Option<()> {
        let &(_, hole) =
            self.statements.choose_weighted(self.random, |(weight, _)| u64::from(*weight)).ok()?;
        let span = self.world.skeleton.holes[hole].span;
        if self.is_dropped(span) {
            return None;
        }
        let mut generator = Generator::at(&self.world, hole, self.random);
        let (code, calls) = (generator.statement()?, generator.into_calls());
        self.insert(hole, &code.text, code.kind.name())?;
        self.world.graph.add_calls(span, &calls);
        Some(())
    }

    fn insert(&mut self, hole: usize, statement: &str, kind: &'static str) -> Option<()> {
        let (text, hole) = (self.world.program.text(), &self.world.skeleton.holes[hole]);
        let before = text[..hole.span.start].trim_end();
        let is_repeat = self.patches.iter().any(|patch| patch.edit.text.trim() == statement);
        if is_repeat || statement.len() > MAX_FILL_BYTES.min(self.room()) {
            return None;
        }
        let mut indent = indentation(text, hole.span.start).to_owned();
        if before.ends_with('=') {
            // An expression body has to become a block first.
            let span = Span::new(before.len(), hole.span.end);
            indent = "    ".into();
            if self
                .patches
                .iter()
                .all(|patch| patch.edit.span != span || patch.edit.kept == Some(span))
            {
                let run = format!(" {} {{\n{indent}", self.world.library_function("kotlin", "run"));
                let edit = Edit { kept: Some(hole.span), ..Edit::wrap(span, run, "\n}") };
                self.patches.push(Patch::new(edit).step(KEEP_ALIVE, "result"));
            }
        }
        let lines = format!("{statement}\n").replace('\n', &format!("\n{indent}"));
        self.patches.push(Patch::insert(hole.span.start, lines).step(kind, "statement"));
        Some(())
    }

    /// Whether an earlier change took this code out.
    fn is_dropped(&self, span: Span) -> bool {
        self.patches.iter().any(|patch| {
            patch.edit.kept.is_none() && patch.edit.span != span && patch.edit.span.contains(span)
        })
    }

    fn fill_hole(&mut self, index: usize, opening: &Opening) -> Option<()> {
        let (program, hole) = (self.world.program, &self.world.skeleton.holes[index]);
        let is_changed = self.patches.iter().any(|patch| {
            patch.edit.span.overlaps(hole.span) && hole.span.contains(patch.edit.span)
                || patch.edit.span.is_empty()
                    && hole.span.start < patch.edit.span.start
                    && patch.edit.span.start < hole.span.end
        });
        let is_guarded = self.patches.iter().any(|patch| {
            patch.edit.span == hole.span
                && patch.step.as_ref().is_some_and(|(kind, _)| kind == KEEP_ALIVE)
        });
        if self.is_dropped(hole.span) || is_guarded {
            return None;
        }
        let kept = match self.filled.get(&index) {
            Some(earlier) => Some(earlier.clone())
                .filter(|code| code.kind.is_call() && hole.place != Place::ShortTemplateEntry),
            None => opening.can_keep.then(|| own_code(program, hole)),
        };
        let keep_percent = if opening.leads_on { 92 } else { 15 };
        let must_keep =
            is_changed || !opening.can_replace || self.random.random_ratio(keep_percent, 100);
        let goal = Goal { ty: &opening.ty, fit: opening.fit };
        let mut generator = Generator::at(&self.world, index, self.random);
        let code = match hole.place {
            _ if must_keep => generator.fill_round(&Code { text: KEPT.into(), ..kept? }, goal),
            Place::AssignmentTarget => generator.assignable(&opening.ty),
            _ if hole.must_be_constant => Some(goal.ty)
                .filter(|ty| ty.is_primitive() || ty.is_string())
                .and_then(|ty| generator.constant(ty)),
            _ => generator.fill(goal),
        }?;
        let calls = generator.into_calls();
        let text = placed(program, hole, &code);
        if code.text == program.slice(hole.span) || text.len() > MAX_FILL_BYTES.min(self.room()) {
            return None;
        }
        let place = place_name(hole.place);
        let patch = match text.split_once(KEPT) {
            Some((before, after)) => Patch::around(hole.span, before, after),
            None => Patch::replace(hole.span, text),
        };
        self.patches.push(patch.step(code.kind.name(), &place));
        self.world.graph.add_calls(hole.span, &calls);
        self.filled.insert(index, code);
        // A hole that was filled is less wanted than one that was not.
        self.openings
            .iter_mut()
            .filter(|(_, (hole, _))| *hole == index)
            .for_each(|(weight, _)| *weight /= 4);
        Some(())
    }
}

fn own_code(program: &Program, hole: &Hole) -> Code {
    let text = program.slice(hole.span);
    let kind = if hole.construct == Construct::Call { Kind::Call } else { Kind::Variable };
    Code { binding: binding_of(text), ..Code::new(text, &hole.ty, kind) }
}

/// The code's text with the brackets, blanks and indentation that the hole calls for.
fn placed(program: &Program, hole: &Hole, code: &Code) -> String {
    let (before, after) = (&program.text()[..hole.span.start], &program.text()[hole.span.end..]);
    let is_bracketed = before.ends_with('(') && after.starts_with(')');
    let text = match hole.place {
        _ if is_bracketed => code.text.clone(),
        Place::ShortTemplateEntry => return format!("{{{}}}", code.text),
        Place::Argument
        | Place::Initialiser
        | Place::AssignedValue
        | Place::DefaultValue
        | Place::SupertypeArgument
        | Place::TemplateEntry
        | Place::LoopRange => code.text.clone(),
        Place::Result | Place::Statement if code.kind != Kind::Lambda => code.text.clone(),
        Place::Result if before.trim_end().ends_with('=') || before.ends_with("return ") => {
            code.text.clone()
        }
        // A brace here would be taken for the body of the class.
        Place::Delegate if code.text.contains('{') => format!("({})", code.text),
        _ if code.binding == Binding::Tight => code.text.clone(),
        _ => code.tight(),
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let lead = if before.ends_with(is_word) { " " } else { "" };
    let trail = if after.starts_with(is_word) { " " } else { "" };
    let indent = indentation(program.text(), hole.span.start);
    format!("{lead}{text}{trail}").replace('\n', &format!("\n{indent}"))
}

/// `when-subject` for `WhenSubject`.
fn place_name(place: Place) -> String {
    let hyphenated = format!("{place:?}").chars().fold(String::new(), |mut name, letter| {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('-'));
        name.push(letter);
        name
    });
    hyphenated.to_lowercase()
}

/// The blanks that start the line of `offset`.
fn indentation(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}
