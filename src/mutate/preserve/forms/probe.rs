//! Programs that check whether a form keeps the meaning of each kind of code that it claims to take.

use super::form::{Brings, Form, Need, PARAMETERS, Runs, Version};
use super::format::Forms;
use crate::mutate::preserve::builder::{Fillings, MutantBuilder};
use crate::mutate::preserve::sites::holes::those_that_hold;
use crate::mutate::preserve::sites::site::{Code, Site};
use crate::mutate::revision::Patch;
use crate::syntax::{Program, Span};
use std::collections::BTreeSet;

/// A self-checking program: `box()` returns `OK`, or says what is wrong.
#[derive(Debug, Clone)]
pub struct FormProbe {
    pub form: String,
    /// `file:line`.
    pub origin: String,
    pub is_built_in: bool,
    pub program: Program,
}

impl FormProbe {
    /// What the form wraps at `offset`; `None` in its helpers.
    pub fn case_at(&self, offset: usize) -> Option<&str> {
        let text = self.program.text();
        let start = text.get(..offset)?.rfind(CASE_MARK)? + CASE_MARK.len();
        text[start..].lines().next().filter(|_| offset < text.find("fun box()").unwrap_or(0))
    }
}

const CASE_MARK: &str = "// Case: ";

/// The parameter of a body that has one, as declared and as passed on.
const PARAMETER: (&str, &str) = ("count: Long", "count");

const PRELUDE: &str = "import kotlin.coroutines.*
var calls = 0
fun <V> note(item: V): V { calls++; return item }
class Alarm : Throwable()
inline fun fails(check: () -> Boolean): Boolean =
    try { !check() } catch (e: Throwable) { true }
fun start(block: suspend () -> Unit) =
    block.startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
";

/// A function `CHECK` that is true if the code between `«` and `»` did its work, and did it once.
struct Case {
    what: String,
    text: String,
    site: Site,
}

impl Case {
    fn new(what: &str, ty: &str, text: &str) -> Self {
        let is_nothing = ty == "Nothing";
        let is_class = !is_nothing && ty != "W" && !ty.contains("->");
        let offers = those_that_hold([
            (Need::Reifiable, is_class),
            (Need::Testable, is_class && !ty.contains('<')),
            (Need::NonNull, ty != "W" && !ty.ends_with('?')),
            (Need::Nullable, ty.ends_with('?')),
            (Need::Nothing, is_nothing),
            (Need::Completes, !is_nothing),
            (Need::OwnType, true),
            (Need::Declarations, true),
            (Need::Variables, true),
        ]);
        let site = Site {
            span: Span::default(),
            place: "probe",
            ty: ty.into(),
            code: Code::Loose,
            offers,
            reach: Runs::Closure,
            refuses: BTreeSet::new(),
            labels: BTreeSet::new(),
            has_jump: false,
            needs_parentheses: false,
        };
        Self { what: what.into(), text: text.into(), site }
    }

    fn with(mut self, change: impl FnOnce(&mut Site)) -> Self {
        change(&mut self.site);
        self
    }

    fn has_parameter(&self) -> bool {
        self.text.contains(PARAMETER.0)
    }

    fn lacking(self, need: Need) -> Self {
        self.with(|site| site.offers.retain(|offer| *offer != need))
    }

    fn reaching(self, reach: Runs, refused: Option<Brings>) -> Self {
        self.with(|site| (site.reach, site.refuses) = (reach, refused.into_iter().collect()))
    }
}

/// Types with a value that is easily spoilt. All forms get the first three.
const VALUES: [(&str, &str); 11] = [
    ("Int", "Int.MIN_VALUE"),
    ("Double", "-0.0"),
    ("String?", "null"),
    ("String", "\"text\""),
    ("Long", "Long.MAX_VALUE"),
    ("Boolean", "true"),
    ("Char", "'\\uFFFF'"),
    ("Byte", "Byte.MIN_VALUE"),
    ("Short", "Short.MAX_VALUE"),
    ("UInt", "UInt.MAX_VALUE"),
    ("ULong", "ULong.MAX_VALUE"),
];

