//! A program: one text in the compiler's test-data format, divided into files and modules.

use super::additions::{LIBRARY, PLUGIN};
use super::directives::{COMPILE_ONLY, MUST_COMPILE, NOT_SELF_CHECKING, PORTABLE};
use super::directives::{Directive, Directives};
use super::{Additions, Configuration, Expectation, apply_edits};
use super::{Edit, Flags, MAX_NESTING, MAX_PROGRAM_BYTES, Platform, Platforms, Span, SyntaxError};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Kotlin,
    Java,
    /// A resource or a script in another language.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// A relative path that cannot leave its directory, unique within its module.
    pub name: String,
    /// Index into [`Program::modules`].
    pub module: usize,
    /// The file's text, from its `// FILE:` line on.
    pub span: Span,
    pub language: Language,
}

/// Lists hold indices of earlier modules.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Module {
    pub name: String,
    pub dependencies: Vec<usize>,
    pub friends: Vec<usize>,
    /// The multiplatform modules whose `expect` declarations this one completes.
    pub depends_on: Vec<usize>,
}

/// The text is the whole truth: everything else is read from it, so copying the text loses nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    text: String,
    files: Vec<SourceFile>,
    modules: Vec<Module>,
    directives: Box<Directives>,
}

impl Program {
    /// Reads clean text. Offsets into `text` stay valid: only a missing final newline is added.
    pub fn parse(text: impl Into<String>) -> Result<Self, SyntaxError> {
        let mut text = text.into();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if text.len() > MAX_PROGRAM_BYTES {
            return Err(SyntaxError::TooLarge);
        }
        if nesting(&text) > MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        let mut program = Self {
            text: String::new(),
            files: vec![],
            modules: vec![],
            directives: Box::default(),
        };
        let mut open_file = OpenFile::default();
        let (mut offset, mut heading, mut scoped) = (0, None, Vec::new());
        for (index, line) in text.split_inclusive('\n').enumerate() {
            if let Some(directive) = Directive::parse(line) {
                program
                    .take_directive(directive, &text[..offset], &mut open_file)
                    .map_err(|problem| SyntaxError::Directive { line: index + 1, problem })?;
                heading = if directive.name == "MODULE" {
                    Some(program.modules.len() - 1)
                } else {
                    heading
                };
                scoped.push((heading.filter(|_| directive.can_be_of_a_module()), directive));
            } else if has_code(line) {
                heading = None;
            }
            offset += line.len();
        }
        program.close_file(open_file, &text);
        if program.files.is_empty() {
            return Err(SyntaxError::Empty);
        }
        program.scope_flags(&scoped);
        Ok(Self { text, ..program })
    }

    /// Gives each module its own flags. `scoped` has each directive, with its module if it stands
    /// between that module's line and its code.
    fn scope_flags(&mut self, scoped: &[(Option<usize>, Directive)]) {
        let is_scoped = |it: &&(Option<usize>, Directive)| it.0.is_some();
        // Older multiplatform tests do not say which modules are compiled together.
        let is_entangled =
            scoped.iter().filter(is_scoped).any(|it| it.1.value.contains("+MultiPlatformProjects"));
        if self.directives.shares_directives
            || is_entangled
            || !scoped.iter().any(|it| is_scoped(&it))
        {
            return;
        }
        let flags_of = |module: usize| {
            let mut fragments = vec![module];
            for earlier in (0..=module).rev() {
                if fragments.contains(&earlier) {
                    fragments.extend(&self.modules[earlier].depends_on);
                }
            }
            let mut own = Directives::default();
            for (_, directive) in
                scoped.iter().filter(|it| it.0.is_none_or(|it| fragments.contains(&it)))
            {
                // Each has been taken once already.
                let _ = own.add(*directive);
            }
            own.flags
        };
        let by_module = Vec::from_iter((0..self.modules.len()).map(flags_of));
        let flags = &mut self.directives.flags;
        if by_module.iter().all(|own| own == flags) {
            return;
        }
        flags.features.retain(|name, is_on| {
            let settings = || by_module.iter().map(|own| own.features.get(name));
            *is_on = settings().all(|setting| setting != Some(&false));
            !*is_on || settings().all(|setting| setting.is_some())
        });
        flags.by_module = by_module;
    }

    fn take_directive(
        &mut self,
        directive: Directive,
        before: &str,
        open: &mut OpenFile,
    ) -> Result<(), String> {
        let name = match directive.name {
            "FILE" => Some(checked_file_name(directive.value)?),
            "MODULE" => None,
            _ => return self.directives.add(directive),
        };
        let starts_module = name.is_none();
        self.close_file(std::mem::replace(open, OpenFile { name, start: before.len() }), before);
        if starts_module {
            let module = parse_module(directive.value, &self.modules)?;
            self.modules.push(module);
        }
        Ok(())
    }

