//! Rewrites a program to print the blocks that it enters and the values of variables in them.
//!
//! Only statements are added, on the lines that were there. The tracer picks an overload by a
//! variable's static type and looks at final standard classes only, so the rewrite needs no types.

mod locals;
mod rewrite;

use crate::compiler::{TRACER, TRACER_PACKAGE};
use crate::syntax::{Edit, Program, Span, SyntaxTree};
use rewrite::Rewriter;

/// The tracer begins each line of a trace so, in a program's output.
pub const MARKER: &str = "@@tce:";
/// The object that `TRACER` declares.
const TRACER_NAME: &str = "TceTracer";

#[derive(Debug, Clone)]
pub struct Traced {
    pub program: Program,
    /// By the number that they print.
    pub probes: Vec<Probe>,
}

/// A statement that was added.
#[derive(Debug, Clone)]
pub struct Probe {
    /// Where its block or statement starts in the untraced program.
    pub offset: usize,
    pub line: usize,
    /// The block that it begins; `None` after a declaration or an assignment.
    pub block: Option<Span>,
    /// The variables whose values it prints.
    pub names: Vec<String>,
}

/// The program with calls of the tracer that a compile supplies, once for its whole batch: a copy
/// costs more to compile than most programs. `None` if it has nothing to trace, or would break a limit.
pub fn trace_for_batches(program: &Program) -> Option<Traced> {
    rewrite(program, |_| (format!("{TRACER_PACKAGE}.{TRACER_NAME}"), None))
}

/// The same, but whole in itself. Each file gets a tracer, so that no module needs to see another.
pub fn trace(program: &Program) -> Option<Traced> {
    let lines = TRACER.lines().map(str::trim);
    let code = lines.filter(|line| !line.starts_with("//") && !line.starts_with("package "));
    let code = code.collect::<Vec<_>>().join(" ");
    rewrite(program, |file| {
        let name = format!("{TRACER_NAME}{file}");
        (name.clone(), Some(format!("; {}", code.trim().replace(TRACER_NAME, &name))))
    })
}

/// `tracer_of` gives the name of a file's tracer, and any text that must end the file.
fn rewrite(
    program: &Program,
    tracer_of: impl Fn(usize) -> (String, Option<String>),
) -> Option<Traced> {
    let mut edits = Vec::new();
    let mut probes = Vec::new();
    for (index, tree) in SyntaxTree::parse_all(program).iter().enumerate() {
        let (tracer, ending) = tracer_of(index);
        let added = Rewriter::new(program, &tracer, &mut probes).rewrite(tree.root());
        if !added.is_empty() {
            edits.extend(added);
            edits.extend(ending.map(|text| Edit::insert(rewrite::end_of_code(tree.root()), text)));
        }
    }
    let program = program.edited(&edits).filter(|_| !edits.is_empty())?;
    Some(Traced { program, probes })
}

/// A value as the tracer printed it, for people.
pub fn readable(value: &str) -> String {
    let bits = |tag| value.strip_prefix(tag).and_then(|digits: &str| digits.parse::<i64>().ok());
    if let Some(bits) = bits('d') {
        return format!("{:?}", f64::from_bits(bits as u64));
    }
    if let Some(bits) = bits('f') {
        return format!("{:?}", f32::from_bits(bits as u32));
    }
    let mut parts = value.split('%');
    let mut text = parts.next().unwrap_or_default().trim_start_matches('!').to_owned();
    for (code, rest) in parts.filter_map(|part| part.split_once(';')) {
        let character = code.parse().ok().and_then(char::from_u32);
        text.extend(character.unwrap_or(char::REPLACEMENT_CHARACTER).escape_debug());
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The traced text, with each probe shortened to `<names>` and without the tracer itself.
    fn outline(text: &str) -> String {
        let program = Program::parse(text).unwrap();
        let traced = trace(&program).unwrap();
        assert_eq!(traced.program.text().lines().count(), program.text().lines().count());
        let code = traced.program.text().split("; object TceTracer0").next().unwrap();
        let probe = r#"TceTracer0\.(enter|note)\((\d+), (""|(TceTracer0\.of\(\w+\)( \+ )?)+)\)"#;
        let short =
            regex::Regex::new(probe).unwrap().replace_all(code, |found: &regex::Captures| {
                format!("<{}>", traced.probes[found[2].parse::<usize>().unwrap()].names.join(","))
            });
        short.replace("TceTracer0.", "")
    }

    #[test]
    fn blocks_show_the_variables_that_they_use() {
        assert_eq!(
            outline("fun f(a: Int) {\nvar b = a\nfor (i in 0..a) b += i // sum\n}"),
            "fun f(a: Int) {<a>; \nvar b = a; <b>\nfor (i in 0..a) { <i,b>; b += i; <b> } // sum\n}"
        );
    }

    #[test]
    fn a_number_keeps_its_suffix() {
        assert_eq!(outline("fun f() {\nval a = 10u\n}"), "fun f() {<>; \nval a = 10u; <a>\n}");
    }

    #[test]
    fn a_tail_call_stays_last() {
        assert_eq!(
            outline("tailrec fun f(n: Int): Int = if (n > 0) f(n - 1) else 0"),
            "tailrec fun f(n: Int): Int = when { else -> { <n>; if (n > 0) { <n>; f(n - 1) } else { <>; 0 } } }"
        );
    }

    #[test]
    fn nothing_is_read_that_runs_code_or_has_no_value() {
        let text = "var p = 0\ninline fun f(g: G) {\nval d by lazy(g)\nval u: Int\np = d\nif (p > 0) { u = d }\n}";
        assert!(!outline(text).contains(',') && outline(text).matches("<>").count() == 2);
    }

    #[test]
    fn a_class_on_one_line_is_traced() {
        assert_eq!(outline("object A { init { f() } }"), "object A { init {<>;  f() } }");
    }

    #[test]
    fn a_misread_class_gets_no_statements() {
        assert_eq!(
            outline("object A {init {f()}}\nfun f() {}"),
            "object A {init {f()}}\nfun f() {<>; }"
        );
    }

    #[test]
    fn a_contract_stays_first() {
        assert_eq!(
            outline("fun f() {\ncontract { returns() }\ng()\n}"),
            "fun f() {\ncontract { returns() }; <>; \ng()\n}"
        );
    }

    #[test]
    fn what_the_library_calls_at_will_only_burns_fuel() {
        assert_eq!(
            outline("class A {\noverride fun hashCode(): Int { return 1 }\n}"),
            "class A {\noverride fun hashCode(): Int {burn();  return 1 }\n}"
        );
        for gap in [" ", "\n"] {
            let traced = |name| outline(&format!("class A {{\nval {name}: C{gap}get() = this\n}}"));
            assert!(!traced("context").contains("<>") && traced("other").contains("<>"));
        }
    }

    #[test]
    fn values_read_as_in_kotlin() {
        let shown = ["d-9223372036854775808", "f1069547520", "'a%32;b%10;'", "false"].map(readable);
        assert_eq!(shown, ["-0.0", "1.5", "'a b\\n'", "false"]);
    }
}
