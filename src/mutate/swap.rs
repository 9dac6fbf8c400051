//! The strategy `m`, after LangFuzz: a syntax node gives way to another of its kind, from the same
//! program or a second one, with that fragment's names adjusted to its new home.

use super::part::Part;
use super::revision::Revision;
use super::{Input, Mutant, Mutator, Random};
use crate::mutate::tuning::MOST_SWAPS;
use crate::syntax::{Edit, Program, Span, SyntaxTree, apply_edits};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Swap {
    Within,
    Between,
}

impl Mutator for Swap {
    fn name(&self) -> &'static str {
        match self {
            Self::Within => "swap-within",
            Self::Between => "swap-between",
        }
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let donor = if *self == Self::Within { input.parent } else { input.partner? };
        swap(self.name(), input.parent.program, donor.program, random)
    }
}

fn swap(
    name: &'static str,
    host: &Program,
    donor: &Program,
    random: &mut Random,
) -> Option<Mutant> {
    let (host_trees, donor_trees) = (SyntaxTree::parse_all(host), SyntaxTree::parse_all(donor));
    let (mut places, fragments) = (Part::all(host, &host_trees), Part::all(donor, &donor_trees));
    let (host_names, donor_names) = (declarations(&places), declarations(&fragments));
    let mut by_kind = BTreeMap::<&str, Vec<Part>>::new();
    fragments.iter().for_each(|&part| by_kind.entry(part.kind()).or_default().push(part));
    let count = 1 + (1..MOST_SWAPS).take_while(|_| random.random_ratio(1, 3)).count();
    places.shuffle(random);
    let mut swaps: Vec<(Part, String)> = Vec::new();
    for place in places {
        let Some(&fragment) = by_kind.get(place.kind()).and_then(|all| all.choose(random)) else {
            continue;
        };
        let is_free = swaps.iter().all(|(other, _)| !other.span().overlaps(place.span()));
        if is_free && fragment.text() != place.text() {
            swaps.push((place, adjusted(fragment, &donor_names, &host_names, random)?));
        }
        if swaps.len() == count {
            break;
        }
    }
    // From the end, so that the places still to come stay where they are.
    swaps.sort_by_key(|(place, _)| std::cmp::Reverse(place.span()));
    let mut revision = Revision::of(name, host);
    for (place, text) in swaps {
        revision.apply(place.becomes(text), "swap", place.kind());
    }
    revision.finish()
}

struct Declaration<'a> {
    name: &'a str,
    /// A variable, a function or a type: a name is adjusted to another of its sort.
    sort: &'static str,
    span: Span,
}

fn declarations<'a>(parts: &[Part<'a>]) -> Vec<Declaration<'a>> {
    let declaration = |part: &Part<'a>| {
        let sort = match part.kind() {
            "variable_declaration" | "parameter" | "class_parameter" | "enum_entry" => "variable",
            "function_declaration" => "function",
            "class_declaration" | "object_declaration" | "type_alias" | "type_parameter" => "type",
            _ => return None,
        };
        Some(Declaration { name: part.name()?, sort, span: part.span() })
    };
    parts.iter().filter_map(declaration).collect()
}

/// The fragment, with a name of the host's for each whose declaration it leaves behind.
fn adjusted(
    fragment: Part,
    donor: &[Declaration],
    host: &[Declaration],
    random: &mut Random,
) -> Option<String> {
    let own = donor.iter().filter(|declared| fragment.span().contains(declared.span));
    let known: BTreeSet<&str> = own.chain(host).map(|declared| declared.name).collect();
    let mut renamed = BTreeMap::new();
    for lost in donor.iter().filter(|declared| !known.contains(declared.name)) {
        let alike: Vec<_> = host.iter().filter(|declared| declared.sort == lost.sort).collect();
        renamed.extend(alike.choose(random).map(|declared| (lost.name, declared.name)));
    }
    let names = fragment.with_descendants().filter(|part| part.kind().ends_with("_identifier"));
    let edits: Vec<Edit> =
        names.filter_map(|name| Some(name.becomes(*renamed.get(name.text())?))).collect();
    let span = fragment.span();
    Some(apply_edits(&fragment.program.text()[..span.end], &edits)?.split_off(span.start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    fn first_lines(host: &str, donor: &str) -> BTreeSet<String> {
        let (host, donor) = (Program::parse(host).unwrap(), Program::parse(donor).unwrap());
        let mutants =
            (0..200).filter_map(|seed| swap("m", &host, &donor, &mut Random::seed_from_u64(seed)));
        mutants.map(|mutant| mutant.program.text().lines().next().unwrap().into()).collect()
    }

    #[test]
    fn nodes_of_one_kind_change_places() {
        let text = "val a = f(1) + 2";
        let mutants = first_lines(text, text);
        assert!(mutants.contains("val a = f(2) + 2") && mutants.contains("val a = f(1) + 1"));
        assert!(mutants.iter().all(|mutant| !mutant.contains("+ f")), "{mutants:?}");
    }

    #[test]
    fn a_fragment_takes_the_names_of_its_new_home() {
        let mutants = first_lines("fun f(a: Int) = a + 1", "fun g(b: Int) = maxOf(b, 7) + b");
        assert!(mutants.contains("fun f(a: Int) = maxOf(a, 7) + a"), "{mutants:?}");
        assert!(!mutants.contains("fun f(a: Int) = maxOf(b, 7) + b"));
    }
}
