//! The libraries and compiler plugins that a program needs.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

pub const LIBRARY: &str = "TCE_LIBRARY";
pub const PLUGIN: &str = "TCE_PLUGIN";

/// The plugins that are released with the compiler, each with the ID that its options go by.
const NAMED_PLUGINS: [(&str, &str); 6] = [
    ("serialization", "org.jetbrains.kotlinx.serialization"),
    ("allopen", "org.jetbrains.kotlin.allopen"),
    ("noarg", "org.jetbrains.kotlin.noarg"),
    ("sam-with-receiver", "org.jetbrains.kotlin.samWithReceiver"),
    ("assignment", "org.jetbrains.kotlin.assignment"),
    ("power-assert", "org.jetbrains.kotlin.powerassert"),
];

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Additions {
    pub libraries: Vec<Library>,
    pub plugins: Vec<Plugin>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Library {
    Maven(Coordinates),
    /// A jar, a klib or a directory.
    File(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinates {
    pub group: String,
    pub name: String,
    pub version: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Plugin {
    /// Each option is `key=value`.
    Named {
        name: String,
        options: Vec<String>,
    },
    File(String),
}

impl Additions {
    pub fn is_empty(&self) -> bool {
        self.libraries.is_empty() && self.plugins.is_empty()
    }

    /// The directives that ask for them, without their slashes.
    pub fn directives(&self) -> Vec<String> {
        let libraries = self.libraries.iter().map(|library| format!("{LIBRARY}: {library}"));
        libraries.chain(self.plugins.iter().map(|plugin| format!("{PLUGIN}: {plugin}"))).collect()
    }

    /// The paths of those that are files.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let libraries = self.libraries.iter_mut().filter_map(|library| match library {
            Library::File(path) => Some(path),
            Library::Maven(_) => None,
        });
        libraries.chain(self.plugins.iter_mut().filter_map(|plugin| match plugin {
            Plugin::File(path) => Some(path),
            Plugin::Named { .. } => None,
        }))
    }
}

impl Plugin {
    /// Its options as the compiler's `-P` takes them.
    pub fn options(&self) -> Vec<String> {
        let Self::Named { name, options } = self else { return Vec::new() };
        let ids = NAMED_PLUGINS.iter().filter(|(known, _)| known == name);
        ids.flat_map(|(_, id)| options.iter().map(move |it| format!("plugin:{id}:{it}"))).collect()
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
}

/// A path goes on one line of a program, and into lists that the compiler splits.
fn checked_path(path: &str) -> Result<String, String> {
    match path.is_empty() || path.contains(|c: char| c.is_control() || ":,".contains(c)) {
        true => Err(format!("`{path}` is not a path without colons and commas")),
        false => Ok(path.into()),
    }
}

impl FromStr for Library {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Vec::from_iter(text.split(':'))[..] {
            [group, name, version] if [group, name, version].into_iter().all(is_word) => {
                let [group, name, version] = [group, name, version].map(String::from);
                Ok(Self::Maven(Coordinates { group, name, version }))
            }
            [path] => checked_path(path).map(Self::File),
            _ => Err(format!("the library `{text}` is neither GROUP:ARTIFACT:VERSION nor a file")),
        }
    }
}

impl FromStr for Plugin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.ends_with(".jar") {
            return checked_path(text).map(Self::File);
        }
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let names = NAMED_PLUGINS.map(|(name, _)| name);
        if !names.contains(&name) {
            let names = names.join(", ");
            return Err(format!("there is no plugin `{name}`; give a .jar or one of {names}"));
        }
        let option = |text: &str| match text.split_once('=') {
            Some((key, value)) if is_word(key) && is_word(value) => Ok(text.to_owned()),
            _ => Err(format!("the option `{text}` of the plugin `{name}` is not KEY=VALUE")),
        };
        let options = options.split(',').map(str::trim).filter(|it| !it.is_empty()).map(option);
        Ok(Self::Named { name: name.into(), options: options.collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.group, self.name, self.version)
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Maven(coordinates) => coordinates.fmt(f),
            Self::File(path) => f.write_str(path),
        }
    }
}

impl fmt::Display for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named { name, options } if options.is_empty() => f.write_str(name),
            Self::Named { name, options } => write!(f, "{name}:{}", options.join(",")),
            Self::File(path) => f.write_str(path),
        }
    }
}

macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    )*};
}

stored_as_text!(Library, Plugin);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_read_is_written_back() {
        for text in ["a.b:c-d:1.0-RC", "my libs/a.jar"] {
            assert_eq!(text.parse::<Library>().unwrap().to_string(), text);
        }
        for text in ["serialization", "noarg:annotation=a.B,invokeInitializers=true", "/a.jar"] {
            assert_eq!(text.parse::<Plugin>().unwrap().to_string(), text);
        }
        let allopen: Plugin = "allopen:annotation=a.B".parse().unwrap();
        assert_eq!(allopen.options(), ["plugin:org.jetbrains.kotlin.allopen:annotation=a.B"]);
    }

    #[test]
    fn a_bad_name_is_refused_with_what_would_do() {
        for text in ["a:b", "a:b:$(c)", "a:b:1:jar"] {
            assert!(text.parse::<Library>().unwrap_err().contains("GROUP:ARTIFACT:VERSION"));
        }
        assert!("serialisation".parse::<Plugin>().unwrap_err().contains("one of serialization"));
        assert!("allopen:a.B".parse::<Plugin>().unwrap_err().contains("KEY=VALUE"));
    }
}
