//! The program that shows an oracle's finding to the stock compiler, with none of our code.

use crate::compiler::{Backend, Session};
use crate::oracle::{Evidence, Symptom};
use crate::syntax::{Edit, Node, Program, Tree};
use crate::triage::ask::parse;
use crate::triage::outline::has_box;
use anyhow::{Context, Result};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// What the calls of a walk may need, each with the starts of the names that show the need.
const IMPORTS: [(&str, &str); 5] = [
    ("kotlin.reflect.*", "KFunction KProperty KMutableProperty"),
    (
        "kotlin.reflect.full.*",
        ".primaryC .companionO .allSuper .starP .isSubtypeOf .declaredMembers .callSuspend",
    ),
    (
        "kotlin.reflect.jvm.*",
        "isAccessible .javaMethod .javaConstructor .javaField .javaGetter .javaSetter .javaType .jvmErasure",
    ),
    ("kotlin.coroutines.*", ".startCoroutine"),
    ("java.lang.reflect.InvocationTargetException", "InvocationTargetException"),
];

/// The program as `backend` compiles it: with its exports or its modules. For a fault of reflection,
/// it has a `box()` that makes the one failing call.
pub fn standalone(
    session: &mut Session,
    backend: &Backend,
    program: &Program,
    symptom: &Symptom,
) -> Result<Program> {
    match &symptom.evidence {
        Evidence::Reflection(fault) => {
            let tree = parse(session, program)?;
            let text = tree.as_ref().and_then(|tree| in_own_file(tree, &fault.call));
            let text = text.unwrap_or_else(|| in_new_file(program, &fault.call));
            Program::parse(format!(
                "// TARGET_BACKEND: JVM\n// WITH_REFLECT\n{}",
                without_our_directives(&text)
            ))
            .context("cannot add the failing call to the program")
        }
        _ => session.as_compiled(backend, program),
    }
}

fn without_our_directives(text: &str) -> String {
    let is_replaced = |line: &&str| {
        ["// TCE_", "// WITH_REFLECT", "// TARGET_BACKEND"].iter().any(|it| line.starts_with(it))
    };
    text.split_inclusive('\n').filter(|line| !is_replaced(line)).collect()
}

/// `None` unless it is one file that has no `box()` of its own.
fn in_own_file(tree: &Tree, call: &str) -> Option<String> {
    let program = tree.program();
    let file = tree.files().next().filter(|_| program.files().len() == 1 && !has_box(tree))?;
    let first = file.children().find(|it| it.is_declaration())?;
    let text = program.edited(&[Edit::insert(first.span().start, imports(call))])?;
    Some(format!("{}\n{}", text.text(), entry_point(&with_class_literals(file, call))))
}

/// The last `box()` is the one that runs, and a package keeps it apart from the program's.
fn in_new_file(program: &Program, call: &str) -> String {
    format!(
        "{}\n// FILE: reflection.kt\npackage reflection\n\n{}{}",
        program.text(),
        imports(call),
        entry_point(call)
    )
}

fn imports(call: &str) -> String {
    let needed =
        IMPORTS.iter().filter(|(_, names)| names.split(' ').any(|name| call.contains(name)));
    needed.map(|(name, _)| format!("import {name}\n")).collect::<String>() + "\n"
}

fn entry_point(call: &str) -> String {
    let statements: String = call.lines().map(|line| format!("    {line}\n")).collect();
    format!("fun box(): String {{\n{statements}    return \"OK\"\n}}\n")
}

/// Writes `A.B::class` for each class that the file's top level can name.
fn with_class_literals(file: Node, call: &str) -> String {
    static BY_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"Class\.forName\("(?:\w+\.)*((?:\w|\\\$)+)"\)(\.kotlin\b)?"#)
            .expect("valid pattern")
    });
    let literal = |found: &Captures| {
        let names = Vec::from_iter(found[1].split("\\$"));
        let nested = |outer, name: &&str| {
            let scope = if outer == file { file } else { Node::child(outer, "CLASS_BODY")? };
            scope.children().find(|it| {
                matches!(it.kind(), "CLASS" | "OBJECT_DECLARATION" | "ENUM_ENTRY")
                    && it.child("IDENTIFIER").map_or("Companion", Node::text) == *name
                    && (outer == file
                        || !it.has_modifier("private") && !it.has_modifier("protected"))
            })
        };
        match (names.iter().try_fold(file, nested), found.get(2)) {
            (None, _) => found[0].to_owned(),
            (Some(_), Some(_)) => format!("{}::class", names.join(".")),
            (Some(_), None) => format!("{}::class.java", names.join(".")),
        }
    };
    BY_NAME.replace_all(call, literal).into_owned()
}
