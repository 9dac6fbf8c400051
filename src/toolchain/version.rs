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

/// Orders builds from old to new: dev builds, previews and then the release, each by its number.
pub fn age(build: &str) -> impl Ord + use<> {
    let suffix = build.split_once('-').map_or("", |(_, suffix)| suffix).to_lowercase();
    // A release may give itself a build number, as in `2.0.0-release-341` or `2.0.0-RC1-12`.
    let suffix = suffix.split("release").next().unwrap_or_default();
    let stages = ["dev", "m", "beta", "rc"];
    let stage = stages.iter().position(|it| suffix.starts_with(it)).unwrap_or(stages.len());
    let number = suffix.trim_start_matches("dev-").trim_start_matches(char::is_alphabetic);
    (Version::parse(build), stage, number.split('-').next().and_then(|it| it.parse::<u32>().ok()))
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
    fn builds_are_ordered_by_stage_and_number() {
        let builds = "1.4.21 1.4.21-2 2.0.0-dev-999 2.0.0-dev-1000 2.0.0-Beta2 2.0.0-Beta10 2.0.0-RC \
                      2.0.0-RC2 2.0.0 2.0.10 2.0.255-SNAPSHOT 2.10.0";
        assert!(builds.split(' ').map(age).is_sorted_by(|older, newer| older < newer));
        assert!(age("2.0.0-release-341") == age("2.0.0") && age("2.0.0-RC-12") == age("2.0.0-RC"));
    }

    #[test]
    fn versions_are_told_from_paths() {
        assert_eq!(Version::parse("2.5.0-dev-123"), Some(Version(2, 5, 0)));
        for other in ["2.4", "./2.4.20", "2.4.20-x/y", "kotlinc", ""] {
            assert_eq!(Version::parse(other), None, "{other}");
        }
    }
}
