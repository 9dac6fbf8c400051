//! The libraries that a backend's own flags name. They join ours, where the compiler would let the
//! later flag replace the earlier.

use super::model::Backend;
use crate::syntax::Platform;
use std::path::PathBuf;

fn flags_for_libraries(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Jvm => &["-classpath", "-cp"],
        Platform::Js | Platform::Wasm => &["-libraries"],
        Platform::Native => &["-library", "-l"],
    }
}

/// The other flags, and the libraries with absolute paths.
pub fn split(platform: Platform, flags: &[String]) -> (Vec<String>, Vec<PathBuf>) {
    let (mut others, mut libraries, mut flags) = (Vec::new(), Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        let (name, value) = flag.split_once('=').unzip();
        if !flags_for_libraries(platform).contains(&name.unwrap_or(flag)) {
            others.push(flag.clone());
            continue;
        }
        let paths = value.or_else(|| flags.next().map(String::as_str)).unwrap_or_default();
        libraries.extend(paths.split(':').flat_map(std::path::absolute));
    }
    (others, libraries)
}

impl Backend {
    pub fn own_libraries(&self) -> Vec<PathBuf> {
        split(self.platform, &self.flags).1
    }

    pub(in crate::compiler) fn flags_besides_libraries(&self) -> Vec<String> {
        split(self.platform, &self.flags).0
    }

    /// The same backend with more libraries. `None` for old JS, whose libraries are two files each.
    pub fn with_libraries(&self, paths: &[String]) -> Option<Self> {
        let flag = flags_for_libraries(self.platform)[0];
        let added = paths.iter().flat_map(|path| [flag.into(), path.clone()]);
        let flags = self.flags.iter().cloned().chain(added).collect();
        (!self.is_old_js()).then(|| Self { flags, ..self.clone() })
    }
}
