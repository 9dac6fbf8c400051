//! Text for the regular expressions among the grammar's rules.

use crate::mutate::Random;
use rand::Rng;
use rand::seq::IndexedRandom;
use regex_syntax::hir::{Class, Hir, HirKind};

const MOST_EXTRA_REPEATS: u32 = 2;

/// Printable ASCII that matches `pattern`.
pub fn matching(pattern: &str, random: &mut Random) -> String {
    regex_syntax::parse(pattern).map(|parsed| sample(&parsed, random)).unwrap_or_default()
}

fn sample(pattern: &Hir, random: &mut Random) -> String {
    match pattern.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into(),
        HirKind::Class(Class::Unicode(class)) => {
            let members =
                class.iter().flat_map(|range| range.start().max(' ')..=range.end().min('~'));
            Vec::from_iter(members).choose(random).into_iter().collect()
        }
        HirKind::Repetition(repeated) => {
            let most = repeated.max.unwrap_or(repeated.min + MOST_EXTRA_REPEATS);
            let count = random.random_range(repeated.min..=most);
            (0..count).map(|_| sample(&repeated.sub, random)).collect()
        }
        HirKind::Capture(group) => sample(&group.sub, random),
        HirKind::Concat(parts) => parts.iter().map(|part| sample(part, random)).collect(),
        HirKind::Alternation(parts) => sample(&parts[random.random_range(0..parts.len())], random),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn samples_match_their_patterns() {
        let mut random = Random::seed_from_u64(1);
        for pattern in [r"[\p{L}_][\p{L}_\p{Nd}]*", "[uU]L?", r"[^\n\r'\\]", "(ab|c)[0-9a-f]{4}"] {
            let whole = regex::Regex::new(&format!("^{pattern}$")).unwrap();
            assert!((0..50).all(|_| whole.is_match(&matching(pattern, &mut random))), "{pattern}");
        }
    }
}