    /// Ends `open` at the end of `text`. A file with nothing but comments is left out.
    fn close_file(&mut self, open: OpenFile, text: &str) {
        if !has_code(&text[open.start..]) {
            return;
        }
        if self.modules.is_empty() {
            self.modules.push(Module { name: "main".into(), ..Module::default() });
        }
        let module = self.modules.len() - 1;
        let mut name = open.name.unwrap_or_else(|| format!("{}.kt", self.modules[module].name));
        let language = match name.rsplit_once('.') {
            Some((_, "kt")) => Language::Kotlin,
            Some((_, "java")) => Language::Java,
            _ => Language::Other,
        };
        while self.files.iter().any(|file| file.module == module && file.name == name) {
            name.insert(name.rfind('.').unwrap_or(name.len()), '_');
        }
        self.files.push(SourceFile {
            name,
            module,
            span: Span::new(open.start, text.len()),
            language,
        });
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of `span`; empty if the span is not one of this program.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn kotlin_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| file.language == Language::Kotlin)
    }

    /// The index of the file that holds `offset`.
    pub fn file_at(&self, offset: usize) -> Option<usize> {
        self.files.iter().position(|file| file.span.range().contains(&offset))
    }

    /// The line of `offset`, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// At least one, dependencies first.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    pub fn flags(&self) -> &Flags {
        &self.directives.flags
    }

    /// The platforms that the program is written for.
    pub fn targeted_platforms(&self) -> Platforms {
        let has_java = self.files.iter().any(|file| file.language == Language::Java);
        let possible = if has_java { Platforms::only(Platform::Jvm) } else { Platforms::ALL };
        self.directives.targeted().intersection(possible)
    }

    /// The platforms to judge it on: those it is written for and not known to fail on.
    pub fn platforms(&self) -> Platforms {
        self.targeted_platforms().without(self.directives.ignored)
    }

    /// Whether it is not to be judged on this configuration of one of its platforms.
    pub fn excludes(&self, configuration: Configuration) -> bool {
        self.directives.excludes(configuration)
    }

    /// The oldest JDK that it compiles on, if it says so.
    pub fn jdk(&self) -> Option<u32> {
        self.directives.jdk
    }

    /// The program with directives for those of `additions` that it lacks. Spans stay valid.
    pub fn with_additions(&self, additions: &Additions) -> Result<Self, SyntaxError> {
        let present = self.flags().additions.directives();
        let mut missing = additions.directives().into_iter().filter(|it| !present.contains(it));
        missing.try_fold(self.clone(), |program, directive| program.with_directive(&directive))
    }

    /// The program with the paths in its directives taken from `directory`, so that it can be
    /// copied elsewhere. Spans stay valid.
    pub fn anchored_at(&self, directory: &Path) -> Result<Self, SyntaxError> {
        let mut additions = self.flags().additions.clone();
        additions.files_mut().for_each(|path| *path = directory.join(&path).display().to_string());
        match additions == self.flags().additions {
            true => Ok(self.clone()),
            false => self.without_directives(&[LIBRARY, PLUGIN])?.with_additions(&additions),
        }
    }

    /// What its directives promise. [`crate::skeleton::Entry::expectation`] knows more.
    pub fn expectation(&self) -> Expectation {
        let Directives { not_self_checking, portable, must_compile, .. } = *self.directives;
        Expectation {
            returns_ok: !not_self_checking,
            compiles: must_compile,
            is_portable: portable,
        }
    }

    /// Whether a directive forbids running it.
    pub fn is_marked_compile_only(&self) -> bool {
        self.directives.compile_only
    }

    /// The program with `edits` applied; `None` if they clash or the result breaks a limit.
    pub fn edited(&self, edits: &[Edit]) -> Option<Self> {
        Self::parse(apply_edits(&self.text, edits)?).ok()
    }

    /// The program with the line `// directive` at its end, so that spans stay valid.
    pub fn with_directive(&self, directive: &str) -> Result<Self, SyntaxError> {
        let line = format!("// {directive}");
        if self.text.lines().any(|present| present == line) {
            return Ok(self.clone());
        }
        Self::parse(format!("{}{line}\n", self.text))
    }

    /// The program after a change to its meaning, which voids all of its promises.
    pub fn without_self_check(&self) -> Result<Self, SyntaxError> {
        self.without_directives(&[PORTABLE, MUST_COMPILE])?.with_directive(NOT_SELF_CHECKING)
    }

    /// The program with or without the promise that it compiles.
    pub fn promising_validity(&self, is_valid: bool) -> Result<Self, SyntaxError> {
        match is_valid {
            true if self.directives.must_compile => Ok(self.clone()),
            true => self.with_directive(MUST_COMPILE),
            false => self.without_directives(&[MUST_COMPILE]),
        }
    }

    /// Their lines are blanked, so that spans stay valid.
    fn without_directives(&self, names: &[&str]) -> Result<Self, SyntaxError> {
        let blank = |line: &str| match Directive::parse(line) {
            Some(directive) if names.contains(&directive.name) => {
                format!("{}\n", " ".repeat(line.len() - 1))
            }
            _ => line.to_owned(),
        };
        Self::parse(self.text.split_inclusive('\n').map(blank).collect::<String>())
    }

    pub fn marked_compile_only(&self) -> Result<Self, SyntaxError> {
        self.with_directive(COMPILE_ONLY)
    }

    pub fn hash(&self) -> blake3::Hash {
        blake3::hash(self.text.as_bytes())
    }
}

