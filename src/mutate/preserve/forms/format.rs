//! Reading files of forms. `docs/forms.md` describes the format.

use super::form::{ARGUMENTS, CODE, PARAMETERS, TYPE, placeholders};
use super::form::{Brings, Form, Helper, Need, Runs, Slot, Version, Vocabulary};
use crate::mutate::preserve::words::words;
use crate::syntax::is_name_part;
use crate::syntax::{Platform, Platforms};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use include_dir::{Dir, include_dir};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/forms");

const FORM_KEYS: [&str; 9] =
    ["RUNS", "BRINGS", "NEEDS", "TYPE", "SINCE", "FEATURE", "PLATFORMS", "USES", "WEIGHT"];
const MAX_WEIGHT: u32 = 1000;

#[derive(Debug, Default)]
pub struct Forms {
    pub(crate) all: Vec<Form>,
}

impl Forms {
    /// The built-in forms and a user's own, given as (file name, text).
    pub fn load(own: &[(String, String)]) -> Result<Self> {
        let mut sections = Vec::new();
        for file in BUILT_IN.files() {
            let name = format!("forms/{}", file.path().display());
            sections.extend(read_sections(&name, file.contents_utf8().unwrap_or_default(), true)?);
        }
        for (name, text) in own {
            sections.extend(read_sections(name, text, false)?);
        }
        let mut origins = BTreeMap::new();
        for Section { is_form, name, origin, .. } in &sections {
            if let Some(first) = origins.insert((is_form, name), origin) {
                bail!("{origin}: the name `{name}` is taken by {first}");
            }
        }
        let (forms, helpers): (Vec<_>, Vec<_>) = sections.iter().partition(|s| s.is_form);
        let mut shared = BTreeMap::new();
        for section in helpers {
            let helper = section.helper(section.name.clone(), &section.code, &shared);
            let helper = helper.with_context(|| section.describe())?;
            shared.insert(section.name.clone(), Arc::new(helper));
        }
        let read = |section: &Section| section.form(&shared).with_context(|| section.describe());
        Ok(Self { all: forms.into_iter().map(read).collect::<Result<_>>()? })
    }

    /// The features that forms of this language version turn on. A mutant gets all or none of
    /// them, since only programs with equal flags can share a compile.
    pub(crate) fn features(&self, version: Version) -> BTreeSet<&str> {
        let usable = self.all.iter().filter(|form| form.since <= version);
        usable.flat_map(|form| &form.features).map(String::as_str).collect()
    }
}

/// From one `// FORM:` or `// HELPER:` line to the next.
struct Section {
    is_form: bool,
    is_built_in: bool,
    name: String,
    origin: String,
    settings: BTreeMap<String, Vec<String>>,
    code: String,
}

type Shared = BTreeMap<String, Arc<Helper>>;

fn read_sections(file: &str, text: &str, is_built_in: bool) -> Result<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let origin = format!("{file}:{}", index + 1);
        let comment = line.trim_start().strip_prefix("//");
        let is_key = |key: &str| key.len() > 1 && key.chars().all(|c| c.is_ascii_uppercase());
        let setting = comment.and_then(|text| text.trim().split_once(':'));
        match (setting.filter(|(key, _)| is_key(key) && *key != "TODO"), sections.last_mut()) {
            (Some((key @ ("FORM" | "HELPER"), name)), _) => {
                let name = name.trim().to_owned();
                let is_name = !name.is_empty() && name.chars().all(|c| is_name_part(c) || c == '-');
                ensure!(is_name, "{origin}: `{name}` is not a name of letters, digits and hyphens");
                let (is_form, settings, code) = (key == "FORM", BTreeMap::new(), String::new());
                sections.push(Section { is_form, is_built_in, name, origin, settings, code });
            }
            (Some((key, values)), Some(section)) => {
                let keys: &[&str] = if section.is_form { &FORM_KEYS } else { &["USES"] };
                ensure!(keys.contains(&key), "{origin}: `{key}` is not one of {}", keys.join(", "));
                let values = values.split([',', ' ', '\t']).filter(|value| !value.is_empty());
                section.settings.entry(key.into()).or_default().extend(values.map(String::from));
            }
            (None, _) if comment.is_some() => {}
            (None, Some(section)) => section.code.extend([line.trim_end(), "\n"]),
            (None, None) if line.trim().is_empty() => {}
            (_, None) => bail!("{origin}: a `// FORM: name` line must come first"),
        }
    }
    ensure!(!sections.is_empty(), "{file}: it has no `// FORM: name` line");
    Ok(sections)
}

impl Section {
    fn describe(&self) -> String {
        format!("{}: {} `{}`", self.origin, if self.is_form { "form" } else { "helper" }, self.name)
    }

    fn values(&self, key: &str) -> &[String] {
        self.settings.get(key).map_or(&[], Vec::as_slice)
    }

    fn single(&self, key: &str) -> Result<Option<&str>> {
        match self.settings.get(key).map(Vec::as_slice) {
            None => Ok(None),
            Some([value]) => Ok(Some(value)),
            Some(_) => bail!("{key} takes one value"),
        }
    }

