//! What a compiler team asks of a bug before it decides how much the bug matters.

use crate::toolchain::age;
use std::fmt;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    pub needs: Vec<Need>,
    /// Whether it has been tried with default flags. Until then `needs` may lack some.
    pub is_tried_plain: bool,
    /// How it fails with default flags, if that is in another way.
    pub by_default: Option<String>,
    /// The compiler's warnings on the smallest program, each as its name and its message.
    pub warnings: Vec<String>,
    /// The other compilers that were tried, from old to new.
    pub releases: Vec<Release>,
    /// The versions of what ran the compiler and the program.
    pub runtimes: Vec<String>,
}

/// Something beyond a default compile.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A flag that makes the compiler check its own work.
    Verification(String),
    Assertions,
    Variant(String),
    /// A language feature that is off by default, or an opt-in.
    Feature(String),
    /// A directive that stands for a flag.
    Setting(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Release {
    /// As the user names it: a version or a directory.
    pub name: String,
    pub build: String,
    /// As `recheck` in `tce findings --json`.
    pub result: String,
}

impl Need {
    /// Whether only the compiler's own checks notice the bug.
    pub fn is_a_check(&self) -> bool {
        matches!(self, Self::Verification(_) | Self::Assertions)
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Verification(text) | Self::Setting(text) => write!(f, "{text}"),
            Self::Assertions => write!(f, "assertions"),
            Self::Variant(name) => write!(f, "variant {name}"),
            Self::Feature(name) => write!(f, "feature {name}"),
        }
    }
}

impl Assessment {
    pub fn add_release(&mut self, release: Release) {
        self.releases.retain(|other| other.name != release.name);
        self.releases.push(release);
        self.releases.sort_by_key(|release| age(&release.build));
    }

    /// False for what an earlier version of the tool reduced, even if a catalogue knows its needs.
    pub fn is_whole(&self) -> bool {
        self.is_tried_plain && !self.runtimes.is_empty()
    }

    /// The names of the warnings, each once.
    pub fn warning_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.warnings.iter().filter_map(|it| it.split(':').next()));
        names.dedup();
        names
    }

    /// One line for a list; empty if nothing is known.
    pub fn in_words(&self, build: &str) -> String {
        let needs = Vec::from_iter(self.needs.iter().map(Need::to_string)).join(", ");
        let parts = [
            match self.is_tried_plain {
                _ if !needs.is_empty() => Some(format!("needs {needs}")),
                true => Some("shows with default flags".into()),
                false => None,
            },
            (!self.warnings.is_empty())
                .then(|| format!("draws {}", self.warning_names().join(", "))),
            self.regressed_after(build).map(|good| format!("a regression since {good}")),
            (self.last_good().filter(|&good| Some(good) != self.regressed_after(build)))
                .map(|good| format!("not seen in {good}")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }

    fn good(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.releases.iter().filter(|it| it.result == "absent").map(|it| &*it.build)
    }

    /// The newest release tried that gets the program right.
    pub fn last_good(&self) -> Option<&str> {
        self.good().next_back()
    }

    pub fn good_before(&self, build: &str) -> Option<&str> {
        self.good().rfind(|good| age(good) < age(build))
    }

    /// The release since which users meet the bug. One that only a check notices may have been in
    /// that release too, without the check.
    pub fn regressed_after(&self, build: &str) -> Option<&str> {
        self.good_before(build).filter(|_| !self.needs.iter().any(Need::is_a_check))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_older_release_that_is_right_makes_a_regression_and_not_of_a_mere_check() {
        let mut assessment = Assessment::default();
        for (build, result) in [("2.10.0", "absent"), ("2.2.0", "rejected"), ("2.0.0", "absent")] {
            let (name, build) = (build.into(), build.into());
            assessment.add_release(Release { name, build, result: result.into() });
        }
        assert_eq!(assessment.last_good(), Some("2.10.0"));
        assert_eq!(assessment.regressed_after("2.10.0-Beta1"), Some("2.0.0"));
        assert_eq!(assessment.regressed_after("2.0.0-RC"), None);
        assessment.needs.push(Need::Verification("-Xverify-ir=error".into()));
        assert_eq!(assessment.regressed_after("2.4.20"), None);
    }
}
