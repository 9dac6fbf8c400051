//! libFuzzer's command line: what it asks for, and the defaults that this target needs.

use crate::engine::campaign::socket;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MAX_LENGTH: &str = "4194304";

/// Added unless the user gives the flag.
const DEFAULTS: [(&str, &str); 8] = [
    // Otherwise the limit is the largest seed, and longer entries are cut without a word.
    ("max_len", MAX_LENGTH),
    // A mutant is made ahead of time, never from the last one.
    ("mutate_depth", "1"),
    // Replacing an entry by a smaller one would trust coverage that was not confirmed.
    ("reduce_inputs", "0"),
    // LeakSanitizer would run again every input that grows a cache.
    ("detect_leaks", "0"),
    // The compilers and programs have limits of their own, and a run may wait for a whole batch.
    ("timeout", "0"),
    ("report_slow_units", "1000000"),
    ("reload", "0"),
    // It would credit new coverage to the parent that was offered last, and is slow on so many features.
    ("entropic", "0"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mode {
    /// Starts a campaign.
    Fuzz,
    /// A process that libFuzzer or `tce fuzz` started for a running campaign.
    Join(String),
    Reproduce,
    /// `cmin`, which starts a `MergeStep`.
    Merge,
    MergeStep,
    MinimizeStep,
    /// `scripts/fuzz` asks for this first, to pass on the status of a broken set-up.
    SetUp,
    /// `.clusterfuzzlite/build.sh` asks for a bundle in this directory.
    Bundle(PathBuf),
    /// libFuzzer will not call the target.
    Nothing,
}

#[derive(Debug, Clone)]
pub struct Arguments(pub Vec<OsString>);

impl Arguments {
    pub fn with_prefix(&self, prefix: &str) -> Option<&str> {
        self.0.iter().rev().find_map(|argument| argument.to_str()?.strip_prefix(prefix))
    }

    fn flag(&self, name: &str) -> Option<&str> {
        self.with_prefix(&format!("-{name}="))
    }

    /// A flag's value, if it is above zero.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.flag(name)?.parse().ok().filter(|&number| number > 0)
    }

    pub fn runs(&self) -> Option<u32> {
        self.flag("runs")?.parse().ok()
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.number("max_total_time").map(|seconds| Duration::from_secs(seconds.into()))
    }

    fn input_positions(&self) -> impl Iterator<Item = usize> {
        (1..self.0.len()).filter(|&position| !self.0[position].as_encoded_bytes().starts_with(b"-"))
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        self.input_positions().map(|position| PathBuf::from(&self.0[position])).collect()
    }

    pub fn mode(&self) -> Mode {
        let is_on = |name| self.number(name).is_some();
        if let Some(directory) = self.with_prefix("--tce-bundle=") {
            return Mode::Bundle(directory.into());
        }
        let inputs = self.inputs();
        match self.with_prefix(socket::FLAG) {
            _ if is_on("help") || is_on("minimize_crash") => Mode::Nothing,
            _ if self.with_prefix("--tce-set-up").is_some() => Mode::SetUp,
            Some(socket) => Mode::Join(socket.to_owned()),
            None if is_on("minimize_crash_internal_step") => Mode::MinimizeStep,
            None if is_on("merge_inner") => Mode::MergeStep,
            None if is_on("merge") || is_on("set_cover_merge") => Mode::Merge,
            None if !inputs.is_empty() && inputs.iter().all(|input| input.is_file()) => {
                Mode::Reproduce
            }
            None => Mode::Fuzz,
        }
    }

    pub fn add_defaults(&mut self) {
        // libFuzzer asserts that `tmin` has no length limit, and needs none to run given files.
        let takes_length =
            !matches!(self.mode(), Mode::Nothing | Mode::MinimizeStep | Mode::Reproduce);
        for (name, value) in DEFAULTS {
            if self.flag(name).is_none() && (name != "max_len" || takes_length) {
                self.push(format!("-{name}={value}"));
            }
        }
        // These features would come from our own comparisons.
        if self.number("use_value_profile").is_some() {
            self.push("-use_value_profile=0");
        }
    }

    pub fn push(&mut self, argument: impl Into<OsString>) {
        self.0.push(argument.into());
    }

    /// Makes `directory` the one that new entries are written to.
    pub fn prepend_input(&mut self, directory: &Path) {
        let first = self.input_positions().next().unwrap_or(self.0.len());
        self.0.insert(first, directory.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Arguments {
        Arguments(line.split(' ').map(Into::into).collect())
    }

    #[test]
    fn each_cargo_fuzz_command_has_its_mode() {
        for (line, mode) in [
            ("tce -runs=4", Mode::Fuzz),
            ("tce -fork=2 src", Mode::Fuzz),
            ("tce Cargo.toml", Mode::Reproduce),
            ("tce -merge=1 a b", Mode::Merge),
            ("tce -merge_inner=1 -merge_control_file=x", Mode::MergeStep),
            ("tce -merge_inner=1 --tce-campaign=s", Mode::Join("s".into())),
            ("tce -minimize_crash=1 Cargo.toml", Mode::Nothing),
            ("tce -minimize_crash_internal_step=1 Cargo.toml", Mode::MinimizeStep),
        ] {
            assert_eq!(arguments(line).mode(), mode, "{line}");
        }
    }

    #[test]
    fn defaults_yield_to_the_user_and_to_tmin() {
        let mut fuzz = arguments("tce -timeout=25 -use_value_profile=1");
        fuzz.add_defaults();
        assert_eq!((fuzz.flag("timeout"), fuzz.flag("use_value_profile")), (Some("25"), Some("0")));
        assert!(fuzz.flag("max_len").is_some());
        let mut tmin = arguments("tce -minimize_crash=1 Cargo.toml");
        tmin.add_defaults();
        assert_eq!(tmin.flag("max_len"), None);
    }
}
