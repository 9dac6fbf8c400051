//! A program as the compiler gets it. To share a compile, each program moves under a package of
//! its own. Text is only inserted, never on a new line, so positions are easy to map back.

use super::lexed::{Edits, EntryPoint, Lexed, Packages};
use crate::compiler::Backend;
use crate::syntax::{Language, Module, Plugin, Program, Token, tokenize};
use crate::toolchain::Resolved;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

pub const TRACER_PACKAGE: &str = "tcetracer";
/// Words of programs that reach beyond their package, and so beyond their share of a batch.
const GLOBAL_WORDS: [&str; 8] = [
    "JsExport",
    "CName",
    "WasmExport",
    "EagerInitialization",
    "JvmPackageName",
    "ExportForCppRuntime",
    "external",
    "js",
];
/// Words of programs that can see what package they are in.
const NAME_READING_WORDS: [&str; 11] = [
    "getClass",
    "qualifiedName",
    "forName",
    "javaClass",
    "javaObjectType",
    "typeOf",
    "reflect",
    "stackTrace",
    "getStackTrace",
    "stackTraceToString",
    "getName",
];

/// The package of the program in `slot`, and the directory of its files.
pub fn prefix(slot: usize) -> String {
    format!("tcep{slot:03}")
}

static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"tcep(\d{3})[./_]?").expect("valid pattern"));

/// The slots that a path or a message names.
pub fn slots_named(text: &str) -> BTreeSet<usize> {
    PREFIX.captures_iter(text).filter_map(|parts| parts[1].parse().ok()).collect()
}

/// `text` as it would be had no program been moved.
pub fn without_prefixes(text: &str) -> String {
    PREFIX.replace_all(text, "").into_owned()
}

#[derive(Clone)]
pub struct Prepared<'a> {
    pub program: &'a Program,
    pub modules: Vec<Module>,
    pub entry_point: Option<EntryPoint>,
    /// Whether it means the same in another package, beside other programs, as far as compiling goes.
    pub can_move: bool,
    /// Whether moving takes more than its package headers, so that it could be what breaks it.
    pub is_hard_to_move: bool,
    pub reads_own_names: bool,
    pub needs_helpers: bool,
    pub needs_tracer: bool,
    pub declares_kotlin_package: bool,
    files: Vec<Edits>,
}

/// One file's text for the compiler.
pub struct Placed {
    pub text: String,
    /// Offsets into the file's own text, and the lengths inserted there.
    pub insertions: Vec<(usize, usize)>,
}

impl<'a> Prepared<'a> {
    pub fn new(program: &'a Program) -> Self {
        let lexed: Vec<Lexed> = (program.files().iter())
            .map(|file| match file.language {
                // Packages, imports and qualified names read the same in Java.
                Language::Kotlin | Language::Java => Lexed::new(program.slice(file.span)),
                _ => Lexed::new(""),
            })
            .collect();
        let mut packages = Packages::new();
        for file in &lexed {
            let top_level = file.tokens.iter().filter(|token| token.depth == 0);
            packages.entry(&file.package).or_default().extend(top_level.filter_map(|t| t.word()));
        }
        let words: BTreeSet<&str> =
            lexed.iter().flat_map(|file| &file.tokens).filter_map(|token| token.word()).collect();
        let has_sequence = |texts: &[&str]| lexed.iter().any(|file| file.has_sequence(texts));
        let declares = |root: &str| packages.keys().any(|name| name.first() == Some(&root));

        let (free, additions) = (&program.flags().free, &program.flags().additions);
        let has_libraries = !additions.libraries.is_empty();
        let in_root = lexed.iter().filter(|file| file.package.is_empty());
        let root_classes = has_libraries.then(|| in_root.flat_map(Lexed::classes).collect());
        // A plugin's options name the program's annotations by their packages.
        let is_named_outside = free.iter().any(|flag| flag[0] == "-P")
            || (additions.plugins.iter())
                .any(|it| matches!(it, Plugin::File(_)) || !it.options().is_empty());
        let files: Vec<Edits> =
            lexed.iter().map(|file| file.edits(&packages, root_classes.as_ref())).collect();
        // In `a.b`, a variable or a class `a` wins over a package `a`.
        let is_ambiguous =
            lexed.iter().flat_map(|file| file.qualified_uses(&packages)).any(|root| {
                let root = root.text;
                ["val", "var", "class", "object", "interface"]
                    .iter()
                    .any(|k| has_sequence(&[k, root]))
                    || [":", "-", "in", ","].iter().any(|after| has_sequence(&[root, after]))
            });
        let name_edits: usize = files.iter().map(|edits| edits.names.len()).sum();
        let headers = lexed.iter().filter(|file| !file.package.is_empty()).count();
        Self {
            program,
            modules: modules(program),
            entry_point: lexed.iter().rev().find_map(Lexed::entry_point),
            can_move: !["kotlin", "java", "helpers"].into_iter().any(declares)
                && !GLOBAL_WORDS.iter().any(|word| words.contains(word))
                && !PREFIX.is_match(program.text())
                && !is_ambiguous
                && !is_named_outside
                && !program.text().contains("org.jetbrains.annotations"),
            // It may share its package with a library.
            is_hard_to_move: name_edits > headers
                || packages.len() > 1
                || has_libraries && headers > 0,
            reads_own_names: NAME_READING_WORDS.iter().any(|word| words.contains(word))
                && !only_imports_property_types(&lexed, &words)
                || has_sequence(&["class", ".", "java"])
                || words.contains("Serializable") && !additions.plugins.is_empty(),
            needs_helpers: has_sequence(&["helpers", "."]) && !declares("helpers"),
            needs_tracer: words.contains(TRACER_PACKAGE) && !declares(TRACER_PACKAGE),
            declares_kotlin_package: declares("kotlin"),
            files,
        }
    }

