//! Directives that are passed over, though one letter would make them known ones.

use super::Program;
use super::directives::{Directive, known_directives};

/// Directives of the compiler's tests that mean nothing here, and resemble one that does.
const PASSED_OVER: [&str; 1] = ["IGNORE_BACKEND_K1"];

impl Program {
    /// A sentence for each directive that is probably misspelt.
    pub fn misspelt_directives(&self) -> Vec<String> {
        let remark = |(index, line): (usize, &str)| {
            let Directive { name, value } = Directive::parse(line)?;
            if PASSED_OVER.contains(&name) || known_directives().any(|(known, _)| known == name) {
                return None;
            }
            // A comment of one word in capitals is no misspelt `FILE`.
            let (meant, _) = known_directives().find(|&(known, takes_value)| {
                is_one_slip_from(name.as_bytes(), known.as_bytes())
                    && !(takes_value && value.is_empty())
            })?;
            Some(format!("line {}: there is no directive {name}; did you mean {meant}?", index + 1))
        };
        self.text().lines().enumerate().filter_map(remark).collect()
    }
}

/// Whether one letter is added, dropped, changed, or swapped with the next.
fn is_one_slip_from(a: &[u8], b: &[u8]) -> bool {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    match (&a[shared..], &b[shared..]) {
        ([x, y, a @ ..], [v, w, b @ ..]) if (x, y, a) == (w, v, b) => true,
        (a, b) => a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remarks(header: &str) -> Vec<String> {
        Program::parse(format!("val a = 1\n// {header}")).unwrap().misspelt_directives()
    }

    #[test]
    fn each_kind_of_slip_is_named() {
        for name in ["LANGUGE", "LANGUAGES", "LANGUAGO", "LANGAUGE"] {
            let expected = format!("line 2: there is no directive {name}; did you mean LANGUAGE?");
            assert_eq!(remarks(&format!("{name}: +A")), [expected]);
        }
        assert_eq!(remarks("TCE_MUST_COMPIL").len(), 1);
    }

    #[test]
    fn known_directives_and_plain_comments_are_not() {
        for header in ["LANGUAGE: +A", "IGNORE_BACKEND_K1: JS", "WITH_STDLIB", "TODO: a", "FINE"] {
            assert!(remarks(header).is_empty(), "{header}");
        }
    }
}
