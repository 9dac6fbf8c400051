//! What a project's Gradle and Maven files say of compiling it. They are read as text, never run.

use regex::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// The flags that turn on a language feature.
const FEATURES: [(&str, &str); 9] = [
    ("-Xcontext-parameters", "ContextParameters"),
    ("-Xcontext-sensitive-resolution", "ContextSensitiveResolutionUsingExpectedType"),
    ("-Xwhen-guards", "WhenGuards"),
    ("-Xmulti-dollar-interpolation", "MultiDollarInterpolation"),
    ("-Xnon-local-break-continue", "BreakContinueInInlineLambdas"),
    ("-Xnested-type-aliases", "NestedTypeAliases"),
    ("-Xexplicit-backing-fields", "ExplicitBackingFields"),
    ("-Xname-based-destructuring", "NameBasedDestructuring"),
    ("-Xcollection-literals", "CollectionLiterals"),
];
/// The words of an artifact's name that its packages leave out.
const FILLER: [&str; 4] = ["core", "api", "jvm", "common"];
/// The standard library brings this one on the JVM, so no build names it.
const ANNOTATIONS: &str = "org.jetbrains:annotations:13.0";

macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($text).expect("valid pattern"));
        &*PATTERN
    }};
}

#[derive(Debug, Default)]
pub struct Build {
    pub opt_ins: BTreeSet<String>,
    pub features: BTreeSet<String>,
    /// `group:artifact:version`, by artifact.
    libraries: BTreeMap<String, String>,
}

