//! Settings: flags over `TCE_*` variables over `tce.toml` over defaults.

use crate::bundle::Bundle;
use crate::mutate::Strategy;
use crate::syntax::{Additions, Library, Platform, Plugin, decode};
use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const DEFAULT_KOTLIN: &str = "2.4.20";
const FILE_NAME: &str = "tce.toml";

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// A version or a directory.
    pub kotlin: String,
    /// Backend names; empty for every backend that the compiler has.
    pub backends: Vec<String>,
    pub out: Option<PathBuf>,
    pub strategy: Strategy,
    pub jobs: Option<usize>,
    /// Directories of seeds, in place of the built-in ones.
    pub seeds: Vec<PathBuf>,
    /// The platforms whose compilers' probes select the corpus.
    pub coverage: Vec<Platform>,
    /// Packages or classes of the compiler; a campaign favours the inputs that reach them.
    pub focus: Vec<String>,
    /// Off, every mutant reports the same coverage, so none is kept.
    pub feedback: bool,
    /// Every backend is known to get the seeds right, so a campaign need not check them.
    #[serde(skip)]
    pub seeds_are_checked: bool,
    /// Directories of further forms.
    pub forms: Vec<PathBuf>,
    /// The versions or directories that `tce bisect` tries, and that triage asks about findings.
    pub releases: Vec<String>,
    /// An earlier version or directory; `tce fuzz` reports only the bugs that it does not have.
    pub baseline: Option<String>,
    /// For every program that is given to a command, besides those that it names itself.
    pub libraries: Vec<Library>,
    pub plugins: Vec<Plugin>,
    /// Further backends by name.
    pub backend: BTreeMap<String, BackendConfig>,
    pub known: Vec<KnownBug>,
    /// Whether the built-in trophies are a catalogue.
    pub trophies: bool,
    /// Further catalogues: the `findings/` of other campaigns.
    pub catalogues: Vec<PathBuf>,
    /// Seconds that the compiler may take over one program.
    pub compile_timeout: u64,
    /// Seconds that a program may run.
    pub run_timeout: u64,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BackendConfig {
    pub kind: Platform,
    /// Another compiler than the one under test, as a reference.
    pub kotlin: Option<String>,
    #[serde(default)]
    pub flags: Vec<String>,
    #[serde(default, rename = "oracle")]
    pub treatment: Treatment,
    /// The compiler of every module but the last, if that is not the backend's own.
    pub library_kotlin: Option<String>,
}

impl BackendConfig {
    pub fn new(kind: Platform, flags: Vec<String>) -> Self {
        Self { kind, kotlin: None, flags, treatment: Treatment::None, library_kotlin: None }
    }
}

/// What a backend does with a program besides compiling and running it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Treatment {
    #[default]
    None,
    /// Walks its classes with reflection.
    Reflect,
    /// Exports all of it that may be exported to JavaScript.
    Export,
    /// Compiles everything but `box()` as a library.
    Modules,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownBug {
    pub signature: Option<String>,
    /// A regular expression.
    pub pattern: Option<String>,
    pub ticket: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            kotlin: DEFAULT_KOTLIN.into(),
            backends: vec![],
            out: None,
            strategy: Strategy::default(),
            jobs: None,
            seeds: vec![],
            coverage: vec![Platform::Native, Platform::Jvm],
            focus: vec![],
            feedback: true,
            seeds_are_checked: false,
            forms: vec![],
            releases: vec![],
            baseline: None,
            libraries: vec![],
            plugins: vec![],
            backend: BTreeMap::new(),
            known: vec![],
            trophies: true,
            catalogues: vec![],
            compile_timeout: 120,
            run_timeout: 5,
        }
    }
}

impl Config {
    /// Reads `TCE_CONFIG`, or else `tce.toml` in the bundle or the working directory, then the variables.
    pub fn load() -> Result<Self> {
        let file = variable("TCE_CONFIG").map(PathBuf::from).or_else(|| match Bundle::own() {
            Some(bundle) => bundle.part(FILE_NAME),
            None => Some(PathBuf::from(FILE_NAME)).filter(|path| path.exists()),
        });
        let mut config = file.map_or_else(|| Ok(Self::default()), |path| Self::read(&path))?;
        if let Some(bundle) = Bundle::own() {
            config.kotlin = bundle.kotlin()?;
        }
        config.baseline = variable("TCE_BASELINE").or(config.baseline);
        if let Some(kotlin) = variable("TCE_KOTLIN") {
            config.kotlin = kotlin;
        }
        if let Some(backends) = variable("TCE_BACKENDS") {
            config.set_backends(&backends);
        }
        if let Some(out) = variable("TCE_OUT") {
            config.out = Some(out.into());
        }
        if let Some(seeds) = variable("TCE_SEEDS") {
            config.seeds = std::env::split_paths(&seeds).collect();
        }
        if let Some(releases) = variable("TCE_RELEASES") {
            config.releases = names_in(&releases);
        }
        if let Some(libraries) = variable("TCE_LIBRARIES") {
            config.libraries = parsed_words(&libraries).context("TCE_LIBRARIES")?;
        }
        if let Some(plugins) = variable("TCE_PLUGINS") {
            config.plugins = parsed_words(&plugins).context("TCE_PLUGINS")?;
        }
        if let Some(focus) = variable("TCE_FOCUS") {
            config.focus = names_in(&focus);
        }
        if let Some(name) = variable("TCE_STRATEGY") {
            config.strategy = Strategy::from_str(&name, true).map_err(|_| {
                anyhow!("TCE_STRATEGY: there is no strategy `{name}`; see `tce fuzz --help`")
            })?;
        }
        if let Some(jobs) = variable("TCE_JOBS") {
            config.jobs =
                Some(jobs.parse().with_context(|| format!("TCE_JOBS: `{jobs}` is not a number"))?);
        }
        Ok(config)
    }

    fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(toml::from_str(&decode(bytes)?)?)
    }

    /// Takes names divided by commas.
    pub fn set_backends(&mut self, list: &str) {
        self.backends = names_in(list);
    }

    /// Its libraries and plugins, with absolute paths.
    pub fn additions(&self) -> Result<Additions> {
        let mut additions =
            Additions { libraries: self.libraries.clone(), plugins: self.plugins.clone() };
        for path in additions.files_mut() {
            *path = std::path::absolute(&path)?.display().to_string();
        }
        Ok(additions)
    }

    /// The directory of a campaign's files.
    pub fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| "tce-out".into())
    }
}

fn names_in(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
}

fn parsed_words<T: std::str::FromStr<Err = String>>(list: &str) -> Result<Vec<T>> {
    list.split_whitespace().map(|word| word.parse().map_err(anyhow::Error::msg)).collect()
}

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_is_read() {
        let text = "\u{FEFF}kotlin = \"2.0.0\"\r\n[backend.old]\r\nkind = \"jvm\"";
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let config = Config::parse(&bytes).unwrap();
        assert_eq!((config.kotlin.as_str(), config.backend["old"].kind), ("2.0.0", Platform::Jvm));
    }

    #[test]
    fn an_unknown_key_is_named() {
        let error = Config::parse(b"kotlinn = \"2.0.0\"").unwrap_err();
        assert!(error.to_string().contains("unknown field `kotlinn`"), "{error}");
    }
}
