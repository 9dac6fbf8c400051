//! One mutation under way. Each mutator makes its own change, then has holes wrapped on top.

use super::builder::MutantBuilder;
use super::forms::form::{Brings, Form, Need, Runs};
use super::sites::holes::{Region, place_name};
use super::sites::palette::Palette;
use super::sites::site::Site;
use super::sites::survey::Survey;
use crate::mutate::revision::Patch;
use crate::mutate::tuning::*;
use crate::mutate::{Input, Mutant, Random};
use crate::skeleton::{Construct, Hole, Place, ScopeKind, Target};
use crate::syntax::{Span, WRONG_BRANCH};
use rand::Rng;
use rand::seq::{IndexedRandom, index};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

pub struct Rewrite<'a> {
    pub survey: Survey<'a>,
    pub palette: Palette<'a>,
    pub builder: MutantBuilder<'a>,
    pub regions: Vec<Region>,
    /// Names that have become inlined parameters, which no closure may capture.
    pub inlined_uses: Vec<Span>,
    features: BTreeSet<&'a str>,
}

impl<'a> Rewrite<'a> {
    pub fn begin(input: &Input<'a>, random: &mut Random) -> Option<Self> {
        let survey = Survey::of(input)?;
        let size = survey.program.text().len();
        (size < size_limit(size)).then(|| Self {
            palette: Palette::draw(input, &survey, random),
            builder: MutantBuilder::new(survey.program),
            regions: Vec::new(),
            inlined_uses: Vec::new(),
            features: input.resources.forms.features(survey.version),
            survey,
        })
    }

    /// `None` if a step of this kind would only find a stored bug again.
    pub fn allow(&self, kind: &str) -> Option<()> {
        (!self.palette.is_exhausted(kind, &self.builder.kinds())).then_some(())
    }

    /// Wraps a number of holes in `count`, fewer if the program has no more.
    pub fn wrap_holes(&mut self, count: RangeInclusive<usize>, random: &mut Random) {
        let count = random.random_range(count);
        let holes = &self.survey.skeleton.holes;
        let weights = self.weights();
        let drawn = (count * CANDIDATES_PER_HOLE).min(holes.len());
        let Ok(drawn) = index::sample_weighted(random, holes.len(), |i| weights[i], drawn) else {
            return;
        };
        let mut drawn = drawn.into_vec();
        // The sample comes in no order, so the best must be drawn from it in turn.
        let mut chosen: Vec<&Hole> = Vec::new();
        while let Ok(&next) = drawn.choose_weighted(random, |&index| weights[index]) {
            drawn.retain(|&index| holes[index].span != holes[next].span);
            if chosen.len() < count && self.site(&holes[next]).is_some() {
                chosen.push(&holes[next]);
            }
        }
        // An outer wrapper decides whether the holes inside it may suspend.
        chosen.sort_by_key(|hole| std::cmp::Reverse(hole.span.len()));
        for hole in chosen {
            let Some(site) = self.site(hole) else { continue };
            let depth = DEPTHS.choose_weighted(random, |(_, weight)| *weight).map_or(1, |d| d.0);
            let forms = self.choose_nest(&site, depth, |_| true, random);
            self.wrap(hole, &site, &forms);
        }
    }

    pub fn site(&self, hole: &Hole) -> Option<Site> {
        let is_wrapped = self.regions.iter().any(|region| region.span == hole.span);
        if self.builder.has_replaced(hole.span)
            || self.inlined_uses.contains(&hole.span)
            || is_wrapped && hole.place == Place::ShortTemplateEntry
        {
            return None;
        }
        // A further wrapper of a hole goes round its earlier ones.
        let outer = Vec::from_iter(
            self.regions.iter().filter(|it| it.span != hole.span || !it.is_wrapper).copied(),
        );
        let mut site = self.survey.site(hole, &outer)?;
        let suspends = self.regions.iter().any(|it| it.suspends && hole.span.contains(it.span));
        if suspends || self.inlined_uses.iter().any(|&span| hole.span.contains(span)) {
            site.reach = site.reach.min(Runs::Inlined);
        }
        site.refuses.extend(suspends.then_some(Brings::Lock));
        Some(site)
    }