impl Build {
    /// Of two versions of a library, that in the later file is taken.
    pub fn read(files: &[&str]) -> Self {
        let text = pattern!(r"(?m)^\s*(//|#).*$|<!--(?s:.*?)-->")
            .replace_all(&files.join("\n"), "")
            .into_owned();
        let firsts = |pattern: &Regex| {
            Vec::from_iter(pattern.captures_iter(&text).map(|found| found[1].to_owned()))
        };
        let opt_ins = firsts(pattern!(
            r"(?:optIn|opt-in|useExperimentalAnnotation)([\w.\s=+]*\([^)]*\)|[^\n]*)"
        ));
        let markers =
            opt_ins.iter().flat_map(|it| pattern!(r"\b([a-z]\w*\.)+[A-Z]\w*").find_iter(it));
        let flagged = FEATURES.iter().filter(|(flag, _)| text.contains(flag));
        let named = firsts(pattern!(r#"(?:-XXLanguage:\+|enableLanguageFeature\(["'])(\w+)"#));
        let mut build = Self {
            opt_ins: markers.map(|it| it.as_str().into()).collect(),
            features: flagged.map(|(_, feature)| (*feature).into()).chain(named).collect(),
            libraries: BTreeMap::new(),
        };
        let catalogued =
            files.iter().filter_map(|it| it.parse().ok()).flat_map(|it| catalogue(&it));
        for coordinates in catalogued.chain(declared(&text)) {
            let plain = pattern!(r"^\w[\w.-]*:(\w[\w.-]*):\d[\w.-]*$").captures(&coordinates);
            if let Some(parts) = plain.filter(|_| !coordinates.starts_with("org.jetbrains.kotlin:"))
            {
                build.libraries.insert(parts[1].into(), coordinates.clone());
            }
        }
        build
    }

    /// The library whose name has the most words of this dotted name, and no others.
    pub fn library_of(&self, name: &str) -> Option<&str> {
        if name.starts_with("org.intellij.lang.") || name.starts_with("org.jetbrains.annotations") {
            return Some(
                self.libraries
                    .get("annotations")
                    .filter(|it| it.starts_with("org.jetbrains:"))
                    .map_or(ANNOTATIONS, String::as_str),
            );
        }
        let rank = |artifact: &str| {
            let words = Vec::from_iter(artifact.split('-').filter(|it| !FILLER.contains(it)));
            let fits = words.iter().all(|word| name.split('.').any(|part| part == *word));
            (fits && !words.is_empty()).then_some((words.len(), std::cmp::Reverse(artifact.len())))
        };
        let ranked = self.libraries.iter().filter_map(|(artifact, it)| Some((rank(artifact)?, it)));
        ranked.max().map(|(_, coordinates)| coordinates.as_str())
    }
}

/// The coordinates in Gradle's scripts and Maven's dependencies, with their variables filled in.
fn declared(text: &str) -> Vec<String> {
    let mut versions = BTreeMap::new();
    for found in pattern!(r#"([\w.-]+)(?:\s*=\s*["']?|>)(\d[\w.-]*)"#).captures_iter(text) {
        versions.insert(found[1].to_owned(), found[2].to_owned());
    }
    let version = |found: &Captures| {
        let last = found[1].rsplit('.').next().unwrap_or_default();
        let is_qualified = last != "version";
        let known = versions.get(&found[1]).or(versions.get(last).filter(|_| is_qualified));
        known.map_or("?", String::as_str).to_owned()
    };
    let gradle = pattern!(r#"["']([\w.-]+:[\w.-]+:[^"'\s]+)["']"#).captures_iter(text);
    let maven = pattern!(r"(?s)<dependency>.*?</dependency>").find_iter(text).map(|dependency| {
        let field = |name| dependency.as_str().split_once(name)?.1.split('<').next();
        ["<groupId>", "<artifactId>", "<version>"]
            .map(|it| field(it).unwrap_or("").trim())
            .join(":")
    });
    let all = gradle.map(|found| found[1].to_owned()).chain(maven);
    all.map(|it| pattern!(r"\$\{?([\w.-]+)\}?").replace_all(&it, version).into()).collect()
}

/// The coordinates in a Gradle version catalogue.
fn catalogue(table: &toml::Table) -> Vec<String> {
    let coordinates = |library: &toml::Value| {
        let field = |name| library.get(name)?.as_str();
        let module = field("module").map(String::from);
        let module = module.or_else(|| Some(format!("{}:{}", field("group")?, field("name")?)))?;
        let version = match library.get("version")?.get("ref") {
            Some(name) => table.get("versions")?.get(name.as_str()?)?.as_str()?,
            None => field("version")?,
        };
        Some(format!("{module}:{version}"))
    };
    let libraries = table.get("libraries").and_then(toml::Value::as_table);
    libraries.into_iter().flat_map(|it| it.values()).filter_map(coordinates).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_leads_to_the_library_that_the_build_names() {
        let build = Build::read(&[
            "[versions]\nco = \"1.2\"\n[libraries]\n\
             a = { module = \"k:kotlinx-coroutines-core\", version.ref = \"co\" }\n\
             b = { group = \"k\", name = \"kotlinx-coroutines-test\", version = \"1.3\" }",
            "val okio = \"3.0\"\napi(\"s:okio:${Versions.okio}\")\n// api('a:gone:1')\napi('a:b:$no')",
            "<junit.version>4.13</junit.version><dependency><artifactId>junit</artifactId>\n\
             <groupId>junit</groupId><version>${junit.version}</version></dependency>",
        ]);
        for (name, library) in [
            ("kotlinx.coroutines.flow.Flow", Some("k:kotlinx-coroutines-core:1.2")),
            ("kotlinx.coroutines.test.runTest", Some("k:kotlinx-coroutines-test:1.3")),
            ("okio.Buffer", Some("s:okio:3.0")),
            ("org.junit.Assert", Some("junit:junit:4.13")),
            ("org.intellij.lang.annotations.Language", Some(ANNOTATIONS)),
            ("a.gone.A", None),
            ("a.b.A", None),
        ] {
            assert_eq!(build.library_of(name), library, "{name}");
        }
    }

    #[test]
    fn opt_ins_and_language_features_are_found() {
        let build = Build::read(&["optIn.addAll(\n\"a.A\",\n\"b.B\")\nid(\"x.Y\")\n\
                                   <arg>-opt-in=c.C</arg>\nadd(\"-Xwhen-guards\", \"-XXLanguage:+F\")"]);
        assert_eq!(Vec::from_iter(build.opt_ins), ["a.A", "b.B", "c.C"]);
        assert_eq!(Vec::from_iter(build.features), ["F", "WhenGuards"]);
    }
}