    fn keywords<T: ValueEnum + Ord>(&self, key: &str) -> Result<BTreeSet<T>> {
        let read = |value: &String| {
            T::from_str(value, false).map_err(|_| {
                let known = T::value_variants().iter().filter_map(T::to_possible_value);
                let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
                anyhow!("{key} has `{value}`, which is not one of {}", known.join(", "))
            })
        };
        self.values(key).iter().map(read).collect()
    }

    fn since(&self) -> Result<Version> {
        let Some(text) = self.single("SINCE")? else { return Ok((0, 0)) };
        text.split_once('.')
            .and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)))
            .with_context(|| {
                format!("SINCE has `{text}`, which is not a language version like 2.2")
            })
    }

    fn weight(&self) -> Result<u32> {
        let text = self.single("WEIGHT")?.unwrap_or("1");
        let weight = text.parse().ok().filter(|weight| (1..=MAX_WEIGHT).contains(weight));
        weight.with_context(|| format!("WEIGHT has `{text}`, not a number from 1 to {MAX_WEIGHT}"))
    }

    fn platforms(&self) -> Result<Platforms> {
        let read = |name: &String| {
            let platform = Platform::ALL.into_iter().find(|platform| platform.name() == name);
            platform.with_context(|| format!("PLATFORMS has `{name}`, not native, jvm, js or wasm"))
        };
        match self.values("PLATFORMS") {
            [] => Ok(Platforms::ALL),
            names => names.iter().map(read).collect(),
        }
    }

    fn helper(&self, name: String, text: &str, shared: &Shared) -> Result<Helper> {
        let mut helper = Helper { name, ..Helper::default() };
        for name in self.values("USES") {
            let used = shared.get(name).with_context(|| {
                let known: Vec<_> = shared.keys().map(String::as_str).collect();
                format!("USES has `{name}`, which is not one of the helpers {}", known.join(", "))
            })?;
            for needed in used.uses.iter().chain([used]) {
                if !helper.uses.iter().any(|present| present.name == needed.name) {
                    helper.uses.push(needed.clone());
                }
            }
        }
        for line in text.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("import ") {
                Some(_) => helper.imports.push(line.into()),
                None => helper.code.extend([line, "\n"]),
            }
        }
        check_brackets(&helper.code)?;
        check_top_level_names(&helper.code)?;
        helper.names = placeholders(&helper.code).map(String::from).collect();
        for name in [CODE, TYPE, PARAMETERS, ARGUMENTS] {
            ensure!(
                !helper.names.contains(name),
                "#{name} is among the declarations; the template ends at the first blank line"
            );
        }
        Ok(helper)
    }

    fn form(&self, shared: &Shared) -> Result<Form> {
        let code = self.code.trim();
        let (template, declarations) = code.split_once("\n\n").unwrap_or((code, ""));
        let own = self.helper(format!("form {}", self.name), declarations, shared)?;
        let mut helpers = own.uses.clone();
        helpers.push(Arc::new(own));

        let holes: Vec<_> = words(template)
            .filter(|word| word.text == CODE && word.before.ends_with('#'))
            .collect();
        let [hole] = holes[..] else {
            bail!(
                "the template, which is the first paragraph, has #E {} times, not once",
                holes.len()
            );
        };
        check_brackets(template)?;
        self.single("RUNS")?;
        let runs = self.keywords("RUNS")?.pop_first().context(
            "it needs a `// RUNS:` line with constant, in-place, inlined, closure or body",
        )?;
        let features = self.values("FEATURE").to_vec();
        if let Some(odd) = features.iter().find(|name| !name.chars().all(char::is_alphanumeric)) {
            bail!("FEATURE has `{odd}`, which is not a plain name like ContextParameters");
        }
        let mut form = Form {
            name: self.name.clone(),
            origin: self.origin.clone(),
            is_built_in: self.is_built_in,
            runs,
            brings: self.keywords("BRINGS")?,
            needs: self.keywords("NEEDS")?,
            types: self.values("TYPE").to_vec(),
            since: self.since()?,
            features,
            platforms: self.platforms()?,
            weight: self.weight()?,
            before: hole.before[..hole.before.len() - 1].into(),
            after: hole.after.into(),
            vocabulary: Vocabulary::of(template, &helpers),
            helpers,
        };
        ensure!(
            runs == Runs::Body || !(form.mentions(PARAMETERS) || form.mentions(ARGUMENTS)),
            "#PARAMETERS and #ARGUMENTS need `// RUNS: body`"
        );
        if runs != Runs::Body && form.slot() == Slot::Operand {
            form.needs.insert(Need::OwnType);
        }
        if words(template).any(|word| ["var", "by"].contains(&word.text)) {
            form.needs.insert(Need::Variables);
        }
        if words(template).any(|word| ["class", "object", "interface"].contains(&word.text)) {
            form.brings.insert(Brings::Members);
        }
        Ok(form)
    }
}