    /// Up to `depth` forms that fit inside one another, outermost first.
    pub fn choose_nest(
        &self,
        site: &Site,
        depth: usize,
        filter: impl Fn(&Form) -> bool,
        random: &mut Random,
    ) -> Vec<&'a Form> {
        let (mut site, mut used) = (site.clone(), self.builder.kinds());
        let limit = size_limit(self.survey.program.text().len());
        let mut room = limit.saturating_sub(self.builder.size() + SPARE_BYTES);
        let size = |form: &Form, ty: &str| {
            let helpers: usize = form.helpers.iter().map(|helper| helper.code.len()).sum();
            helpers + form.before.len() + form.after.len() + 4 * ty.len()
        };
        let mut nest: Vec<&Form> = Vec::new();
        while nest.len() < depth {
            let place = nest.last().map_or(site.place, |outer| &outer.name);
            let fits = |form: &Form| filter(form) && size(form, &site.ty) <= room;
            let Some(form) = self.palette.choose(&site, place, &used, fits, random) else { break };
            room -= size(form, &site.ty);
            site.enter(form);
            used.insert(site.kind(form).into());
            nest.push(form);
        }
        nest
    }

    pub fn wrap(&mut self, hole: &Hole, site: &Site, forms: &[&Form]) {
        self.builder.wrap(site, forms);
        if hole.place == Place::ShortTemplateEntry && !forms.is_empty() {
            self.builder.add(Patch::around(hole.span, "{", "}"));
        }
        let may_suspend = forms.iter().rev().find_map(|form| form.may_suspend());
        self.regions.push(Region {
            span: hole.span,
            is_wrapper: true,
            is_inline: false,
            may_suspend,
            suspends: forms.iter().any(|it| it.needs.contains(&Need::Suspend)),
        });
    }

    pub fn finish(self, mutator: &str) -> Option<Mutant> {
        let mutant = self.builder.finish(mutator, &self.features)?;
        let fits = mutant.program.text().len() <= size_limit(self.survey.program.text().len());
        (fits && !mutant.steps.is_empty()).then_some(mutant)
    }

    /// How much each hole is worth wrapping.
    fn weights(&self) -> Vec<f64> {
        let holes = &self.survey.skeleton.holes;
        let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
        for hole in holes {
            *counts.entry(place_name(hole)).or_default() += 1.0;
        }
        let references = self.survey.skeleton.references.iter();
        let called: BTreeSet<usize> = (references.filter(|found| !found.is_declaration))
            .filter_map(|found| if let Target::Callable(i) = found.target { Some(i) } else { None })
            .collect();
        let weigh = |hole: &Hole| {
            let place = place_name(hole);
            let factors = [
                (
                    ["jump", "reference-receiver", "compound-receiver"].contains(&place),
                    JUMP_OR_RECEIVER_BOOST,
                ),
                (
                    ["spread-argument", "default-value", "supertype-argument"].contains(&place),
                    MOVED_CODE_BOOST,
                ),
                (self.survey.is_in_inline_function(hole, &[]), MOVED_CODE_BOOST),
                (
                    self.regions.iter().any(|region| region.span.contains(hole.span)),
                    CHANGED_REGION_BOOST,
                ),
                (hole.crossings.captures || hole.crossings.uses_this, CAPTURE_BOOST),
                (hole.construct == Construct::Literal, LITERAL_WEIGHT),
                (self.seems_unreached(hole, &called), UNREACHED_WEIGHT),
            ];
            let applying = factors.iter().filter(|(applies, _)| *applies);
            // Rare kinds of place would drown among the arguments and operands.
            applying.map(|(_, factor)| factor).product::<f64>() / counts[place].sqrt()
        };
        holes.iter().map(weigh).collect()
    }

    /// Whether it lies on a test's way to failure, or in a function that nothing calls.
    fn seems_unreached(&self, hole: &Hole, called: &BTreeSet<usize>) -> bool {
        let Survey { program, skeleton, .. } = self.survey;
        let is_failing = |jump: &Hole| {
            let text = program.slice(jump.span);
            jump.construct == Construct::Jump
                && !text.contains("OK")
                && !text.contains(WRONG_BRANCH)
                && ["\"fail", "\"Fail", "\"FAIL", "AssertionError"].iter().any(|s| text.contains(s))
        };
        let is_uncalled = |kind: &ScopeKind| match kind {
            ScopeKind::Function { callable: index, .. } if !called.contains(index) => {
                let callable = skeleton.declarations.callables.get(*index);
                callable.is_some_and(|found| found.owner.is_none() && &*found.name != "box")
            }
            _ => false,
        };
        self.survey.ancestors(hole).chain([hole]).any(is_failing)
            || self.survey.scopes(hole).any(|scope| is_uncalled(&scope.kind))
    }
}