#[derive(Default)]
struct OpenFile {
    name: Option<String>,
    start: usize,
}

fn has_code(text: &str) -> bool {
    let mut rest = text.trim_start();
    loop {
        let end = match rest.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return !rest.is_empty(),
        };
        rest = rest[2..].split_once(end).map_or("", |(_, after)| after.trim_start());
    }
}

/// An upper bound that needs no lexer: brackets inside strings and comments count too.
fn nesting(text: &str) -> usize {
    let mut depths = [0usize; 3];
    let mut deepest = 0;
    for byte in text.bytes() {
        if let Some(kind) = b"({[".iter().position(|&open| open == byte) {
            depths[kind] += 1;
            deepest = deepest.max(depths.iter().sum());
        } else if let Some(kind) = b")}]".iter().position(|&close| close == byte) {
            depths[kind] = depths[kind].saturating_sub(1);
        }
    }
    deepest
}

fn checked_file_name(name: &str) -> Result<String, String> {
    let is_safe = |part: &str| {
        !part.is_empty()
            && part.len() < 200
            && !part.starts_with(['.', '-', '@'])
            && !part.contains(|c: char| c.is_control() || "\\:;,".contains(c))
    };
    if name.split('/').all(is_safe) {
        Ok(name.to_owned())
    } else {
        Err(format!("`{name}` is not a plain relative file name"))
    }
}