fn check_brackets(code: &str) -> Result<()> {
    let mut code = code.to_owned();
    for literal in ["'('", "')'", "'{'", "'}'", "'['", "']'"] {
        code = code.replace(literal, "");
    }
    // Every other piece lies in a string.
    let outside: String = code.replace("\\\"", "").split('"').step_by(2).collect();
    for (open, close) in [('(', ')'), ('{', '}'), ('[', ']')] {
        let (opened, closed) = (outside.matches(open).count(), outside.matches(close).count());
        ensure!(opened == closed, "it has {opened} `{open}` and {closed} `{close}`");
    }
    Ok(())
}

/// A plain name would clash with the program's own, and with itself in a mutant of a mutant.
fn check_top_level_names(code: &str) -> Result<()> {
    const DECLARING: [&str; 7] = ["fun", "val", "var", "class", "object", "interface", "typealias"];
    for line in code.lines().filter(|line| !line.starts_with([' ', '\t'])) {
        let declares = line.split(' ').any(|word| DECLARING.contains(&word));
        ensure!(
            !declares || line.contains('#'),
            "`{line}` needs a # before the name that it declares, to make the name fresh"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Forms> {
        Forms::load(&[("mine.kt".into(), text.into())])
    }

    #[test]
    fn own_forms_join_the_built_in_ones_and_share_their_helpers() {
        let text = "// FORM: mine\r\n// RUNS: closure\r\n// USES: later\r\n#drive<#T> { #E }\r\n";
        let forms = load(text).unwrap();
        let (mine, built_in) = forms.all.split_last().unwrap();
        assert!(built_in.iter().filter(|form| form.runs != Runs::Body).count() >= 120);
        assert_eq!((mine.origin.as_str(), mine.slot()), ("mine.kt:1", Slot::Statement));
        let helpers: Vec<_> = mine.helpers.iter().map(|helper| helper.name.as_str()).collect();
        assert_eq!(helpers, ["coroutines", "later", "form mine"]);
        assert!(mine.is_tight() && !mine.is_built_in);
    }

    #[test]
    fn built_in_forms_throw_no_error_but_the_signal_of_a_wrong_branch() {
        let thrown = regex::Regex::new(r#"\b\w*Error\([^)]*"#).unwrap();
        let texts = BUILT_IN.files().map(|file| file.contents_utf8().unwrap());
        let errors: Vec<_> = texts.flat_map(|text| thrown.find_iter(text)).collect();
        let signal = format!("AssertionError(\"{}", crate::syntax::WRONG_BRANCH);
        assert!(errors.len() > 80);
        errors.iter().for_each(|error| assert!(error.as_str().starts_with(&signal), "{error:?}"));
    }

    #[test]
    fn the_signal_of_a_wrong_branch_takes_no_names_and_needs_no_parentheses() {
        let text = "// FORM: mine\n// RUNS: inlined\n\
                    run { #E ?: throw AssertionError(\"tce: wrong branch\") }";
        let mine = load(text).unwrap().all.pop().unwrap();
        assert!(mine.is_tight());
        assert!(mine.vocabulary.at_hole.iter().eq(["AssertionError", "run", "throw"]));
    }

    #[test]
    fn each_mistake_is_named_with_its_place() {
        let form = |rest: &str| format!("\n// FORM: mine\n// RUNS: in-place\n{rest}");
        for (text, expected) in [
            (String::new(), "mine.kt: it has no `// FORM: name` line"),
            ("f(#E)".into(), "mine.kt:1: a `// FORM: name` line must come first"),
            ("// FORM: a b".into(), "mine.kt:1: `a b` is not a name"),
            ("// FORM: run".into(), "mine.kt:1: the name `run` is taken by forms/inline.kt:"),
            ("// FORM: mine\nf(#E)".into(), "mine.kt:1: form `mine`: it needs a `// RUNS:` line"),
            (form("// NEED: x\nf(#E)"), "mine.kt:4: `NEED` is not one of RUNS, BRINGS"),
            (form("// RUNS: closure\nf(#E)"), "RUNS takes one value"),
            (form("// NEEDS: luck\nf(#E)"), "`luck`, which is not one of reifiable, non-null"),
            (form("// SINCE: 2.2.0\nf(#E)"), "not a language version"),
            (form("// WEIGHT: 0\nf(#E)"), "not a number from 1"),
            (form("// PLATFORMS: ios\nf(#E)"), "`ios`, not native"),
            (form("// FEATURE: +A\nf(#E)"), "`+A`, which is not a plain name"),
            (form("// USES: glue\nf(#E)"), "`glue`, which is not one of the helpers call"),
            (form("f(#E, #E)"), "mine.kt:2: form `mine`: the template, which is the first"),
            (form("f(#E"), "it has 1 `(` and 0 `)`"),
            (form("f(#ARGUMENTS, #E)"), "need `// RUNS: body`"),
            (form("#f(#E)\n\nfun #f(x: #T) = x"), "#T is among the declarations"),
            (form("f(#E)\n\nfun <V> f(x: V) = x"), "needs a # before the name"),
        ] {
            let error = format!("{:#}", load(&text).unwrap_err());
            assert!(error.contains(expected), "{error}");
        }
    }
}