const VALUE_CASE: &str = "fun CHECK(): Boolean {
    val got = «note<TYPE>(VALUE)»
    val typed: TYPE = got
    return calls == 1 && note<Any?>(typed) == note<Any?>(note<TYPE>(VALUE))
}";
const CONSTANT_CASE: &str = "const val CHECKED: TYPE = «VALUE»\nfun CHECK() = CHECKED == VALUE";

fn cases(form: &Form) -> Vec<Case> {
    let mut cases = Vec::new();
    for &(ty, value) in &VALUES[..if form.types.is_empty() { 3 } else { VALUES.len() }] {
        let case = |what: &str, text: &str| {
            let text = text.replace("TYPE", ty).replace("VALUE", value);
            Case::new(&format!("{what} of type {ty}"), ty, &text)
        };
        cases.push(case("a value", VALUE_CASE));
        if form.runs == Runs::Constant && !ty.ends_with('?') {
            cases.push(case("a constant", CONSTANT_CASE));
        }
    }
    cases.extend(kinds_of_code().into_iter().chain(crossings()).chain(bodies()));
    let takes_parameters = form.mentions(PARAMETERS);
    cases.retain(|case| case.site.admits(form) && (takes_parameters || !case.has_parameter()));
    cases
}

fn kinds_of_code() -> [Case; 7] {
    [
        Case::new(
            "an exception",
            "Nothing",
            "fun CHECK(): Boolean = try { «throw Alarm()» } catch (e: Alarm) { true }",
        ),
        Case::new(
            "an assignment",
            "Unit",
            "fun CHECK(): Boolean { var n = 1; «n += 2»; return n == 3 }",
        )
        .with(|site| site.code = Code::Assignment),
        Case::new(
            "a value of a type parameter",
            "W",
            "fun <W> CHECKED(w: W): W = «w»\nfun CHECK() = Any().let { CHECKED(it) === it }",
        ),
        Case::new(
            "a literal that takes its type from its place",
            "Long",
            "fun CHECK(): Boolean { val got: Long = «7»; return got == 7L }",
        )
        .lacking(Need::OwnType),
        Case::new(
            "a value that ends a lambda of type Unit",
            "Int",
            "fun CHECK(): Boolean { 0.also { «note(5)» }; return calls == 1 }",
        ),
        Case::new(
            "a lambda",
            "(Int) -> Int",
            "fun CHECK(): Boolean { val f: (Int) -> Int = «{ n -> n + 1 }»; return f(1) == 2 }",
        )
        .lacking(Need::OwnType)
        .with(|site| site.code = Code::Fragile),
        Case::new(
            "code in an inline function, as NEEDS lacks `declarations`",
            "Int",
            "inline fun CHECKED(n: Int): Int = «n + 1»\nfun CHECK() = CHECKED(1) == 2",
        )
        .lacking(Need::Declarations),
    ]
}

fn crossings() -> [Case; 6] {
    [
        Case::new(
            "a `return`, which RUNS allows",
            "Nothing",
            "fun CHECK(): Boolean { if (note(true)) «return true»; return false }",
        )
        .reaching(Runs::Inlined, None),
        Case::new(
            "a `break`, as BRINGS lacks `loop`",
            "Int",
            "fun CHECK(): Boolean {\n\
             for (i in 0..1) { note(«if (i == 0) break else 1») }; return calls == 0 }",
        )
        .reaching(Runs::InPlace, Some(Brings::Loop)),
        Case::new(
            "an `it`, as BRINGS lacks `it`",
            "String",
            r#"fun CHECK() = "it".let { «it» } == "it""#,
        )
        .reaching(Runs::Closure, Some(Brings::It)),
        Case::new(
            "a `this`, as BRINGS lacks `this`",
            "String",
            "fun String.CHECKED(): String = «this»\nfun CHECK() = \"me\".CHECKED() == \"me\"",
        )
        .reaching(Runs::Closure, Some(Brings::This)),
        Case::new(
            "a library call on an implicit receiver, which one of a library's type would take",
            "Int",
            "fun List<Int>.CHECKED(): Int = «first()»\nfun CHECK() = listOf(5).CHECKED() == 5",
        ),
        Case::new(
            "a suspend call, which RUNS allows",
            "Int",
            "suspend fun CHECKED() = note(5)\n\
             fun CHECK(): Boolean { var n = 0; start { n = «CHECKED()» }; return n + calls == 6 }",
        )
        .reaching(Runs::Inlined, Some(Brings::Lock))
        .with(|site| site.offers.extend([Need::Suspend])),
    ]
}

