//! Which rules could account for a symptom at all.

use crate::compiler::{Backend, Ending};
use crate::oracle::case::{Against, Case, Question, Variant, returns_ok};
use crate::portable::{Fix, Rule, Scope, Signs};
use crate::syntax::{Platform, Program};

/// Two runs that differ. With no witness to be had, both are on the odd backend.
pub struct Pair<'a> {
    pub odd: &'a Backend,
    pub witness: &'a Backend,
    program: &'a Program,
    fails_self_check: bool,
    /// The program that it was made from is right on the odd backend, so no platform is to blame.
    has_passing_parent: bool,
}

impl<'a> Pair<'a> {
    pub fn new(
        case: &Case<'a>,
        question: Question,
        odd: &'a Backend,
        witness: &'a Backend,
    ) -> Self {
        let parent = case.run(Variant::Equivalent, question.odd);
        let fails_self_check = question.against == Against::Reference && case.checks_itself();
        let has_passing_parent = match question.against {
            Against::Reference if fails_self_check => parent.is_some_and(returns_ok),
            Against::Reference => case.has_ended(Variant::Equivalent, question.odd),
            Against::Witness(_) => false,
            Against::Equivalent => true,
        };
        Self { odd, witness, program: case.program(), fails_self_check, has_passing_parent }
    }

    pub fn fails_self_check(&self) -> bool {
        self.fails_self_check
    }

    /// Self-checks are written for the JVM, so no other platform's ways excuse it from one.
    pub fn may_differ(&self, rule: &Rule) -> bool {
        let sides = [self.odd, self.witness];
        let mut unfixed = sides.into_iter().filter(|side| !self.is_fixed(rule, side));
        let is_across = self.odd.platform != self.witness.platform && !self.has_passing_parent;
        let is_binding = self.fails_self_check && self.odd.platform == Platform::Jvm;
        match rule.scope {
            Scope::Platform(platform) => {
                !self.has_passing_parent && !is_binding && unfixed.any(|it| it.platform == platform)
            }
            _ if unfixed.next().is_none() => false,
            Scope::AcrossPlatforms => is_across && !is_binding,
            Scope::Unstable => is_across || !self.fails_self_check,
            Scope::AnyTwoRuns => true,
        }
    }

    fn is_fixed(&self, rule: &Rule, backend: &Backend) -> bool {
        let version = backend.toolchain.version;
        match rule.fix {
            Fix::None => false,
            Fix::Release(major, minor) => (version.0, version.1) >= (major, minor),
            Fix::Feature(name) => (self.program.flags().features.get(name).copied())
                .unwrap_or(backend.has_feature(name)),
            Fix::RangeChecks => {
                !backend.flags.iter().any(|flag| flag == "-Xwasm-enable-array-range-checks=false")
            }
        }
    }
}

/// What the endings of two runs suggest.
pub fn signs(endings: [Option<&Ending>; 2], may_catch: bool, fails_self_check: bool) -> Signs {
    let mut signs = Signs { may_catch, fails_self_check, ..Signs::default() };
    for ending in endings {
        match ending {
            Some(Ending::Threw { class, .. }) => drop(signs.exceptions.insert(class.clone())),
            Some(Ending::Died(_) | Ending::Invalid { .. } | Ending::StackOverflow) => {
                signs.has_died = true
            }
            Some(_) => {}
            // The reference has not run yet, and may throw anything unless it is to pass.
            None => signs.may_catch |= !fails_self_check,
        }
    }
    signs
}
