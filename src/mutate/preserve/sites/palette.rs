//! The forms that one mutant may use, and the choice among them.

use super::site::Site;
use super::survey::Survey;
use crate::mutate::preserve::forms::form::{Form, Need};
use crate::mutate::tuning::*;
use crate::mutate::{Guidance, Input, Random};
use crate::syntax::Platforms;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;

pub struct Palette<'a> {
    /// Each usable form with its weight, which is tiny if the form is off for this mutant.
    forms: Vec<(&'a Form, f64)>,
    guidance: &'a Guidance,
    heeds_exhaustion: bool,
}

impl<'a> Palette<'a> {
    pub fn draw(input: &Input<'a>, survey: &Survey, random: &mut Random) -> Self {
        let all = &input.resources.forms;
        let settings = &survey.program.flags().features;
        let features = all.features(survey.version);
        let setting = |name: &&str| settings.get(*name).copied();
        let is_experimental = features.iter().all(|name| setting(name) == Some(true))
            || random.random_bool(EXPERIMENTAL_SHARE)
                && features.iter().all(|name| setting(name) != Some(false));
        let platforms = survey.program.platforms();
        let narrowed = all.all.iter().map(|form| form.platforms.intersection(platforms));
        let narrowed: BTreeSet<Platforms> =
            narrowed.filter(|left| !left.is_empty() && *left != platforms).collect();
        let narrowed: Vec<_> = narrowed.into_iter().collect();
        let kept = narrowed.choose(random).filter(|_| random.random_bool(NARROWING_SHARE));
        let kept = kept.copied().unwrap_or(platforms);

        let share_on = random.random_range(SHARE_OF_FORMS_ON);
        let is_usable = |form: &&Form| {
            form.since <= survey.version
                && (is_experimental || form.features.is_empty())
                && kept.without(form.platforms).is_empty()
                && !survey.shadows(form)
        };
        let weigh = |form: &'a Form| {
            let is_rare =
                !form.features.is_empty() || !platforms.without(form.platforms).is_empty();
            let fits_few = !form.types.is_empty() || form.needs.contains(&Need::Nothing);
            let boost = if is_rare { RARE_FORM_BOOST } else { 1.0 + f64::from(u8::from(fits_few)) };
            let switch = if random.random_bool(share_on) { 1.0 } else { 1e-6 };
            (form, f64::from(form.weight) * boost * switch)
        };
        let forms = all.all.iter().filter(is_usable).map(weigh).collect();
        Self { forms, guidance: input.guidance, heeds_exhaustion: !random.random_bool(RETRY_SHARE) }
    }

    pub fn named(&self, name: &str) -> Option<&'a Form> {
        self.forms.iter().map(|(form, _)| *form).find(|form| form.name == name)
    }

    /// Whether a step of `kind` beside those in `used` would only find a stored bug again.
    pub fn is_exhausted(&self, kind: &str, used: &BTreeSet<String>) -> bool {
        self.heeds_exhaustion
            && self
                .guidance
                .exhausted
                .iter()
                .any(|set| set.contains(kind) && set.iter().all(|k| k == kind || used.contains(k)))
    }

    /// A form for `site`, the likelier the less it has been tried in `place`.
    pub fn choose(
        &self,
        site: &Site,
        place: &str,
        used: &BTreeSet<String>,
        filter: impl Fn(&Form) -> bool,
        random: &mut Random,
    ) -> Option<&'a Form> {
        let mut key = (String::new(), place.to_owned());
        let candidates: Vec<(&Form, f64)> = (self.forms.iter())
            .filter(|(form, _)| site.admits(form) && filter(form))
            .filter(|(form, _)| !self.is_exhausted(&site.kind(form), used))
            .map(|&(form, weight)| {
                key.0.replace_range(.., &site.kind(form));
                let tried = self.guidance.tried.get(&key).copied().unwrap_or_default();
                let boost = self.guidance.boosts.get(&key.0).unwrap_or(&1.0);
                (form, weight * boost / (1.0 + f64::from(tried)).sqrt())
            })
            .collect();
        candidates.choose_weighted(random, |(_, weight)| *weight).ok().map(|(form, _)| *form)
    }
}
