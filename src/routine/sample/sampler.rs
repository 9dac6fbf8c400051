//! The state of one draw, and the choices that all its parts make.

use crate::routine::model::{Id, Kind, Node};
use crate::routine::scope::Scope;
use crate::routine::tuning::*;
use crate::routine::value::{Holder, Integer, Type};
use clap::ValueEnum;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore};

/// What a routine may have or lack as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    For,
    While,
    Jumps,
    Catch,
    Finally,
    Suspension,
    InlineLambdas,
    Closures,
    Functions,
    When,
    TypeTests,
    Storage,
    Arithmetic,
    /// Statements inside operands, arguments and conditions.
    Nesting,
}

/// One way to make a node of a type, with its weight. It gives `None` if the scope does not allow it.
pub type Way<'r> = (u32, fn(&mut Sampler<'r>, &Type, &Scope) -> Option<Node>);

pub struct Sampler<'r> {
    pub random: &'r mut dyn RngCore,
    pub has_modern_jumps: bool,
    /// The types of its variables.
    pub types: Vec<Type>,
    features: Vec<Feature>,
    /// How many more nodes the part that is being drawn may have.
    pub room: isize,
    pub depth: usize,
    last_id: Id,
}

impl<'r> Sampler<'r> {
    pub fn new(language: (u32, u32), random: &'r mut dyn RngCore) -> Self {
        let share = random.random_range(SHARE_OF_FEATURES_ON);
        let features = Vec::from_iter(
            Feature::value_variants().iter().copied().filter(|_| random.random_bool(share)),
        );
        let holders = [Holder::Id, Holder::Tag, Holder::Slot, Holder::Item].map(Type::Holder);
        let mut all =
            Vec::from_iter(Integer::NUMBERS.map(Type::Integer).into_iter().chain(holders));
        all.extend([Integer::Long, Integer::Char].map(Type::Integer));
        all.extend([Type::Double, Type::Boolean, Type::String, Type::Mode]);
        let count = random.random_range(TYPES);
        let mut types =
            Vec::from_iter(all.choose_multiple(random, count - 1).cloned().chain([Type::INT]));
        if features.contains(&Feature::TypeTests) || random.random_bool(0.3) {
            types.extend(types.choose(random).map(Type::nullable).into_iter().chain([Type::Any]));
        }
        let room = random.random_range(NODES) as isize;
        Self {
            random,
            has_modern_jumps: language >= MODERN_JUMPS,
            types,
            features,
            room,
            depth: 0,
            last_id: 0,
        }
    }

    /// The weight, if the feature is on.
    pub fn with(&self, feature: Feature, weight: u32) -> u32 {
        if self.has(feature) { weight } else { 0 }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn percent(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.choose(self.random).cloned()
    }

    pub fn pick_type(&mut self, is_fit: impl Fn(&Type) -> bool) -> Option<Type> {
        let fitting = Vec::from_iter(self.types.iter().filter(|it| is_fit(it)).cloned());
        self.pick(&fitting)
    }

    pub fn is_out_of_room(&self) -> bool {
        self.room <= 0 || self.depth >= DEPTH
    }

    pub fn fresh_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn node(&mut self, kind: Kind, ty: &Type, children: Vec<Node>) -> Node {
        self.room -= 1;
        Node { id: self.fresh_id(), kind, ty: ty.clone(), children }
    }

    /// Gives `parent` its next child, which is drawn in that child's scope.
    pub fn add(
        &mut self,
        parent: &mut Node,
        scope: &Scope,
        draw: impl FnOnce(&mut Self, &Scope) -> Node,
    ) {
        let mut inside = scope.inside(parent, parent.children.len());
        if !self.has_modern_jumps && matches!(parent.kind, Kind::Lambda(_)) {
            inside.loops.clear();
        }
        let child = draw(self, &inside);
        parent.children.push(child);
    }

    /// A node from one of the ways, which are tried by weight, with a part of the room.
    pub fn one_of(&mut self, mut ways: Vec<Way<'r>>, ty: &Type, scope: &Scope) -> Option<Node> {
        let reserved = if self.depth > 0 { self.room / 5 } else { 0 };
        (self.room, self.depth) = (self.room - reserved, self.depth + 1);
        let mut made = None;
        while made.is_none() {
            let indices = Vec::from_iter(0..ways.len());
            let Ok(&at) = indices.choose_weighted(self.random, |&at| ways[at].0) else { break };
            made = ways.swap_remove(at).1(self, ty, scope);
        }
        (self.room, self.depth) = (self.room + reserved, self.depth - 1);
        made
    }
}
