//! Kotlin's version numbers.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// Reads `2.4.20` or `2.5.0-Beta1`.
    pub fn parse(text: &str) -> Option<Self> {
        let (numbers, suffix) = text.split_once('-').unwrap_or((text, ""));
        let numbers: Vec<u32> =
            numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let is_plain = suffix.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '.');
        match numbers[..] {
            [major, minor, patch] if is_plain => Some(Self(major, minor, patch)),
            _ => None,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_told_from_paths() {
        assert_eq!(Version::parse("2.5.0-dev-123"), Some(Version(2, 5, 0)));
        for other in ["2.4", "./2.4.20", "2.4.20-x/y", "kotlinc", ""] {
            assert_eq!(Version::parse(other), None, "{other}");
        }
    }
}