    /// The files of its libraries and plugins. A session compiles no program that cannot have them.
    pub fn additions(&self, backend: &Backend) -> Arc<Resolved> {
        let wanted = &self.program.flags().additions;
        backend.toolchain.additions(backend.platform, wanted).unwrap_or_default()
    }

    /// Whether merely initialising its files could run code of its own.
    pub fn has_start_up_code(&self) -> bool {
        static INERT: LazyLock<Regex> = LazyLock::new(|| {
            let property = r#"(?x) ^va[lr]\ \w+ (\ *:\ *[\w?]+)?
                \ *=\ *(-?\d\w*(\.\d\w*)? | "[^"$\\\n]*" | true | false | null)
                \ *(; | \n\s*([\w@/]|$))"#;
            Regex::new(property).expect("valid pattern")
        });
        self.program.kotlin_files().map(|file| self.program.slice(file.span)).any(|text| {
            let is_property = |it: &Token| it.depth == 0 && matches!(it.text, "val" | "var");
            tokenize(text).iter().any(|it| is_property(it) && !INERT.is_match(&text[it.start..]))
        })
    }

    /// Whether it can be compiled as part of `modules`. A lone module can be the last of several.
    pub fn fits_in(&self, modules: &[Module]) -> bool {
        let is_last = |own: &Module| {
            modules.last().is_some_and(|last| last.name == own.name && last.depends_on.is_empty())
        };
        self.modules == modules || matches!(self.modules.as_slice(), [own] if is_last(own))
    }

    /// The text of a file, under `prefix` unless that is empty.
    pub fn place(&self, file: usize, prefix: &str, is_for_jvm: bool) -> Placed {
        let edits = &self.files[file];
        let mut text = self.program.slice(self.program.files()[file].span).to_owned();
        for range in edits.jvm_only.iter().filter(|_| !is_for_jvm) {
            text.replace_range(range.clone(), &" ".repeat(range.len()));
        }
        let header = edits.header.map(|offset| (offset, format!("package {prefix}; ")));
        let names = edits.names.iter().map(|&offset| (offset, format!("{prefix}.")));
        let inserted: Vec<_> =
            header.into_iter().chain(names).filter(|_| !prefix.is_empty()).collect();
        for (offset, insertion) in inserted.iter().rev() {
            text.insert_str(*offset, insertion);
        }
        Placed { text, insertions: inserted.iter().map(|(at, text)| (*at, text.len())).collect() }
    }
}

/// Older multiplatform tests list the module that they complete among their dependencies.
fn modules(program: &Program) -> Vec<Module> {
    let mut modules = program.modules().to_vec();
    let is_multiplatform = program.flags().features.get("MultiPlatformProjects") == Some(&true);
    if !is_multiplatform || modules.iter().any(|module| !module.depends_on.is_empty()) {
        return modules;
    }
    let expects = |&module: &usize| {
        let mut files = program.kotlin_files().filter(|file| file.module == module);
        files.any(|file| Lexed::new(program.slice(file.span)).has_sequence(&["expect"]))
    };
    for module in &mut modules {
        (module.depends_on, module.dependencies) =
            module.dependencies.iter().copied().partition(expects);
    }
    modules
}

/// Delegates need `kotlin.reflect.KProperty`, which tells nothing of packages.
fn only_imports_property_types(files: &[Lexed], words: &BTreeSet<&str>) -> bool {
    let is_harmless = |used: &[Token]| {
        used[0].text != "reflect" || used[2].text.starts_with('K') || used[2].text == "*"
    };
    NAME_READING_WORDS.iter().all(|&word| word == "reflect" || !words.contains(word))
        && files.iter().all(|file| file.tokens.windows(3).all(is_harmless))
}

