//! Splitting a program into a library and a client that holds only `box()`.

use crate::compiler::Diagnostic;
use crate::syntax::{Edit, Node, Program, Tree, apply_edits};

/// The library keeps the module's name, which is part of the JVM names of its internal members.
const LIBRARY: &str = "// TCE_SHARED_DIRECTIVES\n// MODULE: main\n";
const CLIENT: &str = "// MODULE: client(main)(main)\n// FILE: tceclient.kt\n";
/// A file's properties are initialised before its `box()` runs, and these two keep that so.
const START: &str = "\nfun tceStart() {}\n";
const STARTED: &str = "private val tceStarted = tceStart()\n";

/// What the language allows only in the file or the module of a declaration.
const LOCAL_PRIVILEGES: [&str; 6] = [
    "SMARTCAST_IMPOSSIBLE",
    "LATEINIT_INTRINSIC",
    "INVISIBLE_",
    "OVERLOAD_RESOLUTION_AMBIGUITY",
    "PRE_RELEASE_CLASS",
    "SEALED_",
];
/// Parts of the names by which a program can tell which class or file its code is in.
const INTROSPECTION: [&str; 4] = ["nclosing", "tackTrace", "forName", "getOrCreateKotlinPackage"];

pub struct Split {
    pub program: Program,
    /// Where `box()` starts in the original, and here.
    moved: (usize, usize),
}

impl Split {
    /// `None` for a program that has modules already, has nothing but `box()`, or could notice.
    pub fn of(tree: &Tree) -> Option<Self> {
        let original = tree.program();
        let declarations =
            || tree.files().flat_map(Node::children).filter(|it| it.is_declaration());
        let entry = declarations().filter(is_entry_point).last()?;
        let is_alone = declarations().count() == 1 && original.files().len() == 1;
        if original.modules().len() > 1 || is_alone || tree.nodes().any(looks_at_itself) {
            return None;
        }
        let file = entry.parent()?;
        let mut edits = vec![Edit::delete(entry.code_span())];
        let others = || file.children().filter(|&it| it != entry && it.is_declaration());
        let setters =
            others().flat_map(Node::children).filter(|it| it.kind() == "PROPERTY_ACCESSOR");
        let private = |it: Node| it.child("MODIFIER_LIST")?.token("private");
        edits.extend(
            others().chain(setters).filter_map(private).map(|it| Edit::replace(it, "internal")),
        );
        let mut client = format!("{CLIENT}{}", header(file));
        if others().any(has_start_up_code) {
            edits.push(Edit::insert(file.span().end, START));
            client += STARTED;
        }
        let library = apply_edits(original.text(), &edits)?;
        let (preamble, library) = library.split_at(end_of_preamble(&library));
        let before = format!("{preamble}{LIBRARY}{library}\n{client}");
        let moved = (entry.span().start, before.len());
        let program = Program::parse(before + original.slice(entry.code_span())).ok()?;
        Some(Self { program, moved })
    }

    /// The errors with their places in the original, unless splitting is reason enough for them.
    pub fn unexplained(&self, errors: &[Diagnostic]) -> Option<Vec<Diagnostic>> {
        let (from, to) = self.moved;
        let in_original = |error: &Diagnostic| {
            let offset = Some(from + error.offset?.checked_sub(to)?);
            let is_due = LOCAL_PRIVILEGES.iter().any(|start| error.name.starts_with(start));
            (!is_due).then(|| Diagnostic { offset, ..error.clone() })
        };
        errors.iter().map(in_original).collect()
    }
}

/// The compiler's own tests give a directive to every module only if it comes before the first.
fn end_of_preamble(text: &str) -> usize {
    let is_in_it = |line: &&str| {
        let comment = line.trim().strip_prefix("//").map(str::trim_start);
        comment.map_or(line.trim().is_empty(), |it| {
            !it.starts_with("FILE:") && !it.starts_with("MODULE:")
        })
    };
    text.split_inclusive('\n').take_while(is_in_it).map(str::len).sum()
}

fn is_entry_point(node: &Node) -> bool {
    node.kind() == "FUN"
        && node.name() == Some("box")
        && node.receiver().is_none()
        && node.parameters().is_empty()
}

/// The class of a file is named in a string as `MainKt`.
fn looks_at_itself(node: Node) -> bool {
    match node.kind() {
        "IDENTIFIER" => INTROSPECTION.iter().any(|part| node.text().contains(part)),
        "STRING_TEMPLATE" => node.text().contains("Kt"),
        _ => false,
    }
}

fn has_start_up_code(declaration: Node) -> bool {
    let code = declaration.value().or(declaration.child("PROPERTY_DELEGATE"));
    let calls = |code: Node| code.descendants().any(|it| it.kind() == "IDENTIFIER");
    declaration.kind() == "PROPERTY" && code.is_some_and(calls)
}

/// The package, the imports, and those annotations that do not name the file's class.
fn header(file: Node) -> String {
    let annotations = file.items("FILE_ANNOTATION_LIST").filter(|it| !it.text().contains("Jvm"));
    let rest = ["PACKAGE_DIRECTIVE", "IMPORT_LIST"].into_iter().filter_map(|kind| file.child(kind));
    let parts = annotations.chain(rest).filter(|part| !part.text().is_empty());
    parts.map(|part| format!("{}\n", part.text())).collect()
}
