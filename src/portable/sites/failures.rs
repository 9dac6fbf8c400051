//! Operations that fail in each platform's own way.

use crate::portable::names;
use crate::portable::site::{Site, Test};
use crate::portable::source::{Source, can_be_wrapped};
use crate::portable::types::{is_scalar, standard_name};
use crate::skeleton::{Construct, Place, Target};
use crate::syntax::{Node, Platform, Span};
use crate::types::Type;
use regex::Regex;
use std::sync::LazyLock;

/// Whether a hole is a literal whose value `test` accepts.
fn is_literal(source: &Source, hole: usize, test: impl Fn(u64) -> bool) -> bool {
    let code = source.hole(hole);
    code.construct == Construct::Literal
        && source.program.slice(code.span).trim_end_matches(['u', 'U', 'L']).parse().is_ok_and(test)
}

/// A failed read can be replayed. A failed write may have left its mark.
fn read_or_write(source: &Source, hole: usize, is_read: bool) -> Site {
    match source.hole(hole) {
        target if target.place == Place::AssignmentTarget => {
            source.exception_site(target.parent.unwrap_or(hole), false)
        }
        code => source.exception_site(hole, is_read && code.construct != Construct::Assignment),
    }
}

pub fn divisions(source: &Source) -> Vec<Site> {
    let divisions = source.holes_where(|hole| {
        let is_integer =
            |ty: &Type| ty.non_null().is_signed_integer() || ty.non_null().is_unsigned();
        (["/", "%", "/=", "%="].contains(&source.operator(hole))
            || source.uses(hole, &[".div", ".rem", ".mod", ".floorDiv"]))
            && !source.hole(hole).must_be_constant
            && source.operand_types(hole).all(is_integer)
            && !source.operands(hole).last().is_some_and(|&by| is_literal(source, by, |n| n != 0))
    });
    divisions.map(|hole| read_or_write(source, hole, true)).collect()
}

fn is_indexed_by_platform(ty: &Type) -> bool {
    let is_named =
        |name: &str| name.ends_with("Array") || ["String", "CharSequence"].contains(&name);
    ty.builtin_name().is_some_and(is_named)
}

/// Indexing and slicing of arrays and strings. A list checks its bounds everywhere.
pub fn indexing(source: &Source) -> Vec<Site> {
    let accesses = source.holes_where(|hole| {
        let is_bracketed =
            source.node(hole).is_some_and(|it| it.kind() == "ARRAY_ACCESS_EXPRESSION");
        (is_bracketed || source.uses(hole, names::INDEXING))
            && source.operand_types(hole).next().is_some_and(is_indexed_by_platform)
    });
    let is_read = |hole| !source.uses(hole, &[".set", ".fill", ".copyInto"]);
    accesses.map(|hole| read_or_write(source, hole, is_read(hole))).collect()
}

pub fn array_sizes(source: &Source) -> Vec<Site> {
    let allocations = source.holes_where(|hole| {
        let makes_array =
            source.hole(hole).ty.builtin_name().is_some_and(|it| it.ends_with("Array"))
                && source.uses(hole, &[".<init>"]);
        let mut operands = source.operands(hole).into_iter();
        let size = operands.find(|&it| source.hole(it).ty.is_class("kotlin/Int"));
        (makes_array || source.uses(hole, names::ALLOCATING))
            && size.is_some_and(|size| !is_literal(source, size, |n| n <= u16::MAX.into()))
    });
    allocations.map(|hole| source.exception_site(hole, false)).collect()
}

/// The library calls that could turn down a number or a string, and run none of the program.
pub fn library_calls(source: &Source) -> Vec<Site> {
    let is_refusable = |ty: &Type| {
        matches!(standard_name(ty), Some("Int" | "Long" | "Char" | "String" | "IntRange"))
    };
    let calls = source.holes_where(|hole| {
        let code = source.hole(hole);
        matches!(code.construct, Construct::Call | Construct::Operator)
            && can_be_wrapped(code)
            && source.uses_library(hole)
            && !source.uses(hole, names::NEVER_REFUSING)
            && !(code.construct == Construct::Operator && source.operand_types(hole).all(is_scalar))
            && source.operand_types(hole).any(is_refusable)
            && source.operand_types(hole).all(|ty| ty.as_function().is_none())
    });
    calls.map(|hole| source.exception_site(hole, false)).collect()
}

/// The code whose exceptions of one of `classes` the program can catch.
fn guarded_code(source: &Source, classes: &[&str]) -> Vec<Site> {
    let catches = |clause: Node| {
        let caught = clause.child("VALUE_PARAMETER_LIST").map(Node::span).unwrap_or_default();
        source.skeleton.references_in(caught).any(|it| match &it.target {
            Target::Library(name) => {
                name.rsplit('.').next().is_some_and(|it| classes.contains(&it))
            }
            _ => false,
        })
    };
    let tries = source
        .nodes(&["TRY"])
        .filter(|it| it.children().filter(|it| it.kind() == "CATCH").any(catches));
    let lambdas = source.calls(names::CATCHING).flat_map(|call| source.operands(call));
    let lambdas = lambdas.filter_map(|it| source.node(it)?.child("FUNCTION_LITERAL"));
    tries.chain(lambdas).filter_map(|it| source.block_region(it.child("BLOCK")?)).collect()
}

/// It takes recursion or an allocation to use up a stack or a heap.
pub fn caught_exhaustion(source: &Source) -> Vec<Site> {
    let classes =
        ["Throwable", "Error", "StackOverflowError", "OutOfMemoryError", "VirtualMachineError"];
    guarded_code(source, &classes)
}

pub fn changes_a_collection(source: &Source) -> bool {
    source.calls(names::CHANGING).next().is_some()
}

pub fn concurrent_modifications(source: &Source) -> Vec<Site> {
    if !changes_a_collection(source) {
        return vec![];
    }
    let classes = ["Throwable", "Exception", "RuntimeException", "ConcurrentModificationException"];
    [guarded_code(source, &classes), vec![Site::new(Span::at(0), Test::Ending)]].concat()
}

/// Tests from before the Wasm backend could not list it. They spell the JS backend `JS`, where
/// later ones have `JS_IR`.
pub fn older_than_wasm(source: &Source) -> Vec<Site> {
    static MODERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^//[ !]*[A-Z0-9_]*BACKEND[A-Z0-9_]* *:.*\b(JS_IR|WASM)")
            .expect("valid pattern")
    });
    let program = source.program;
    let ignored = program.targeted_platforms().without(program.platforms());
    let is_old = (ignored.contains(Platform::Js) || ignored.contains(Platform::Native))
        && !MODERN.is_match(program.text());
    is_old.then(|| Site::new(Span::at(0), Test::IgnoredPlatform)).into_iter().collect()
}