/// Reads `name(dependencies)(friends)(depends on)`.
fn parse_module(value: &str, earlier: &[Module]) -> Result<Module, String> {
    let mut parts = value.split('(').map(|part| part.trim().trim_end_matches(')'));
    let name = checked_file_name(parts.next().unwrap_or_default())?;
    if name.contains('/') || earlier.iter().any(|module| module.name == name) {
        return Err(format!("`{name}` cannot name a new module"));
    }
    let mut next_list = || -> Result<Vec<usize>, String> {
        let names =
            parts.next().unwrap_or_default().split([',', ' ']).filter(|name| !name.is_empty());
        names
            // The test runner makes `support` itself, from the coroutine helpers.
            .filter(|&name| name != "support" || earlier.iter().any(|module| module.name == name))
            .map(|name| {
                let index = earlier.iter().position(|module| module.name == name);
                index.ok_or_else(|| format!("no module `{name}` is declared before this one"))
            })
            .collect()
    };
    Ok(Module { name, dependencies: next_list()?, friends: next_list()?, depends_on: next_list()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_modules_are_split() {
        let program = Program::parse(
            "// LANGUAGE: +A -B\n// MODULE: lib\n// FILE: a.kt\nval a = 1\n\
             // MODULE: main(lib)(lib)\n//FILE: a.kt\nval b = a\n// FILE: p/J.java\nclass J {}",
        )
        .unwrap();
        let files: Vec<_> =
            program.files().iter().map(|file| (file.name.as_str(), file.module)).collect();
        assert_eq!(files, [("a.kt", 0), ("a.kt", 1), ("p/J.java", 1)]);
        assert_eq!(program.slice(program.files()[0].span), "// FILE: a.kt\nval a = 1\n");
        assert_eq!(program.modules()[1].friends, [0]);
        assert_eq!(program.flags().features, [("A".into(), true), ("B".into(), false)].into());
        assert_eq!(program.platforms(), Platforms::only(Platform::Jvm));
    }

    #[test]
    fn backend_directives_narrow_the_platforms() {
        let program =
            Program::parse("// IGNORE_BACKEND: JS, NATIVE\n// IGNORE_BACKEND_K1: ANY\nval a = 1")
                .unwrap();
        assert_eq!(program.platforms().iter().collect::<Vec<_>>(), [Platform::Jvm, Platform::Wasm]);
        assert_eq!(program.targeted_platforms(), Platforms::ALL);
    }

    #[test]
    fn an_exclusion_takes_no_more_than_it_names() {
        use Configuration::*;
        let left_out = |header: &str| {
            let program = Program::parse(format!("// {header}\nval a = 1")).unwrap();
            let configurations =
                [Optimised, Es5, Es2015].into_iter().filter(|&it| program.excludes(it));
            let platforms = Platforms::ALL.without(program.platforms());
            (Vec::from_iter(platforms.iter()), Vec::from_iter(configurations))
        };
        let (native, nothing) = ((vec![Platform::Native], vec![]), (vec![], vec![]));
        assert_eq!(left_out("DISABLE_NATIVE"), native);
        assert_eq!(left_out("IGNORE_NATIVE: gcType=NOOP && targetFamily=LINUX"), native);
        assert_eq!(left_out("IGNORE_NATIVE: gcType=NOOP && targetFamily=MINGW"), nothing);
        assert_eq!(left_out("IGNORE_NATIVE: compatibilityTestMode=BACKWARD_2_1"), nothing);
        assert_eq!(left_out("IGNORE_NATIVE: optimizationMode=OPT"), (vec![], vec![Optimised]));
        assert_eq!(left_out("IGNORE_BACKEND: JS_IR_ES6"), (vec![], vec![Es2015]));
        assert_eq!(left_out("TARGET_BACKEND: JS_IR_ES6").1, [Es5]);
        assert_eq!(left_out("TARGET_BACKEND: JS_IR, JS_IR_ES6").1, []);
    }

    #[test]
    fn a_directive_under_a_modules_line_is_that_modules() {
        let text = "// LANGUAGE: +All\n// MODULE: lib\n// LANGUAGE: +Lib -Off\n// LAMBDAS: CLASS\n\
                    val a = 1\n// MODULE: main(lib)\nval b = a\n// LANGUAGE: +Added\n";
        let features = |flags: &Flags| Vec::from_iter(flags.features.keys().cloned()).join(" ");
        let flags = Program::parse(text).unwrap().flags().clone();
        let [lib, main] = [0, 1].map(|module| flags.of_module(module));
        assert_eq!(
            [lib, main, &flags].map(features),
            ["Added All Lib Off", "Added All", "Added All Off"]
        );
        assert_eq!((lib.modes.len(), main.modes.len()), (1, 0));
        let shared = Program::parse(format!("// TCE_SHARED_DIRECTIVES\n{text}")).unwrap();
        assert_eq!(features(shared.flags().of_module(1)), "Added All Lib Off");
    }

    #[test]
    fn relative_paths_are_anchored_and_no_code_moves() {
        let text = "// TCE_LIBRARY: a.jar\n// TCE_LIBRARY: g:a:1\nval a = 1\n";
        let program = Program::parse(text).unwrap().anchored_at(Path::new("/d")).unwrap();
        assert_eq!(program.flags().set_up(), ["TCE_LIBRARY: /d/a.jar", "TCE_LIBRARY: g:a:1"]);
        assert_eq!(program.text().find("val a"), text.find("val a"));
        assert_eq!(program.anchored_at(Path::new("/e")).unwrap(), program);
    }

    #[test]
    fn the_cleared_self_check_is_in_the_text() {
        let cleared = Program::parse("fun box() = \"OK\"").unwrap().without_self_check().unwrap();
        assert!(!Program::from_bytes(cleared.text().as_bytes()).unwrap().expectation().returns_ok);
        assert_eq!(cleared.without_self_check().unwrap(), cleared);
    }

    #[test]
    fn a_change_of_meaning_voids_portability_and_moves_no_code() {
        let portable = Program::parse("// TCE_PORTABLE\nval a = \"TCE_PORTABLE\"").unwrap();
        let changed = portable.without_self_check().unwrap();
        assert!(portable.expectation().is_portable && !changed.expectation().is_portable);
        assert_eq!(changed.slice(Span::new(16, 38)), "val a = \"TCE_PORTABLE\"");
    }

    #[test]
    fn a_change_of_meaning_voids_the_promise_to_compile() {
        let valid = Program::parse("val a = 1").unwrap().promising_validity(true).unwrap();
        assert!(valid.expectation().compiles);
        assert!(!valid.without_self_check().unwrap().expectation().compiles);
        assert!(!valid.promising_validity(false).unwrap().expectation().compiles);
    }

    #[test]
    fn bad_input_is_refused_with_its_cause() {
        let error = |text: &str| Program::parse(text).unwrap_err().to_string();
        assert_eq!(error("/* a */ // b"), "it holds no code");
        assert!(error("\n// FILE: ../x.kt\nval a = 1").starts_with("line 2: `../x.kt`"));
        assert!(error("// MODULE: a(b)\nval a = 1").contains("no module `b`"));
        assert!(error("// OPT_IN: $(x)\nval a = 1").contains("not a name"));
        assert!(error(&"\"${".repeat(600)).contains("nests deeper"));
        assert!(error(&"val a = 1\n".repeat(200_000)).contains("larger than"));
    }
}