fn bodies() -> [Case; 2] {
    let check = "\nfun CHECK() = CHECKED(ARGUMENT) == 5L && calls == 1";
    [
        ("a block body", "fun CHECKED(): Long «{ if (note(true)) return 5; return 6 }»", ""),
        ("a body with a parameter", "fun CHECKED(count: Long): Long «= note(count)»", "5"),
    ]
    .map(|(what, text, argument)| {
        let text = text.to_owned() + &check.replace("ARGUMENT", argument);
        Case::new(what, "Long", &text).reaching(Runs::Body, None)
    })
}

impl Forms {
    /// A probe for each form that this language version has.
    pub fn probes(&self, language_version: Version) -> Vec<FormProbe> {
        let probe = |form: &Form| {
            Some(FormProbe {
                form: form.name.clone(),
                origin: form.origin.clone(),
                is_built_in: form.is_built_in,
                program: self.probe(&[&form.name], language_version, usize::MAX)?,
            })
        };
        self.all.iter().filter(|form| form.since <= language_version).filter_map(probe).collect()
    }

    /// One program with the first case of each named form, which costs far less than their probes.
    #[cfg(feature = "internals")]
    pub fn joint_probe(&self, names: &[&str], language_version: Version) -> Option<Program> {
        self.probe(names, language_version, 1)
    }

    fn probe(&self, names: &[&str], version: Version, max_cases: usize) -> Option<Program> {
        let mut text = PRELUDE.to_owned();
        let (mut checks, mut sites) = (String::new(), Vec::new());
        for form in self.all.iter().filter(|form| names.contains(&form.name.as_str())) {
            let mut cases = cases(form);
            if cases.is_empty() {
                let problem = "no probe has what its TYPE and NEEDS ask for";
                checks += &format!("    wrong += \"{}: {problem}. \"\n", form.name);
            }
            cases.truncate(max_cases);
            for case in cases {
                let has_parameter = case.has_parameter();
                let Case { what, text: code, mut site } = case;
                let check = format!("check{}", sites.len());
                let code = code.replace("CHECK", &check);
                let (before, rest) = code.split_once('«')?;
                let (inside, after) = rest.split_once('»')?;
                text += &format!("{CASE_MARK}{what}\n{before}");
                site.span = Span::new(text.len(), text.len() + inside.len());
                text += &format!("{inside}{after}\n");
                let problem = format!("{}: it changes the value or effects of {what}. ", form.name);
                checks +=
                    &format!("    calls = 0; if (fails {{ {check}() }}) wrong += \"{problem}\"\n");
                sites.push((form, site, has_parameter));
            }
        }
        text += "fun box(): String {\n    var wrong = \"\"\n";
        text += &(checks + "    return if (wrong == \"\") \"OK\" else wrong\n}\n");
        let program = Program::parse(text).ok()?;
        let mut builder = MutantBuilder::new(&program);
        for (form, site, has_parameter) in sites {
            if form.runs == Runs::Body {
                let (parameters, arguments) = if has_parameter { PARAMETER } else { ("", "") };
                let fillings = Fillings { ty: &site.ty, parameters, arguments };
                let (before, after) = builder.fill(form, site.span.start, fillings);
                builder.add(Patch::around(site.span, before, after));
            } else {
                builder.wrap(&site, &[form]);
            }
        }
        Some(builder.finish("probe", &self.features(version))?.program)
    }
}
