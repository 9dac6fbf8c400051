//! The generator and its productions, one file for each kind of code.
//!
//! Generation is directed by a goal type. Each production either returns code that is right by
//! construction or gives up, and then another is tried. Depth and fuel bound the work.

mod arguments;
mod call;
mod choice;
mod control;
mod functions;
mod literals;
mod notation;
mod objects;
mod overloads;
mod statements;
mod type_arguments;

use super::code::{Binding, Code, Fit, Goal, Kind, is_workable};
use super::dictionary;
use super::site::{Site, Value, World};
use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// How many productions one generator may try.
const FUEL: u32 = 150;
/// Below depth 0 only what is needed to make a value at all is tried, and below this nothing.
const LOWEST_DEPTH: i32 = -3;

type Production<'g> = fn(&mut Generator<'g>, Goal, i32) -> Option<Code>;

/// Makes code for one hole.
pub struct Generator<'g> {
    world: &'g World<'g>,
    site: Site<'g>,
    random: &'g mut ChaCha8Rng,
    fuel: u32,
    names_made: u32,
    /// The program's callables that the code made so far uses.
    called: Vec<usize>,
    nesting: Nesting,
}

/// What the generated code round the current expression changes.
#[derive(Debug, Clone, Default)]
struct Nesting {
    locals: Vec<Value>,
    /// Implicit receivers, which may take a name that is written without one.
    receivers: Vec<Type>,
    in_closure: bool,
    /// An exception here is caught.
    is_guarded: bool,
    /// Numbers here may become sizes, indices or loop bounds.
    wants_small_numbers: bool,
}

impl<'g> Generator<'g> {
    pub fn at(world: &'g World<'g>, hole: usize, random: &'g mut ChaCha8Rng) -> Self {
        let site = Site::new(world, hole);
        let nesting = Nesting::default();
        Self { world, site, random, fuel: FUEL, names_made: 0, called: vec![], nesting }
    }

    /// Indices of the program's callables that the code uses, for the call graph.
    pub fn into_calls(self) -> Vec<usize> {
        self.called
    }

    /// Code to take the place of a hole's.
    pub fn fill(&mut self, goal: Goal) -> Option<Code> {
        let depth = self.random.random_range(1..=2);
        let productions: [(u32, Production); 8] = [
            (60, Self::program_call),
            (25, Self::chain),
            (16, Self::library_call),
            (30, Self::function),
            (6, Self::object),
            (8, Self::control),
            (5, Self::variable),
            (4, Self::literal),
        ];
        self.first_of(&productions, goal, depth).or_else(|| self.expression(goal, depth))
    }

    /// Code that takes a hole's own as an operand, so that it still runs.
    pub fn fill_round(&mut self, kept: &Code, goal: Goal) -> Option<Code> {
        self.attempt(|this| this.converted(kept, goal, 1))
            .or_else(|| self.attempt(|this| this.converted_twice(kept, goal, 1)))
    }

    fn expression(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        if depth < LOWEST_DEPTH || !is_workable(goal.ty) || goal.ty.is_nothing() {
            return None;
        }
        if self.nesting.wants_small_numbers && is_integer(goal.ty) {
            return self.small_number(goal.ty, 1..=4);
        }
        if goal.ty.is_class("kotlin/Any") && goal.fit != Fit::Exact {
            // The seed may print or compare it, which few types do alike on all platforms.
            let narrowed = self.portable_type();
            return self.expression(Goal { ty: &narrowed, ..goal }, depth);
        }
        let leaves: [(u32, Production); 3] =
            [(5, Self::variable), (5, Self::literal), (8, Self::function)];
        let instances: [(u32, Production); 2] = [(9, Self::instance), (1, Self::object)];
        let calls: [(u32, Production); 2] = [(2, Self::program_call), (1, Self::library_call)];
        let all: [(u32, Production); 9] = [
            (12, Self::variable),
            (8, Self::literal),
            (30, Self::function),
            (8, Self::instance),
            (2, Self::object),
            (16, Self::program_call),
            (6, Self::library_call),
            (4, Self::chain),
            (3, Self::control),
        ];
        let tiers: &[&[_]] = if depth > 0 { &[&all] } else { &[&leaves, &instances, &calls] };
        let found = tiers.iter().find_map(|tier| self.first_of(tier, goal, depth));
        found.or_else(|| self.null(goal)).or_else(|| self.upcast(goal, depth))
    }