impl Placed {
    /// The offset in the file's own text of a line and a UTF-16 column, both counted from 1.
    pub fn original_offset(&self, line: usize, column: usize) -> usize {
        let lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let mut offset: usize = lines.map(str::len).sum();
        let mut units = column.saturating_sub(1);
        for c in self.text[offset..].chars().take_while(|&c| c != '\n') {
            let Some(left) = units.checked_sub(c.len_utf16()) else { break };
            (units, offset) = (left, offset + c.len_utf8());
        }
        for &(at, length) in &self.insertions {
            offset -= offset.saturating_sub(at).min(length);
        }
        offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(text: &str) -> String {
        let program = Program::parse(text).unwrap();
        let prepared = Prepared::new(&program);
        assert!(prepared.can_move);
        (0..program.files().len()).map(|file| prepared.place(file, "P", false).text).collect()
    }

    #[test]
    fn only_literals_are_no_start_up_code() {
        let has_code =
            |text: &str| Prepared::new(&Program::parse(text).unwrap()).has_start_up_code();
        assert!(!has_code("var a: Int? = -1\nval b = \"b\"\nobject C { val d = f() }"));
        for text in ["val a = f()", "val a by b", "val a = \"$b\"", "val a = 1\n  .div(0)"] {
            assert!(has_code(text), "{text}");
        }
    }

    #[test]
    fn a_header_goes_after_the_annotations_of_the_file() {
        assert_eq!(
            moved("// a\n@file:a.B(\")\") @file:[C D]\nimport E.*\nenum class E"),
            "// a\n@file:a.B(\")\") @file:[C D]\npackage P; import P.E.*\nenum class E\n"
        );
    }

    #[test]
    fn own_packages_move_and_those_of_libraries_stay() {
        assert_eq!(
            moved(
                "// FILE: a.kt\npackage org.a\nclass A\n// FILE: b.kt\nimport org.a.*\n\
                 import org.w3c.X\nval x: org.a.A = y.org.a.A(\"org.a.A ${org.a.A()}\")"
            ),
            "// FILE: a.kt\npackage P.org.a\nclass A\n// FILE: b.kt\npackage P; import P.org.a.*\n\
             import org.w3c.X\nval x: P.org.a.A = y.org.a.A(\"org.a.A ${P.org.a.A()}\")\n"
        );
    }

    #[test]
    fn a_librarys_packages_stay_whatever_their_names() {
        let header = "// TCE_LIBRARY: a.jar\n";
        assert_eq!(
            moved(&format!("{header}import arrow.*\nimport E.A\nimport f as g\nenum class E")),
            format!(
                "{header}package P; import arrow.*\nimport P.E.A\nimport P.f as g\nenum class E\n"
            )
        );
    }

    #[test]
    fn java_moves_with_its_kotlin() {
        assert_eq!(
            moved(
                "// FILE: J.java\npublic class J {}\n// FILE: a/K.java\npackage a;\n\
                 import static a.K.*;\nimport static java.lang.Math.*;\nclass K { a.K k; }"
            ),
            "// FILE: J.java\npackage P; public class J {}\n// FILE: a/K.java\npackage P.a;\n\
             import static P.a.K.*;\nimport static java.lang.Math.*;\nclass K { P.a.K k; }\n"
        );
    }

    #[test]
    fn what_only_the_jvm_has_is_blanked_elsewhere() {
        assert_eq!(moved("package a\n@JvmInline class A"), "package P.a\n           class A\n");
    }

    #[test]
    fn a_program_stays_if_moving_could_change_it() {
        for text in
            ["package kotlin.a\nclass A", "package a\nfun f(a: A) = a.f()", "external fun f()"]
        {
            assert!(!Prepared::new(&Program::parse(text).unwrap()).can_move, "{text}");
        }
    }

    #[test]
    fn positions_map_back_to_the_program() {
        let program = Program::parse("// é\nval a = \"𝄞\" + b").unwrap();
        let placed = Prepared::new(&program).place(0, "P", true);
        let column = "package P; val a = \"𝄞\" + b".encode_utf16().count();
        assert_eq!(&program.text()[placed.original_offset(2, column)..], "b\n");
        assert_eq!(placed.original_offset(2, 4), "// é\n".len());
    }

    #[test]
    fn only_a_top_level_box_is_the_entry_point() {
        let entry = |text| Prepared::new(&Program::parse(text).unwrap()).entry_point;
        assert_eq!(entry("class A { fun box() = 1 } // fun box()"), None);
        assert_eq!(entry("package `a`.b\nfun box() = 1").unwrap().package, ["a", "b"]);
    }
}