    /// A value of a subtype, cast so that inference sees the type that was asked for.
    fn upcast(&mut self, goal: Goal, depth: i32) -> Option<Code> {
        let written = self.site.writer.write(goal.ty).filter(|_| goal.fit == Fit::Exact)?;
        let value = self.expression(Goal::subtype(goal.ty), depth)?;
        Some(Code::loose(format!("{} as {written}", value.tight()), goal.ty, value.kind))
    }

    /// Tries the productions in a random order that favours the heavier.
    fn first_of(
        &mut self,
        productions: &[(u32, Production<'g>)],
        goal: Goal,
        depth: i32,
    ) -> Option<Code> {
        let mut left = productions.to_vec();
        while let Some((_, production)) = self.take_weighted(&mut left) {
            let code = self.attempt(|this| {
                production(this, goal, depth).filter(|code| this.fits(&code.ty, goal))
            });
            if code.is_some() {
                return code;
            }
        }
        None
    }

    fn fits(&self, ty: &Type, goal: Goal) -> bool {
        match goal.fit {
            Fit::Exact => ty.without_platform_marks() == goal.ty.without_platform_marks(),
            Fit::Subtype | Fit::Expected => self.world.table.is_subtype(ty, goal.ty),
        }
    }

    /// Runs `make` if fuel is left, and forgets the calls that it made if it gives up.
    fn attempt<T>(&mut self, make: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.fuel = self.fuel.checked_sub(1)?;
        let calls = self.called.len();
        let made = make(self);
        if made.is_none() {
            self.called.truncate(calls);
        }
        made
    }

    /// Runs `make` inside generated code that `change` describes.
    fn nested<T>(
        &mut self,
        change: impl FnOnce(&mut Nesting),
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.nesting.clone();
        change(&mut self.nesting);
        let made = make(self);
        self.nesting = outer;
        made
    }

    fn variable(&mut self, goal: Goal, _depth: i32) -> Option<Code> {
        let fitting: Vec<Code> =
            self.values().filter(|value| self.fits(&value.ty, goal)).map(Value::code).collect();
        // The innermost come first, and are what a person would use.
        let among = if self.chance(50) { fitting.len().min(2) } else { fitting.len() };
        fitting[..among].choose(self.random).cloned()
    }

    /// The variables and receivers in scope, innermost first.
    fn values(&self) -> impl Iterator<Item = &Value> {
        self.nesting.locals.iter().rev().chain(&self.site.values)
    }

    /// A variable whose name hides nothing.
    fn new_local(&mut self, ty: &Type) -> Value {
        let mut name = match self.chance(10) {
            true => dictionary::names().choose(self.random).cloned().unwrap_or_default(),
            false => String::new(),
        };
        while self.world.program.text().contains(&name)
            || self.nesting.locals.iter().any(|local| local.text == name)
        {
            self.names_made += 1;
            name = format!("v{}", self.names_made);
        }
        Value { text: name, ty: ty.clone(), is_assignable: false }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn take_weighted<T>(&mut self, items: &mut Vec<(u32, T)>) -> Option<(u32, T)> {
        take_weighted(items, self.random)
    }
}

fn is_integer(ty: &Type) -> bool {
    ty.is_signed_integer() || ty.is_unsigned()
}

/// Removes one of `items`, each as likely as its weight. `None` once only weights of 0 are left.
pub fn take_weighted<T>(items: &mut Vec<(u32, T)>, random: &mut ChaCha8Rng) -> Option<(u32, T)> {
    let total: u64 = items.iter().map(|(weight, _)| u64::from(*weight)).sum();
    let mut point = (total > 0).then(|| random.random_range(0..total))?;
    let index = items.iter().position(|(weight, _)| {
        let rest = point.checked_sub(u64::from(*weight));
        point = rest.unwrap_or_default();
        rest.is_none()
    })?;
    Some(items.swap_remove(index))
}
